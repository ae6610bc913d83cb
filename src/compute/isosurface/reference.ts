/**
 * The definition of a surface: each edge in order, then each cell. Positions are relative to the grid's origin.
 * A vertex decides which rays hit, so it is worked out in pinned float32 and has the same bits from every backend.
 */
import { inner, inverseRoot, minus, reciprocal, rounded, times, weighted } from '../../core/float32.js';
import { ceilDiv, clamp, spans, type Span } from '../../core/math.js';
import { pause, readAhead } from '../../core/pace.js';
import { onWorker, POOL, task, unshared } from '../../core/parallel.js';
import { determinant, type Vector } from '../../core/vector.js';
import { joinMeshes, type Mesh } from '../../data/mesh.js';
import type { Samples } from '../../data/volume.js';
import { CASES } from './cases.js';
import { findScalarField } from './fields.js';
import { normalBasis, type Grid } from './grid.js';
import { LEAST_SLOPE, MARGIN } from './layout.js';

/** A grid with only the planes of samples that one slab needs, as plain data. A built-in volume's are made where they are needed. */
interface GridPart extends Omit<Grid, 'values'> {
  readonly values: Samples | { readonly name: string; readonly frame: number; readonly seed: number };
  readonly held: Span;
}

const f = Math.fround;
/** Samples are scaled by this first, so that no difference overflows float32. */
const SHRINK = 2 ** -6;
/** Along an edge with less of a drop than this, the vertex is at the middle. */
const LEAST_DROP = f(1e-30);
/** Below this many samples, threads cost more than they save. */
const LEAST_PARALLEL_SAMPLES = 2 ** 19;
const SLAB_SAMPLES = 2 ** 22;

function samplesOf({ values, size: [width, height], held }: GridPart): Samples {
  if (!('name' in values)) return values;
  const field = findScalarField(values.name);
  const table = field.table(width, values.frame, values.seed);
  const samples = new Float32Array(width * height * (held.end - held.first));
  for (let z = held.first, at = 0; z < held.end; z++) {
    for (let y = 0; y < height; y++) for (let x = 0; x < width; x++) samples[at++] = field.sample(table, x, y, z);
  }
  return samples;
}

function moved(at: Vector, axis: number, by: number): Vector {
  return [axis === 0 ? at[0] + by : at[0], axis === 1 ? at[1] + by : at[1], axis === 2 ? at[2] + by : at[2]];
}

/** Returns the vector's index. */
function append(values: number[], point: Vector): number {
  return values.push(point[0], point[1], point[2]) / 3 - 1;
}

/** The vertices of some planes, and the triangles below those. The vertices of the plane before count back from −1. */
function march(grid: GridPart, isovalue: number, planes: Span): Mesh {
  const { size, axes } = grid;
  const [width, height, depth] = size;
  const samples = samplesOf(grid);
  const iso = Math.fround(isovalue);
  const toNormal = normalBasis(axes).map(rounded);
  const steps = axes.map(rounded);
  const positions: number[] = [];
  const normals: number[] = [];
  const indices: number[] = [];

  const place = (x: number, y: number) => (y + 1) * (width + 2) + x + 1;
  const holds = (x: number, y: number, z: number) => x >= 0 && y >= 0 && z >= 0 && x < width && y < height && z < depth;
  const valueAt = (x: number, y: number, z: number) =>
    holds(x, y, z) ? samples[((z - grid.held.first) * height + y) * width + x] : NaN;
  const beside = (at: Vector, axis: number, by: number) => {
    const point = moved(at, axis, by);
    return f(SHRINK * valueAt(point[0], point[1], point[2]));
  };
  /** By central differences, or one-sided ones beside a missing sample. */
  const slope = (at: Vector, axis: number) => {
    const below = beside(at, axis, -1);
    const above = beside(at, axis, 1);
    if (Number.isFinite(above - below)) return f(above - below) / 2;
    const own = beside(at, axis, 0);
    return Number.isFinite(below) ? f(own - below) : Number.isFinite(above) ? f(above - own) : 0;
  };
  const gradient = (at: Vector): Vector => [slope(at, 0), slope(at, 1), slope(at, 2)];
  /** Whether each sample of a plane is inside, with a border of ones that are not. */
  const classify = (z: number) => {
    const plane = new Uint8Array(place(0, height + 2));
    for (let y = 0; y < height && holds(0, 0, z); y++) {
      const row = samples.subarray(((z - grid.held.first) * height + y) * width);
      const start = place(0, y);
      for (let x = 0; x < width; x++) if (row[x] >= iso && row[x] < Infinity) plane[start + x] = 1;
    }
    return plane;
  };
  /** No sample is inside in a row, or in the next, of either plane. */
  const isEmpty = (y: number, ...planes: Uint8Array[]) =>
    planes.every((plane) => !Buffer.from(plane.buffer, place(-1, y), 2 * (width + 2)).includes(1));

  function addVertex(start: Vector, axis: number, startsInside: number): number {
    const end = moved(start, axis, 1);
    const from = beside(start, axis, 0);
    const to = beside(start, axis, 1);
    const drop = Math.abs(f(from - to));
    const outward = startsInside ? 1 : -1;
    let along = 0.5;
    let normal = moved([0, 0, 0], axis, outward);
    if (start[axis] < 0 || end[axis] === size[axis]) {
      along = startsInside ? MARGIN : 1 - MARGIN;
    } else if (Number.isFinite(drop) && drop > LEAST_DROP) {
      along = clamp(f(Math.abs(f(from - f(SHRINK * iso))) * reciprocal(drop)), MARGIN, 1 - MARGIN);
      const downhill = minus(times(gradient(start), f(along - 1)), times(gradient(end), along));
      const alongEdge = outward * Math.max(outward * downhill[axis], LEAST_SLOPE * drop);
      normal = moved(moved(downhill, axis, -downhill[axis]), axis, alongEdge);
      normal = times(normal, reciprocal(Math.max(Math.abs(normal[0]), Math.abs(normal[1]), Math.abs(normal[2]))));
    }
    normal = weighted(toNormal, normal);
    append(normals, times(normal, inverseRoot(inner(normal, normal), 2)));
    return append(positions, weighted(steps, rounded(moved(start, axis, along))));
  }

  const first = grid.cap ? -1 : 0;
  const [lastX, lastY, lastZ] = size.map((side) => side - 1 - first);
  const corners = determinant(axes) < 0 ? [0, 2, 1] : [0, 1, 2];
  // The vertex on each edge that starts in the plane below, and in this one.
  const vertices = [0, 1].map(() => new Uint32Array(3 * place(0, height + 1)));
  const start = Math.max(first, planes.first - 1);
  let below = classify(-1);
  let here = classify(-1);
  let above = classify(start);
  let earlier = 0;
  for (let z = start; z < planes.end; z++) {
    if (z === planes.first) earlier = positions.length;
    [below, here, above] = [here, above, classify(z + 1)];
    vertices.reverse();

    for (let y = first; y <= lastY; y++) {
      if (isEmpty(y, here, above)) continue;
      for (let x = first; x <= lastX; x++) {
        const at = place(x, y);
        if (x < lastX && here[at] !== here[at + 1]) vertices[1][3 * at] = addVertex([x, y, z], 0, here[at]);
        if (y < lastY && here[at] !== here[place(x, y + 1)])
          vertices[1][3 * at + 1] = addVertex([x, y, z], 1, here[at]);
        if (z < lastZ && here[at] !== above[at]) vertices[1][3 * at + 2] = addVertex([x, y, z], 2, here[at]);
      }
    }
    for (let y = first; y < lastY && z > start; y++) {
      if (isEmpty(y, below, here)) continue;
      for (let x = first; x < lastX; x++) {
        let insideCorners = 0;
        for (let c = 0; c < 8; c++)
          insideCorners |= (c < 4 ? below : here)[place(x + (c & 1), y + ((c >> 1) & 1))] << c;
        const edges = CASES[insideCorners];
        for (let i = 0; i < edges.length; i++) {
          const edge = edges[i - (i % 3) + corners[i % 3]];
          indices.push(vertices[edge >> 4][3 * place(x + ((edge >> 2) & 1), y + ((edge >> 3) & 1)) + (edge & 3)]);
        }
      }
    }
  }
  return {
    positions: new Float32Array(positions).slice(earlier),
    normals: new Float32Array(normals).slice(earlier),
    indices: new Uint32Array(indices).map((vertex) => vertex - earlier / 3),
  };
}

export const marchSlab = task(import.meta.url, 'marchSlab', march);

/** Slabs go to all cores, and give the mesh that one pass would. */
export async function marchCubes(
  { values, ...grid }: Grid,
  isovalue: number,
  frame = 0,
  signal?: AbortSignal,
): Promise<Mesh> {
  const area = grid.size[0] * grid.size[1];
  const depth = grid.size[2];
  const border = Number(grid.cap);
  const isParallel = area * depth >= LEAST_PARALLEL_SAMPLES;
  const slabs = spans(
    depth + 2 * border,
    Math.max(8, Math.min(ceilDiv(depth, 3 * POOL.size), ceilDiv(SLAB_SAMPLES, area))),
  );
  const meshOfSlab = async (place: number) => {
    if (place >= slabs.length) return undefined;
    const planes = { first: slabs[place].first - border, end: slabs[place].first + slabs[place].count - border };
    const held = { first: Math.max(0, planes.first - 2), end: Math.min(depth, planes.end + 2) };
    const own =
      'samples' in values
        ? values.samples.slice(area * held.first, area * held.end)
        : { name: values.field.name, frame, seed: values.seed };
    await pause(signal);
    const args: Parameters<typeof march> = [{ ...grid, values: own, held }, isovalue, planes];
    return isParallel ? onWorker(marchSlab, args, signal) : march(...args);
  };
  const meshes: Mesh[] = [];
  for await (const mesh of readAhead(meshOfSlab, () => 2 * POOL.size)) meshes.push(mesh);
  const { positions, normals, indices } = joinMeshes(meshes);
  return { positions: unshared(positions), normals: unshared(normals), indices: unshared(indices) };
}
