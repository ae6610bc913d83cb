/** A smooth skin round particles: the level at which a sum of soft balls equals one ball's value at its radius. */
import { meshOf } from '../../compute/isosurface/extract.js';
import { cloudOfColumns, cloudOfPacked } from '../../compute/kdtree/cloud.js';
import { treeOfCloud, type KdTree } from '../../compute/kdtree/kdtree.js';
import { awaitedLater } from '../../core/errors.js';
import { ceilDiv, evenSample, quantile, spans, type Span } from '../../core/math.js';
import { allocate, onWorker, overRows, POOL, shared, task } from '../../core/parallel.js';
import { rangeOf } from '../../core/range.js';
import { vector, type Vector } from '../../core/vector.js';
import type { Numbers } from '../../data/column.js';
import type { Mesh } from '../../data/mesh.js';
import { spacedAxes } from '../../data/volume.js';
import type { Backend } from '../../gpu/backend.js';
import { COLOR } from '../../scene/circles/layout.js';
import type { CircleColumns } from '../../scene/particles/columns.js';
import { disposeAll } from '../../scene/pass.js';

/** A ball's weight is (1 − d²/R²)³ out to R, which is this many radii. */
const SUPPORT = 2;
const LEVEL = (1 - 1 / SUPPORT ** 2) ** 3;
const STEPS_PER_RADIUS = 3.5;
const MOST_SAMPLES = 2 ** 24;
const COLORS_BLENDED = 4;

export const inSteps = task(
  import.meta.url,
  'inSteps',
  ({ first, end }: Span, values: Numbers, grid: Record<'origin' | 'step' | 'least', number>, scaled: Float32Array) => {
    const { origin, step, least } = grid;
    for (let i = first; i < end; i++) scaled[i] = Math.max(least, (values[i] - origin) / step);
  },
);

/** Adds a ball's weights to the plane of samples at `offset`. `ball` is its x, y and reach, and `gap` its distance from the plane. */
function addToPlane(samples: Float32Array, offset: number, width: number, ball: Float64Array, gap: number): void {
  const x = ball[0];
  const y = ball[1];
  const reach = ball[2];
  const scale = 1 / (reach * reach);
  const inPlane = reach * reach - gap * gap;
  const lastRow = Math.ceil(y + reach) | 0;
  for (let row = Math.ceil(y - reach) | 0; row < lastRow; row++) {
    const inRow = inPlane - (row - y) * (row - y);
    if (inRow <= 0) continue;
    const half = Math.sqrt(inRow);
    const start = (offset + row * width) | 0;
    const end = Math.ceil(x + half) | 0;
    for (let column = Math.ceil(x - half) | 0; column < end; column++) {
      const weight = (inRow - (column - x) * (column - x)) * scale;
      samples[start + column] += weight * weight * weight;
    }
  }
}

export const addBalls = task(
  import.meta.url,
  'addBalls',
  (planes: Span, [xs, ys, zs, radii]: readonly Float32Array[], [width, height]: Vector, samples: Float32Array) => {
    const ball = new Float64Array(3);
    for (let i = 0; i < xs.length; i++) {
      const reach = SUPPORT * radii[i];
      const first = Math.max(planes.first, Math.ceil(zs[i] - reach)) | 0;
      const end = Math.min(planes.end, Math.ceil(zs[i] + reach)) | 0;
      ball[0] = xs[i];
      ball[1] = ys[i];
      ball[2] = reach;
      for (let plane = first; plane < end; plane++)
        addToPlane(samples, plane * height * width, width, ball, plane - zs[i]);
    }
  },
);

async function surfaceAround(backend: Backend, axes: readonly Numbers[], radii: Numbers): Promise<Mesh> {
  const [{ max: largest }, ...ranges] = await Promise.all([radii, ...axes].map(rangeOf));
  if (!(largest > 0))
    return { positions: new Float32Array(0), normals: new Float32Array(0), indices: new Uint32Array(0) };
  const sizeFor = (step: number) =>
    vector((axis) => Math.ceil((ranges[axis].extent + 2 * SUPPORT * Math.max(largest, step)) / step) + 3);
  const sampledRadii = evenSample(radii.length, 1024).map((i) => radii[i]);
  let step = quantile(sampledRadii, 0.5) / STEPS_PER_RADIUS || largest;
  while (sizeFor(step).reduce((product, side) => product * side) > MOST_SAMPLES || Math.max(...sizeFor(step)) > 4096)
    step *= 1.1;
  const size = sizeFor(step);
  const origin = vector((axis) => ranges[axis].middle - (step * (size[axis] - 1)) / 2);
  const isParallel = POOL.size > 1 && radii.length > 2 ** 14;
  // The balls are measured in steps of the grid. No radius is less than one step, or a ball could fall between the
  // samples.
  const balls = await Promise.all(
    [...axes, radii].map(async (values, part) => {
      const scaled = allocate(Float32Array, values.length, isParallel);
      const grid = part < 3 ? { origin: origin[part], step, least: 0 } : { origin: 0, step, least: 1 };
      await overRows(inSteps, values.length, values, grid, scaled);
      return scaled;
    }),
  );
  const samples = allocate(Float32Array, size[0] * size[1] * size[2], isParallel);
  if (!isParallel) addBalls.run({ first: 0, end: size[2] }, balls, size, samples);
  else
    await Promise.all(
      spans(size[2], ceilDiv(size[2], POOL.size)).map(({ first, count }) =>
        onWorker(addBalls, [{ first, end: first + count }, balls, size, samples]),
      ),
    );
  return meshOf(backend, { size, samples, origin, axes: spacedAxes([step, step, step]) }, { iso: LEVEL }, true);
}

export const blendColors = task(
  import.meta.url,
  'blendColors',
  (
    { first, end }: Span,
    positions: Float32Array,
    nearest: Uint32Array,
    { parts, picks, palette }: Pick<CircleColumns, 'parts' | 'picks' | 'palette'>,
    opacity: number,
    colors: Float32Array,
  ) => {
    const [xs, ys, zs] = parts as Numbers[];
    const k = (3 * nearest.length) / positions.length;
    const blend = new Float64Array(4);
    for (let vertex = first; vertex < end; vertex++) {
      let least = 0;
      let total = 0;
      blend[0] = blend[1] = blend[2] = blend[3] = 0;
      for (let rank = 0; rank < k; rank++) {
        const row = nearest[k * vertex + rank];
        const square =
          (xs[row] - positions[3 * vertex]) ** 2 +
          (ys[row] - positions[3 * vertex + 1]) ** 2 +
          (zs[row] - positions[3 * vertex + 2]) ** 2;
        if (rank === 0) least = square;
        const weight = square > 0 ? ((least / square) ** 2) ** 2 : 1;
        const color = palette[(picks?.[row] ?? -1) + 1];
        total += weight;
        for (let i = 0; i < 4; i++) blend[i] += weight * color[i] * (parts[COLOR + i]?.[row] ?? 1);
      }
      for (let i = 0; i < 4; i++) colors[4 * vertex + i] = (blend[i] / total) * (i < 3 ? 1 : opacity);
    }
  },
);

/** Returns RGBA for each vertex: a blend of its nearest particles' colours. */
async function surfaceColors(
  tree: KdTree,
  { positions }: Mesh,
  { count, parts, picks, palette }: CircleColumns,
  opacity: number,
): Promise<Float32Array> {
  const vertices = positions.length / 3;
  const colors = allocate(Float32Array, 4 * vertices);
  if (vertices === 0) return colors;
  const queries = cloudOfPacked(positions, 3);
  const { indices } = await tree.search({ k: Math.min(COLORS_BLENDED, count), queries, hasDistances: false });
  const columns = { parts: parts.map((part) => part && shared(part)), picks: picks && shared(picks), palette };
  await overRows(blendColors, vertices, shared(positions), shared(indices), columns, opacity, colors);
  return colors;
}

export async function coloredSurface(
  backend: Backend,
  columns: CircleColumns,
  radii: Numbers,
  opacity: number,
): Promise<Mesh & { readonly color: Float32Array }> {
  const axes = columns.parts.slice(0, 3) as Numbers[];
  // The tree is built while the threads add the balls.
  const building = columns.count > 0 ? awaitedLater(treeOfCloud(backend, cloudOfColumns(axes))) : undefined;
  try {
    const mesh = await surfaceAround(backend, axes, radii);
    return {
      ...mesh,
      color: building ? await surfaceColors(await building, mesh, columns, opacity) : new Float32Array(0),
    };
  } finally {
    await disposeAll(building);
  }
}
