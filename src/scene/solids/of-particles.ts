/** A user's particles as solids, with their bonds, their cell and any meshes beside them. */
import { meshResult } from '../../compute/isosurface/result.js';
import { describeReferenceSearch } from '../../compute/kdtree/reference.js';
import { fromHex, parseColor, type Color } from '../../core/color.js';
import { inputError } from '../../core/errors.js';
import type { Size } from '../../core/image.js';
import { quantile, sum } from '../../core/math.js';
import type { StageResult } from '../../core/stages.js';
import { add, combine, subtract, vector, type Vector } from '../../core/vector.js';
import type { Numbers } from '../../data/column.js';
import type { Cell } from '../../data/frame.js';
import { boundsOf, type Mesh } from '../../data/mesh.js';
import { spacedAxes } from '../../data/volume.js';
import type { Backend } from '../../gpu/backend.js';
import type { SolidStyle } from '../../options/solids.js';
import type { ViewOptions } from '../../options/view.js';
import { COLOR, RADIUS } from '../circles/layout.js';
import { circleColumns, preparingAhead, type CircleColumns } from '../particles/columns.js';
import { measureExtent } from '../particles/extent.js';
import { checkComputedColumns, dataFrameAt, type ParticleLayer } from '../particles/layer.js';
import { parseLength, type RadiusRule } from '../particles/length.js';
import type { Particles } from '../particles/particles.js';
import { solidOpacity } from '../particles/placement.js';
import { hasSticks } from '../particles/styles.js';
import type { Extent } from '../view.js';
import { solidExtent } from './extent.js';
import { chooseSampling, OCCLUSION_REACH, spaceAround, type SolidLayer, type Solids } from './layer.js';
import { ShapeList } from './shapes.js';

const CELL_COLORS = { onLight: fromHex(0x3a3f47), onDark: fromHex(0xd8dce2) };
/** As a share of the cell's diagonal. */
const CELL_RADIUS = 0.0011;
/** Walls would hide what is inside them. */
const MESH_COLOR: Color = [0.72, 0.76, 0.82, 0.3];

function cornersOf({ origin, edges }: Cell): Vector[] {
  return Array.from({ length: 8 }, (_, corner) =>
    add(
      origin,
      combine(
        edges,
        vector((axis) => (corner >> axis) & 1),
      ),
    ),
  );
}

async function readExtra(given: string): Promise<{ positions: Float64Array; color: Color }> {
  const [, path = given, name = ''] = /^(.*)=([^=]*)$/.exec(given) ?? [];
  const color = parseColor(name);
  return {
    positions: await (await import('../../formats/meshes/read.js')).readTriangles(color ? path : given),
    color: color ?? MESH_COLOR,
  };
}

/** Each row's radius in data units. */
function radiiOf({ count, parts }: CircleColumns, { value }: RadiusRule): Float64Array {
  return new Float64Array(count).map((_, i) => value * (parts[RADIUS]?.[i] ?? 1));
}

export async function particleSurface(layer: ParticleLayer, frame: number, backend: Backend): Promise<Mesh> {
  const columns = await circleColumns(layer, frame);
  return (await import('./surface.js')).surfaceAround(
    backend,
    columns.parts.slice(0, 3) as Numbers[],
    radiiOf(columns, layer.radius as RadiusRule),
  );
}

export async function particleSolids(
  layer: ParticleLayer,
  style: SolidStyle,
): Promise<SolidLayer & { fit(extent: Extent, size: Size, options: ViewOptions, orbit?: number): Extent }> {
  const { summary, particles, look, style: options } = layer;
  const rule = layer.radius as RadiusRule;
  if (style === 'surface' && rule.isPixels) throw inputError('a surface needs a radius in data units');
  const box = (['x', 'y', 'z'] as const).map((axis) => summary.bulkOf(axis) ?? summary.ranges[axis]);
  const { x = new Float64Array(0), y = x, z = x, radius: own } = summary.sample?.columns ?? {};
  const typical = rule.isPixels ? 0 : rule.value * (own?.length ? quantile(own.subarray(0, 1024), 0.5) : 1);
  const length = Math.max(...box.map(({ extent }) => extent)) + 2 * typical;
  const space = spaceAround(
    vector((axis) => box[axis].middle),
    length,
  );
  const extras = await Promise.all([options.with ?? []].flat().map(readExtra));
  const cellOf = (frame?: Particles) =>
    options.cell !== false && !particles.schema.isCrystal ? frame?.cell : undefined;
  const cellColor =
    CELL_COLORS[sum(look.background.top.slice(0, 3)) < 1.2 && look.background.top[3] > 0.5 ? 'onDark' : 'onLight'];
  const { bonds = hasSticks(style) || (style === 'solid' && summary.sample?.bonds) ? 'auto' : 'none' } = options;
  const stickRadius = rule.stick ?? (0.35 * typical || 0.002 * length);
  const sample = { axes: [x, y, z], size: typical };

  async function solidsAt(frame: number, backend: Backend): Promise<Solids> {
    const own = await particles.require(dataFrameAt(layer, frame));
    const columns = await circleColumns(layer, frame, false);
    const list = new ShapeList(space, style === 'surface' ? 0 : columns.count);
    const results: StageResult[] = [];
    let surfaceLinks = 0;
    if (style === 'surface') {
      const [mesh, { parts, palette, picks }] = [await particleSurface(layer, frame, backend), columns];
      const colorOf = (row: number) =>
        palette[(picks?.[row] ?? -1) + 1].map(
          (level, i) => level * (parts[COLOR + i]?.[row] ?? 1) * (i < 3 ? 1 : solidOpacity(layer)),
        );
      const colors = await (
        await import('./surface.js')
      ).surfaceColors(backend, mesh, parts.slice(0, 3) as Numbers[], colorOf);
      list.addMesh(mesh, (vertex) => colors.subarray(4 * vertex, 4 * vertex + 4));
      surfaceLinks = mesh.indices.length / 3;
      results.push(
        { ...meshResult([mesh]), stage: 'molecular surface' },
        {
          stage: 'surface colours',
          method: `every vertex, ${describeReferenceSearch(columns.count, colors.length / 4)}`,
          lists: [{ noun: 'colour', width: 4, values: colors }],
        },
      );
    } else if (bonds !== 'none') {
      const how = bonds === 'auto' && particles.schema.hasAllBonds ? 'stored' : bonds;
      const pairs = await (await import('./bonds.js')).bondsOf(backend, own, how, options.signal);
      list.addCylinders(pairs, stickRadius);
      results.push({
        stage: 'bonds',
        method: `every bond, ${describeReferenceSearch(own.count)}`,
        lists: [{ noun: 'bond', width: 2, values: pairs }],
      });
    }
    const cell = cellOf(own);
    const corners = cell ? cornersOf(cell) : [];
    const ends = corners.flatMap((corner, i) =>
      [1, 2, 4].flatMap((bit) => (i & bit ? [] : [corner, corners[i | bit]])),
    );
    if (cell) list.addRods(ends, CELL_RADIUS * Math.hypot(...cell.edges.flat()), cellColor);
    for (const { positions, color } of extras) list.addMesh({ positions }, () => color);
    return { spheres: style === 'surface' ? undefined : columns, shapes: list.finish(), results, sample, surfaceLinks };
  }

  const boxes = extras
    .map(({ positions }) => boundsOf(positions))
    .map(({ min, max }): Cell => ({
      origin: min,
      edges: spacedAxes(subtract(max, min)),
      isPeriodic: [false, false, false],
    }));
  const points = [...summary.cells.flatMap((cell) => cellOf({ cell } as Particles) ?? []), ...boxes].flatMap(cornersOf);
  const fit = (extent: Extent, size: Size, view: ViewOptions, orbit?: number) =>
    solidExtent(extent, points, { axes: [x, y, z], margin: 1.5 * typical }, size, view, orbit);
  // Bonds and surfaces take the whole GPU, so only plain spheres are made ahead.
  const isPlain = style !== 'surface' && bonds === 'none';
  return {
    kind: 'solids',
    space,
    sampling: chooseSampling(options),
    reach: space.scale * Math.max(OCCLUSION_REACH * length, 3 * typical),
    checkColumns: (frame) => checkComputedColumns(layer, frame),
    keyOf: (frame) => String(dataFrameAt(layer, frame)),
    placement(view) {
      const inData = (value: number, isPixels: boolean) =>
        space.scale * value * (isPixels ? 1 / Math.abs(view.scale[0]) : 1);
      const floor = parseLength('the least radius', options.minRadius);
      const factors = [1, 1, 1, solidOpacity(layer)].map((scale) => ({ origin: 0, scale }));
      return [
        ...space.origin.map((origin) => ({ origin, scale: space.scale })),
        { origin: 0, scale: inData(rule.value, rule.isPixels), least: floor && inData(floor.value, floor.isPixels) },
        ...factors,
      ];
    },
    open: (backend, frameAfter) =>
      preparingAhead(layer, (frame) => solidsAt(frame, backend), isPlain ? frameAfter : () => undefined),
    fit,
    extent: async (size, view, orbit, signal) =>
      fit(await measureExtent(layer, size, view, orbit, signal), size, view, orbit),
  };
}
