/** Particles as traced spheres with their bonds, or as a surface round them. */
import { meshResult } from '../../compute/isosurface/result.js';
import { describeReferenceSearch } from '../../compute/kdtree/reference.js';
import { inputError } from '../../core/errors.js';
import { allocate } from '../../core/parallel.js';
import type { Mesh } from '../../data/mesh.js';
import type { Backend } from '../../gpu/backend.js';
import type { ParticleOptions } from '../../options/particles.js';
import type { SolidStyle } from '../../options/solids.js';
import { RADIUS } from '../../scene/circles/layout.js';
import type { Layer } from '../../scene/layer.js';
import { valuesAt, type Moment } from '../../scene/motion.js';
import { bulkBox, typicalRadius } from '../../scene/particles/bounds.js';
import { cornersOf, drawnCells, outlineOf, tableSolids } from '../../scene/particles/cell.js';
import { circleColumns, preparingAhead, type CircleColumns } from '../../scene/particles/columns.js';
import { dataFrameAt, type ParticleLayer } from '../../scene/particles/layer.js';
import { parseLength, type Length } from '../../scene/particles/length.js';
import { nearestRow, type Particles } from '../../scene/particles/particles.js';
import { opacityIn, radiusAt, solidOpacity } from '../../scene/particles/placement.js';
import { tableLayer } from '../../scene/particles/table-layer.js';
import { blankWarnings, dataWarnings, viewWarnings } from '../../scene/particles/warnings.js';
import type { Geometry, SolidSource } from '../../scene/solids/geometry.js';
import { geometrySource } from '../../scene/solids/trace.js';
import type { View } from '../../scene/view.js';
import { describeLook, settledLook } from './choices.js';
import { hasSticks } from './sizes.js';

/** Bonds are found for this many frames ahead. More would take threads from the frame that is needed now. */
const BONDED_AHEAD = 2;

async function surfaceOf(
  layer: ParticleLayer,
  rows: Particles,
  columns: CircleColumns,
  backend: Backend,
  moment: Moment,
): Promise<Geometry> {
  const { coloredSurface } = await import('./surface.js');
  const { radius, radiusScale = radius, alpha }: ParticleOptions = valuesAt(layer.tracks, moment);
  const value = (parseLength('the radius', radiusScale) ?? layer.radius)?.value ?? 1;
  const sizes = columns.parts[RADIUS];
  const radii = allocate(Float64Array, columns.count);
  for (let row = 0; row < radii.length; row++) radii[row] = sizes ? value * sizes[row] : value;
  const mesh = await coloredSurface(backend, columns, radii, solidOpacity(layer, alpha));
  const { color } = mesh;
  const method = `every vertex, ${describeReferenceSearch(columns.count, color.length / 4)}`;
  return {
    meshes: [mesh],
    rowNear: (point) => nearestRow(rows, point),
    results: [
      { ...meshResult([mesh]), stage: 'molecular surface' },
      { stage: 'surface colours', method, lists: [{ noun: 'colour', width: 4, values: color }] },
    ],
  };
}

async function bondsAmong(
  layer: ParticleLayer,
  rows: Particles,
  how: 'auto' | number,
  backend: Backend,
): Promise<Geometry> {
  const { bondsOf } = await import('./bonds.js');
  const { schema, trajectory } = layer.particles;
  const pairs = await bondsOf(
    backend,
    rows,
    how === 'auto' && schema.hasAllBonds ? 'stored' : how,
    trajectory.warnings,
  );
  const longest = Math.max(...bulkBox(layer).map(({ extent }) => extent));
  return {
    bonds: { pairs, radius: layer.radius?.stick ?? (0.35 * typicalRadius(layer) || 0.002 * longest) },
    results: [
      { stage: 'bonds', method: 'every bond, from a k-d tree', lists: [{ noun: 'bond', width: 2, values: pairs }] },
    ],
  };
}

export function solidLayer(layer: ParticleLayer, style: SolidStyle): Layer {
  const { summary, particles, tracks } = layer;
  const isSurface = style === 'surface';
  if (isSurface && layer.radius?.isPixels) throw inputError('a surface needs a radius in data units');
  const { bonds = hasSticks(style) || (style === 'solid' && summary.sample?.bonds) ? 'auto' : 'none' } = layer.style;

  async function geometryAt(moment: Moment, backend: Backend): Promise<Geometry> {
    const rows = await particles.require(dataFrameAt(layer, moment.frame));
    const spheres = await circleColumns(layer, moment.frame, false);
    const outline = outlineOf(layer, rows.cell);
    if (isSurface) return { ...(await surfaceOf(layer, rows, spheres, backend, moment)), outline };
    return { spheres, outline, ...(bonds !== 'none' && (await bondsAmong(layer, rows, bonds, backend))) };
  }

  function sphereLook(view: View) {
    const inData = ({ value, isPixels }: Length) => value * (isPixels ? 1 / Math.abs(view.scale[0]) : 1);
    const floor = parseLength('the least radius', layer.style.minRadius);
    return {
      radius: inData(radiusAt(layer, view)),
      leastRadius: floor && inData(floor),
      opacity: opacityIn(layer, view),
    };
  }

  const solids: SolidSource = {
    ...tableSolids(layer),
    sphereLook,
    keyOf: (moment) => JSON.stringify([dataFrameAt(layer, moment.frame), isSurface && valuesAt(tracks, moment)]),
    open(backend, frameAfter) {
      // A surface takes much memory, and a check is slow, so neither is made ahead.
      if (isSurface || backend.isReference) return (moment) => geometryAt(moment, backend);
      const prepare = (frame: number) => geometryAt({ frame, last: frame }, backend);
      const prepared = preparingAhead(layer, prepare, frameAfter, bonds === 'none' ? undefined : BONDED_AHEAD);
      return ({ frame }) => prepared(frame);
    },
  };

  async function meshesAt(backend: Backend, moment: Moment) {
    const { meshes = [] } = await geometrySource(solids, backend)(moment);
    return meshes.map((mesh) => ({
      ...(mesh as unknown as Mesh),
      name: 'surface',
      value: 0,
      color: layer.coloring.colors[0],
    }));
  }

  return {
    ...tableLayer(layer, { corners: drawnCells(layer).flatMap(cornersOf) }),
    solids,
    meshesAt: isSurface ? meshesAt : undefined,
    settled: (view) => ({ style, ...settledLook(layer, view), ...(!isSurface && { bonds }) }),
    choices: (view) => describeLook(layer, view, style),
    warnings: (view, background) => [
      ...dataWarnings(layer),
      ...viewWarnings(layer, view),
      ...blankWarnings(layer, view, background),
    ],
  };
}
