/**
 * Simplifies a mesh block by block, on all cores. wasm/simplify.ts collapses a block's edges, and leaves its border as it
 * is, so the next round has its blocks in other places.
 */
import { copyValues } from '../../../core/copy.js';
import { inOrder, onWorker, shared, task } from '../../../core/parallel.js';
import { instantiate } from '../../../core/wasm.js';
import type { Mesh } from '../../../data/mesh.js';
import { BLOCK_TRIANGLES, cutIntoBlocks } from './blocks.js';
import { renewNormals } from './reference.js';
import { withTriangles } from './topology.js';

/** The first round leaves this many times the wanted triangles, so that the second has some to take from the seams. */
const FIRST_ROUND_SPARE = 1.3;
/** For each round, the share of the triangles that a cut puts on its low side. The shares differ, so the seams move. */
const CUT_SHARES = [0.5, 0.38, 0.56, 0.44, 0.62];

interface Simplifier extends Record<'positions' | 'indices' | 'members', { value: number }> {
  readonly memory: WebAssembly.Memory;
  begin(corners: number): void;
  findMembers(): number;
  simplify(wanted: number): number;
}

let loaded: Simplifier | undefined;

/**
 * Simplifies a block. It moves the vertices in `all`, packs the remaining triangles at the start of `triangles`, and
 * returns their number of corners.
 */
export const simplifyBlock = task(
  import.meta.url,
  'simplifyBlock',
  (all: Float32Array, triangles: Uint32Array, fraction: number) => {
    const simplifier = (loaded ??= instantiate('simplify') as Simplifier);
    const wordsAt = ({ value }: { value: number }, length: number) =>
      new Uint32Array(simplifier.memory.buffer, value >>> 0, length);
    simplifier.begin(triangles.length);
    copyValues(triangles, wordsAt(simplifier.indices, triangles.length));
    const count = simplifier.findMembers();
    const members = wordsAt(simplifier.members, count);
    const positions = new Float64Array(simplifier.memory.buffer, simplifier.positions.value >>> 0, 3 * count);
    // Quadrics lose digits far from 0.
    const origin = all.slice(3 * members[0], 3 * members[0] + 3);
    for (let i = 0; i < count; i++)
      for (let axis = 0; axis < 3; axis++) positions[3 * i + axis] = all[3 * members[i] + axis] - origin[axis];

    const corners = simplifier.simplify(Math.round((fraction * triangles.length) / 3));
    copyValues(wordsAt(simplifier.indices, corners), triangles);
    // Other blocks are reading the vertices of the border, which must keep their bits.
    for (let i = 0; i < count; i++)
      for (let axis = 0, at = 3 * members[i]; axis < 3; axis++, at++)
        if (positions[3 * i + axis] !== all[at] - origin[axis]) all[at] = positions[3 * i + axis] + origin[axis];
    return corners;
  },
);

/** Gives the triangles that are left, and moves their vertices. */
async function simplifyOnce(positions: Float32Array, indices: Uint32Array, wanted: number, cutShare: number) {
  const fraction = wanted / (indices.length / 3);
  if (!(fraction < 1)) return indices;
  const { sorted, blocks } = await cutIntoBlocks(positions, indices, cutShare);
  const counts = await inOrder(blocks.map((block) => onWorker(simplifyBlock, [positions, block, fraction])));
  let kept = 0;
  for (const [i, block] of blocks.entries()) {
    const start = block.byteOffset / block.BYTES_PER_ELEMENT;
    sorted.copyWithin(kept, start, start + counts[i]);
    kept += counts[i];
  }
  return sorted.subarray(0, kept);
}

export async function simplifyMesh(whole: Mesh, fraction: number, scale: number): Promise<Mesh> {
  const wanted = Math.round((fraction * whole.indices.length) / 3);
  const spared = Math.ceil(FIRST_ROUND_SPARE * wanted);
  const positions = shared(whole.positions);
  let indices = shared(whole.indices);
  for (let round = 0, isLast = false; !isLast; round++) {
    const triangles = indices.length / 3;
    isLast = triangles <= BLOCK_TRIANGLES || round === CUT_SHARES.length - 1 || (round > 0 && triangles < 1.1 * spared);
    // A block's border cannot shrink, so no earlier round asks for less than a tenth.
    const asked = isLast ? wanted : Math.max(spared, triangles / 10);
    indices = await simplifyOnce(positions, indices, asked, CUT_SHARES[round]);
  }
  const mesh = withTriangles({ ...whole, positions }, indices);
  renewNormals(mesh, scale);
  return mesh;
}
