import { inputError } from '../../core/errors.js';
import { Range } from '../../core/range.js';
import { add, basisOfQuaternion, combine, unit, vector, type Vector } from '../../core/vector.js';
import { counted } from '../../core/words.js';
import { pointAt } from '../../data/cell.js';
import type { Numbers } from '../../data/column.js';
import { withColumnHint } from '../../data/field.js';
import type { ParticleOptions } from '../../options/particles.js';
import type { Tracks } from '../../scene/motion.js';
import type { Particles } from '../../scene/particles/particles.js';
import type { Geometry } from '../../scene/solids/geometry.js';
import { circleOf, MeshBuilder } from '../../scene/solids/mesh-builder.js';
import type { Sources } from '../../scene/sources.js';
import type { Draft } from '../style.js';
import { plainLayer, shapeSolids, tableDraft } from '../table-shapes.js';
import { findSet, ORIENTATION_NAMES, SHAPE_NAMES } from './columns.js';

/** The number of corners round an equator, by the most ellipsoids that get it. */
const DETAILS = [
  { most: 2 ** 8, sides: 48 },
  { most: 2 ** 12, sides: 24 },
  { most: 2 ** 15, sides: 12 },
  { most: 2 ** 18, sides: 8 },
];

const diametersOf = ({ columns }: Particles) => [0, 1, 2].map((axis) => columns[`own:diameter${axis}`] as Numbers);

function ellipsoidsOf(particles: Particles, paint: Float32Array): Geometry {
  const { count, columns } = particles;
  const { x, y, z = x } = columns;
  const sides = DETAILS.find(({ most }) => count <= most)?.sides;
  if (!sides)
    throw inputError(
      `${counted(count, 'ellipsoid')} are over the limit of 2¹⁸: --where keeps fewer, and --style solid draws spheres`,
    );
  const rings = circleOf(sides).slice(1, sides / 2);
  const directions = rings.flatMap(([height, radius]) =>
    circleOf(sides).map(([a, b]): Vector => [radius * a, radius * b, height]),
  );
  const mesh = new MeshBuilder(paint, count * (directions.length + 2), 2 * count * directions.length);
  const diameters = diametersOf(particles);
  const quaternions = [0, 1, 2, 3].map((part) => columns[`own:quaternion${part}`] as Numbers | undefined);

  const shapeOf = (row: number) => ({
    centre: pointAt([x, y, z], row),
    axes: basisOfQuaternion(quaternions.map((values) => values?.[row] ?? 0)),
    radii: vector((axis) => diameters[axis][row] / 2),
  });
  for (let row = 0; row < count; row++) {
    const { centre, axes, radii } = shapeOf(row);
    if (!radii.every((radius) => radius > 0 && radius < Infinity)) continue;
    const vertexAt = (direction: Vector) => {
      const offset = vector((axis) => direction[axis] * radii[axis]);
      const gradient = vector((axis) => direction[axis] / radii[axis]);
      return mesh.vertex(add(centre, combine(axes, offset)), unit(combine(axes, gradient)), row);
    };
    const [first] = directions.map(vertexAt);
    for (let ring = 1; ring < rings.length; ring++) mesh.band(first + (ring - 1) * sides, first + ring * sides, sides);
    mesh.fan(vertexAt([0, 0, 1]), first, sides);
    mesh.fan(vertexAt([0, 0, -1]), first + (rings.length - 1) * sides, sides);
  }

  /** The row whose surface is nearest, which need not be the one whose centre is. */
  function rowNear(point: Vector): number {
    const missOf = (row: number) => {
      const { centre, axes, radii } = shapeOf(row);
      const along = (axis: number) => axes[axis].reduce((total, part, i) => total + part * (point[i] - centre[i]), 0);
      return Math.abs(Math.hypot(...vector((axis) => along(axis) / radii[axis])) - 1) || Infinity;
    };
    const misses = new Float64Array(count).map((_, row) => missOf(row));
    return misses.indexOf(new Range().add(misses).min);
  }
  return { meshes: [mesh.finish()], rowNear };
}

export function open(options: ParticleOptions, sources: Sources, tracks: Tracks): Promise<Draft> {
  if (options.align !== undefined)
    throw inputError('--align does not turn ellipsoids: --style solid draws them as spheres');
  return tableDraft(options, sources, tracks, {
    columnsIn({ fields }) {
      const diameters = findSet(fields, SHAPE_NAMES);
      if (!diameters)
        throw inputError(withColumnHint(fields, '', 'ellipsoids need their diameters, as shapex, shapey and shapez'));
      return Object.fromEntries([
        ...diameters.map((field, axis) => [`own:diameter${axis}`, field] as const),
        ...(findSet(fields, ORIENTATION_NAMES) ?? []).map((field, part) => [`own:quaternion${part}`, field] as const),
      ]);
    },
    layerOf(source) {
      const { sample } = source.summary;
      const largest = Math.max(0, ...(sample ? diametersOf(sample) : []).map((values) => new Range().add(values).max));
      const layer = { ...source, hasDepth: true, radius: { value: largest / 2, isPixels: false } };
      const plain = plainLayer(layer, { style: 'ellipsoids' });
      const usual = { ...plain.usual, ...(!source.hasDepth && { camera: 'xy' as const }) };
      return { ...plain, usual, solids: shapeSolids(layer, ellipsoidsOf) };
    },
  });
}
