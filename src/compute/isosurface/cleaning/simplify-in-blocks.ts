/**
 * Simplifies a large mesh block by block, on all cores. The triangles that join two blocks stay as they are, so a second
 * round has its blocks in other places. The blocks follow from the mesh alone, and not from the number of cores.
 */
import { allocate, inOrder, onWorker, shared, task } from '../../../core/parallel.js';
import { findBounds, type Mesh } from '../../../data/mesh.js';
import { renewNormals } from './reference.js';
import { simplifySurface } from './simplify.js';
import { borderOf, withTriangles } from './topology.js';

const BLOCK_TRIANGLES = 2 ** 17;
/** The first round leaves this many times the wanted triangles, so that the second has some to take from the seams. */
const FIRST_ROUND_SPARE = 1.3;
const MOST_ROUNDS = 5;

/** Moves its own vertices in `all`, and returns the triangles that are left. */
export const simplifyBlock = task(
  import.meta.url,
  'simplifyBlock',
  (all: Float32Array, triangles: Uint32Array, isSeam: Uint8Array, numbers: Uint32Array, fraction: number) => {
    const members: number[] = [];
    // No other block has these vertices, so all can keep their own numbers in one array.
    const indices = triangles.map((vertex) => (numbers[vertex] ||= members.push(vertex)) - 1);
    // Quadrics lose digits far from 0.
    const origin = all.slice(3 * members[0], 3 * members[0] + 3);
    const positions = new Float64Array(3 * members.length).map(
      (_, at) => all[3 * members[(at / 3) | 0] + (at % 3)] - origin[at % 3],
    );
    const isBorder = borderOf({ positions, indices }).map((isOpen, i) => isOpen | isSeam[members[i]]);
    const left = simplifySurface({ positions, indices }, isBorder, Math.round((fraction * indices.length) / 3));
    for (let at = 0; at < positions.length; at++)
      if (left.positions[at] !== positions[at])
        all[3 * members[(at / 3) | 0] + (at % 3)] = left.positions[at] + origin[at % 3];
    return left.indices.map((i) => members[i]);
  },
);

/** Each vertex's block, in a grid with `side` blocks along each axis, and one more if it is shifted. */
async function blocksOf(positions: Float32Array, side: number, shift: number): Promise<Uint32Array> {
  const { min, max } = await findBounds(positions);
  const blocks = new Uint32Array(positions.length / 3);
  for (let axis = 0; axis < 3; axis++) {
    const low = min[axis];
    const scale = (0.999 * side) / (max[axis] - low || 1);
    for (let vertex = 0; vertex < blocks.length; vertex++)
      blocks[vertex] = blocks[vertex] * (side + 1) + Math.floor((positions[3 * vertex + axis] - low) * scale + shift);
  }
  return blocks;
}

/** The triangles by block, with the seams' last. */
function sortTriangles(indices: Uint32Array, blocks: Uint32Array, seam: number, isSeam: Uint8Array): Uint32Array[] {
  const owners = new Uint32Array(indices.length / 3);
  const starts = new Uint32Array(seam + 3);
  for (let at = 0; at < indices.length; at += 3) {
    const own = blocks[indices[at]];
    const block = own === blocks[indices[at + 1]] && own === blocks[indices[at + 2]] ? own : seam;
    owners[at / 3] = block;
    starts[block + 2] += 3;
  }
  for (let block = 2; block < starts.length; block++) starts[block] += starts[block - 1];
  const sorted = allocate(Uint32Array, indices.length, true);
  for (let at = 0; at < indices.length; at++) sorted[starts[owners[(at / 3) | 0] + 1]++] = indices[at];
  for (const vertex of sorted.subarray(starts[seam])) isSeam[vertex] = 1;
  return Array.from({ length: seam + 1 }, (_, block) => sorted.subarray(starts[block], starts[block + 1]));
}

async function simplifyOnce(mesh: Mesh, wanted: number, isShifted: boolean): Promise<Mesh> {
  const triangles = mesh.indices.length / 3;
  if (triangles <= wanted) return mesh;
  const positions = shared(mesh.positions);
  const side = Math.ceil(Math.cbrt(triangles / BLOCK_TRIANGLES));
  const blocks = await blocksOf(positions, side, isShifted && side > 1 ? 0.5 : 0);
  const isSeam = allocate(Uint8Array, blocks.length, true);
  const numbers = allocate(Uint32Array, blocks.length, true);
  const lists = sortTriangles(mesh.indices, blocks, (side + 1) ** 3, isSeam);
  const seams = lists.pop() as Uint32Array;
  const fraction = (3 * wanted - seams.length) / (3 * triangles - seams.length);
  const left = await inOrder(
    lists
      .filter(({ length }) => length > 0)
      .map((own) => onWorker(simplifyBlock, [positions, own, isSeam, numbers, fraction])),
  );
  const joined = new Uint32Array(left.reduce((total, { length }) => total + length, seams.length));
  [...left, seams].reduce((at, own) => (joined.set(own, at), at + own.length), 0);
  return withTriangles({ ...mesh, positions }, joined);
}

export async function simplifyMesh(whole: Mesh, fraction: number, scale: number): Promise<Mesh> {
  const wanted = Math.round((fraction * whole.indices.length) / 3);
  let mesh = whole;
  for (let round = 0, isLast = false; !isLast; round++) {
    const triangles = mesh.indices.length / 3;
    const spared = Math.ceil(FIRST_ROUND_SPARE * wanted);
    isLast = triangles <= BLOCK_TRIANGLES || round === MOST_ROUNDS - 1 || (round > 0 && triangles < 1.1 * spared);
    // A block's border cannot shrink, so no earlier round asks for less than a tenth.
    mesh = await simplifyOnce(mesh, isLast ? wanted : Math.max(spared, triangles / 10), round % 2 === 1);
  }
  renewNormals(mesh, scale);
  return mesh;
}
