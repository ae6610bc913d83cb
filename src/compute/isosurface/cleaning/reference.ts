/**
 * The definition of keeping the largest pieces and of smoothing, corner by corner. Vertices decide which rays hit, so
 * they are worked out in pinned float32, and a piece's sums in whole numbers.
 */
import { inverseRoot, reciprocal } from '../../../core/float32.js';
import { clamp } from '../../../core/math.js';
import { task } from '../../../core/parallel.js';
import type { Mesh } from '../../../data/mesh.js';
import type { CleaningOptions } from '../../../options/isosurface.js';
import { choosePieces, sizeOf } from './largest.js';
import { LEAST_SQUARE, MOST_TERM, SETTLING_TURNS, TAUBIN_FACTORS, TERM_UNIT } from './layout.js';
import { borderOf, lastCorner, nextCorner, piecesOf, withTriangles } from './topology.js';

const f = Math.fround;

interface Pieces {
  /** The number of each vertex's piece. */
  readonly numbers: Uint32Array;
  readonly isBorder: Uint8Array;
  readonly list: readonly { box: Float32Array; isOpen: boolean }[];
}

function findPieces(mesh: Mesh): Pieces {
  const numbers = piecesOf(mesh);
  const isBorder = borderOf(mesh);
  const list: Pieces['list'][number][] = [];
  numbers.forEach((number, vertex) => {
    const piece = (list[number] ??= { box: new Float32Array(6).fill(-Infinity), isOpen: false });
    piece.isOpen ||= isBorder[vertex] === 1;
    for (let axis = 0; axis < 3; axis++) {
      piece.box[axis] = Math.max(piece.box[axis], -mesh.positions[3 * vertex + axis]);
      piece.box[3 + axis] = Math.max(piece.box[3 + axis], mesh.positions[3 * vertex + axis]);
    }
  });
  return { numbers, isBorder, list };
}

const squareOf = (x: number, y: number, z: number) => f(f(f(x * x) + f(y * y)) + f(z * z));
const rootOf = (square: number) => (square > LEAST_SQUARE ? f(square * inverseRoot(square, 2)) : 0);

/** Returns four sums for each vertex: its triangles' doubled areas as a vector, and with `hasAreas` as a length too. */
function fanSums({ positions, indices }: Mesh, scale: number, hasAreas: boolean): Float32Array {
  const sums = new Float32Array((4 * positions.length) / 3);
  for (let corner = 0; corner < indices.length; corner++) {
    const here = 3 * indices[corner];
    const next = 3 * indices[nextCorner(corner)];
    const last = 3 * indices[lastCorner(corner)];
    const ux = f(positions[next] - positions[here]) * scale;
    const uy = f(positions[next + 1] - positions[here + 1]) * scale;
    const uz = f(positions[next + 2] - positions[here + 2]) * scale;
    const vx = f(positions[last] - positions[here]) * scale;
    const vy = f(positions[last + 1] - positions[here + 1]) * scale;
    const vz = f(positions[last + 2] - positions[here + 2]) * scale;
    const x = f(f(uy * vz) - f(uz * vy));
    const y = f(f(uz * vx) - f(ux * vz));
    const z = f(f(ux * vy) - f(uy * vx));
    const at = 4 * indices[corner];
    sums[at] += x;
    sums[at + 1] += y;
    sums[at + 2] += z;
    if (hasAreas) sums[at + 3] += rootOf(squareOf(x, y, z));
  }
  return sums;
}

/** Gives each vertex the normal of its fan. */
export function renewNormals(mesh: Mesh, scale: number, sums = fanSums(mesh, scale, false)): void {
  for (let vertex = 0; 4 * vertex < sums.length; vertex++) {
    const square = squareOf(sums[4 * vertex], sums[4 * vertex + 1], sums[4 * vertex + 2]);
    const shrink = inverseRoot(square, 2);
    for (let axis = 0; axis < 3 && square > LEAST_SQUARE; axis++)
      mesh.normals[3 * vertex + axis] = sums[4 * vertex + axis] * shrink;
  }
}

/** Returns each piece's volume, how fast that grows as the piece swells, and its area. */
function measure({ positions }: Mesh, { numbers, list }: Pieces, sums: Float32Array, scale: number) {
  const totals = list.map(({ box }) => {
    const size = sizeOf(box, scale);
    const unit = f(TERM_UNIT * reciprocal(f(Math.min(size, 1) ** 2)));
    return { volume: 0, rate: 0, area: 0, size, unit, shrink: reciprocal(size) };
  });
  const whole = (term: number, unit: number) => Math.trunc(clamp(f(term * unit), -MOST_TERM, MOST_TERM));
  for (let vertex = 0; vertex < numbers.length; vertex++) {
    const { box } = list[numbers[vertex]];
    const total = totals[numbers[vertex]];
    let volume = 0;
    for (let axis = 0; axis < 3; axis++)
      volume = f(volume + f(sums[4 * vertex + axis] * f(positions[3 * vertex + axis] + box[axis]) * scale));
    total.volume += whole(f(volume * total.shrink), total.unit);
    total.rate += whole(rootOf(squareOf(sums[4 * vertex], sums[4 * vertex + 1], sums[4 * vertex + 2])), total.unit);
    total.area += whole(sums[4 * vertex + 3], total.unit);
  }
  return totals;
}

function largestPieces(mesh: Mesh, count: number, scale: number): Mesh {
  const pieces = findPieces(mesh);
  const totals = measure(mesh, pieces, fanSums(mesh, scale, true), scale);
  const isKept = choosePieces(
    pieces.list.map((piece, i) => ({ ...piece, ...totals[i] })),
    count,
    scale,
  );
  return withTriangles(
    mesh,
    mesh.indices.filter((vertex) => isKept[pieces.numbers[vertex]]),
  );
}

function relax({ positions, indices }: Mesh, isBorder: Uint8Array, shares: Float32Array, factor: number): void {
  const offsets = new Float32Array(positions.length);
  for (let corner = 0; corner < indices.length; corner++) {
    const here = 3 * indices[corner];
    const other = 3 * indices[nextCorner(corner)];
    offsets[here] += f(positions[other] - positions[here]);
    offsets[here + 1] += f(positions[other + 1] - positions[here + 1]);
    offsets[here + 2] += f(positions[other + 2] - positions[here + 2]);
  }
  for (let vertex = 0; vertex < shares.length; vertex++)
    for (let at = 3 * vertex; at < 3 * vertex + 3 && !isBorder[vertex]; at++)
      positions[at] += f(offsets[at] * f(factor * shares[vertex]));
}

/**
 * Applies Taubin's smoothing, and restores each closed piece's volume after every step. Open edges stay where they are.
 */
function smoothMesh(mesh: Mesh, steps: number, scale: number): void {
  const { positions, normals, indices } = mesh;
  const pieces = findPieces(mesh);
  const valences = new Float32Array(pieces.numbers.length);
  for (const vertex of indices) valences[vertex]++;
  const shares = valences.map((valence) => reciprocal(valence));
  const measureNow = () => {
    const sums = fanSums(mesh, scale, false);
    renewNormals(mesh, scale, sums);
    return measure(mesh, pieces, sums, scale);
  };
  const first = measureNow();
  for (let step = 0; step < steps + SETTLING_TURNS; step++) {
    for (const factor of step < steps ? TAUBIN_FACTORS : []) relax(mesh, pieces.isBorder, shares, f(factor));
    const shifts = measureNow().map(({ volume, rate, size }, piece) => {
      if (pieces.list[piece].isOpen || rate < 1) return 0;
      return f(f(f(first[piece].volume - volume) * reciprocal(f(3 * f(rate)))) * size) / scale;
    });
    for (let at = 0; at < positions.length; at++)
      positions[at] += f(normals[at] * shifts[pieces.numbers[(at / 3) | 0]]);
  }
  renewNormals(mesh, scale);
}

export const cleanOnCpu = task(
  import.meta.url,
  'cleanOnCpu',
  (whole: Mesh, { largest, smooth }: CleaningOptions, scale: number): Mesh => {
    const mesh = largest ? largestPieces(whole, Number(largest), scale) : whole;
    if (smooth) smoothMesh(mesh, smooth, scale);
    return mesh;
  },
);
