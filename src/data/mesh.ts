import type { Color } from '../core/color.js';
import { roundUp, sum, type Span } from '../core/math.js';
import { allocate, overRows, task } from '../core/parallel.js';
import { scramble } from '../core/random.js';
import { add, cross, subtract, vector, vectorAt, type Vector } from '../core/vector.js';
import type { WorldSpace } from './volume.js';

/** Triangles that share their vertices, wound anticlockwise as seen from outside. */
export interface Mesh extends WorldSpace {
  /** The x, y and z of each vertex. */
  readonly positions: Float32Array;
  /** A unit vector for each vertex, pointing outwards. */
  readonly normals: Float32Array;
  /** Three vertices for each triangle. */
  readonly indices: Uint32Array;
}

export interface MeshMeasures {
  readonly vertices: number;
  readonly triangles: number;
  readonly area: number;
  /** Whether every edge has a triangle on both sides. */
  readonly closed: boolean;
  /** The volume that a closed mesh encloses. */
  readonly volume?: number;
  /** Whether a closed mesh faces inwards, as when the low values of a volume are the enclosed ones. */
  readonly inverted?: boolean;
  readonly min: Vector;
  readonly max: Vector;
}

type Bounds = Readonly<Record<'min' | 'max', Vector>>;

/** The bounds of the points from `first` up to `end`. A NaN makes its axis NaN. */
export function boundsOf(positions: ArrayLike<number>, first = 0, end = positions.length / 3): Bounds {
  let x0 = Infinity;
  let y0 = Infinity;
  let z0 = Infinity;
  let x1 = -Infinity;
  let y1 = -Infinity;
  let z1 = -Infinity;
  for (let at = 3 * first; at < 3 * end; at += 3) {
    const x = positions[at], y = positions[at + 1], z = positions[at + 2]; // prettier-ignore
    if (!(x >= x0)) x0 = Math.min(x0, x);
    if (!(y >= y0)) y0 = Math.min(y0, y);
    if (!(z >= z0)) z0 = Math.min(z0, z);
    if (x > x1) x1 = x;
    if (y > y1) y1 = y;
    if (z > z1) z1 = z;
  }
  return end > first ? { min: [x0, y0, z0], max: [x1, y1, z1] } : { min: [0, 0, 0], max: [0, 0, 0] };
}

export const boundSpan = task(import.meta.url, 'boundSpan', ({ first, end }: Span, positions: ArrayLike<number>) =>
  boundsOf(positions, first, end),
);

/** Finds the bounds of all the points, on all cores. */
export async function findBounds(positions: ArrayLike<number>): Promise<Bounds> {
  return boundsOf(
    (await overRows(boundSpan, positions.length / 3, positions)).flatMap(({ min, max }) => [...min, ...max]),
  );
}

/** Returns a triangle's normal, whose length is twice the triangle's area. */
export function faceNormal({ positions, indices }: Omit<Mesh, 'normals'>, triangle: number): Vector {
  const a = vectorAt(positions, indices[3 * triangle]);
  const b = vectorAt(positions, indices[3 * triangle + 1]);
  const c = vectorAt(positions, indices[3 * triangle + 2]);
  return cross(subtract(b, a), subtract(c, a));
}

/** Sums are made in blocks of this many triangles, so that they do not depend on the number of threads. */
const BLOCK = 2 ** 12;

function edgeHash(from: number, to: number): number {
  return Math.imul(scramble(from ^ to), from - to);
}

/** Returns the area, the signed volume, and a sum of the edges' hashes, in which each edge cancels its opposite. */
// prettier-ignore
function sumBlock(p: Float32Array, indices: Uint32Array, x: number, y: number, z: number): Vector {
  let area = 0, volume = 0, edges = 0;
  for (let at = 0; at < indices.length; at += 3) {
    const a = 3 * indices[at], b = 3 * indices[at + 1], c = 3 * indices[at + 2];
    const ux = p[b] - p[a], uy = p[b + 1] - p[a + 1], uz = p[b + 2] - p[a + 2];
    const vx = p[c] - p[a], vy = p[c + 1] - p[a + 1], vz = p[c + 2] - p[a + 2];
    const nx = uy * vz - uz * vy, ny = uz * vx - ux * vz, nz = ux * vy - uy * vx;
    area += Math.sqrt(nx * nx + ny * ny + nz * nz) / 2;
    volume += (nx * (p[a] - x) + ny * (p[a + 1] - y) + nz * (p[a + 2] - z)) / 6;
    edges = (edges + edgeHash(a, b) + edgeHash(b, c) + edgeHash(c, a)) | 0;
  }
  return [area, volume, edges];
}

/** Sums the triangles of each block that starts in the span. */
export const sumTriangles = task(
  import.meta.url,
  'sumTriangles',
  ({ first, end }: Span, positions: Float32Array, indices: Uint32Array, middle: Vector) => {
    const blocks: Vector[] = [];
    for (let start = roundUp(first, BLOCK); start < end; start += BLOCK)
      blocks.push(sumBlock(positions, indices.subarray(3 * start, 3 * (start + BLOCK)), ...middle));
    return blocks;
  },
);

function middleOf({ min, max }: Bounds): Vector {
  return vector((axis) => (min[axis] + max[axis]) / 2);
}

function measuresOf({ positions, indices }: Mesh, bounds: Bounds, blocks: readonly Vector[]): MeshMeasures {
  const [area, volume, edges] = blocks.reduce(add, [0, 0, 0]);
  const closed = (edges | 0) === 0;
  return {
    vertices: positions.length / 3,
    triangles: indices.length / 3,
    area,
    closed,
    ...(closed && { volume: Math.abs(volume), inverted: volume < 0 }),
    ...bounds,
  };
}

export function measureMesh(mesh: Mesh): MeshMeasures {
  const bounds = boundsOf(mesh.positions);
  return measuresOf(
    mesh,
    bounds,
    sumTriangles.run({ first: 0, end: mesh.indices.length / 3 }, mesh.positions, mesh.indices, middleOf(bounds)),
  );
}

/** @internal Measures a mesh as `measureMesh` does, on all cores. */
export async function measureLargeMesh(mesh: Mesh): Promise<MeshMeasures> {
  const bounds = await findBounds(mesh.positions);
  return measuresOf(
    mesh,
    bounds,
    (await overRows(sumTriangles, mesh.indices.length / 3, mesh.positions, mesh.indices, middleOf(bounds))).flat(),
  );
}

/** @internal The measures of several meshes as one. */
export function joinMeasures(parts: readonly MeshMeasures[]): MeshMeasures {
  const total = (of: (part: MeshMeasures) => number) => sum(parts.map(of));
  const closed = parts.every((part) => part.closed);
  const volume = total((part) => (part.volume ?? 0) * (part.inverted ? -1 : 1));
  return {
    vertices: total((part) => part.vertices),
    triangles: total((part) => part.triangles),
    area: total((part) => part.area),
    closed,
    ...(closed && { volume: Math.abs(volume), inverted: volume < 0 }),
    ...boundsOf(parts.flatMap(({ vertices, min, max }) => (vertices > 0 ? [...min, ...max] : []))),
  };
}

/** The mesh of one label or one isovalue. */
export interface NamedMesh extends Mesh {
  readonly name: string;
  readonly value: number;
  /** Red, green, blue and opacity, from 0 to 1, in sRGB. */
  readonly color: Color;
}

/** @internal */
export function joinMeshes(parts: readonly Mesh[]): Mesh {
  if (parts.length === 1) return parts[0];
  const values = sum(parts.map(({ positions }) => positions.length));
  const corners = sum(parts.map(({ indices }) => indices.length));
  const whole = {
    positions: allocate(Float32Array, values),
    normals: allocate(Float32Array, values),
    indices: allocate(Uint32Array, corners),
  };
  let at = 0;
  let corner = 0;
  for (const { positions, normals, indices } of parts) {
    whole.positions.set(positions, at);
    whole.normals.set(normals, at);
    for (let i = 0; i < indices.length; i++) whole.indices[corner++] = indices[i] + at / 3;
    at += positions.length;
  }
  return { ...whole, space: parts.at(0)?.space, metres: parts.at(0)?.metres };
}
