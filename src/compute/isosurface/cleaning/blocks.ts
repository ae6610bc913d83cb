/** Cuts a mesh into boxes with about as many triangles each. They follow from the mesh alone, and not from the number of cores. */
import { ceilDiv, evenSample, type Span } from '../../../core/math.js';
import { allocate, overRows, task, touchPages } from '../../../core/parallel.js';
import { subtract, vectorAt, type Vector } from '../../../core/vector.js';
import { boundsOf } from '../../../data/mesh.js';

/** A block has about this many triangles at most. */
export const BLOCK_TRIANGLES = 2 ** 17;
/** The cuts are chosen from a sample, in which a full block has this many points. */
const BLOCK_POINTS = 64;

/** A block's number, or a plane with what lies on either side of it. */
type Cut = number | { readonly axis: number; readonly at: number; readonly below: Cut; readonly above: Cut };

/** Cuts `share` of some points from the rest, across their longest side, until few are left. */
function cutsOf(points: Vector[], share: number, newBlock: () => number): Cut {
  if (points.length <= BLOCK_POINTS) return newBlock();
  const { min, max } = boundsOf(points.flat());
  const sides = subtract(max, min);
  const axis = sides.indexOf(Math.max(...sides));
  points.sort((a, b) => a[axis] - b[axis]);
  const middle = Math.round(share * points.length);
  return {
    axis,
    at: points[middle][axis],
    below: cutsOf(points.slice(0, middle), share, newBlock),
    above: cutsOf(points.slice(middle), share, newBlock),
  };
}

/** Finds each triangle's block, which is the one that holds its first corner. */
export const findOwners = task(
  import.meta.url,
  'findOwners',
  ({ first, end }: Span, positions: Float32Array, indices: Uint32Array, root: Cut, owners: Uint32Array) => {
    for (let triangle = first; triangle < end; triangle++) {
      const vertex = indices[3 * triangle];
      let cut = root;
      while (typeof cut !== 'number') cut = positions[3 * vertex + cut.axis] < cut.at ? cut.below : cut.above;
      owners[triangle] = cut;
    }
  },
);

/** Returns the index at which each block's corners start. */
function startsOf(owners: Uint32Array, blocks: number): Uint32Array {
  const starts = new Uint32Array(blocks + 1);
  for (let triangle = 0; triangle < owners.length; triangle++) starts[owners[triangle] + 1] += 3;
  for (let block = 1; block <= blocks; block++) starts[block] += starts[block - 1];
  return starts;
}

function scatter(indices: Uint32Array, owners: Uint32Array, cursors: Uint32Array, sorted: Uint32Array): void {
  for (let triangle = 0; triangle < owners.length; triangle++) {
    const to = cursors[owners[triangle]];
    cursors[owners[triangle]] = to + 3;
    sorted[to] = indices[3 * triangle];
    sorted[to + 1] = indices[3 * triangle + 1];
    sorted[to + 2] = indices[3 * triangle + 2];
  }
}

/** Gives the triangles sorted by block in shared memory, and the part of that for each block that has any. */
export async function cutIntoBlocks(positions: Float32Array, indices: Uint32Array, share: number) {
  const triangles = indices.length / 3;
  const sample = evenSample(triangles, ceilDiv(BLOCK_POINTS * triangles, BLOCK_TRIANGLES));
  const points = sample.map((triangle) => vectorAt(positions, indices[3 * triangle]));
  let count = 0;
  const root = cutsOf(points, share, () => count++);
  const owners = allocate(Uint32Array, triangles);
  await overRows(findOwners, triangles, positions, indices, root, owners);
  const sorted = allocate(Uint32Array, indices.length, true);
  touchPages([sorted]);
  const starts = startsOf(owners, count);
  scatter(indices, owners, starts.slice(), sorted);
  const blocks = Array.from({ length: count }, (_, block) => sorted.subarray(starts[block], starts[block + 1]));
  return { sorted, blocks: blocks.filter(({ length }) => length > 0) };
}
