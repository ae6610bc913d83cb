// Collapses a mesh's edges, the cheapest first. src/compute/isosurface/cleaning/simplify.ts is its host.
//
// A collapse that would pinch the surface or turn a triangle over is passed by, so a manifold stays one, with all its
// handles. Libraries for rendering do not promise that.
import { allocateEdges, edgeOf, edges, sortCheapest } from './simplify/edges';
import { allocateFans, findFans, flagNeighbors, isSurrounded, staysManifold, staysUpright } from './simplify/fans';
import { addTriangle, allocateVertices, bestPlace, mergeVertices } from './simplify/quadrics';

export { positions } from './simplify/quadrics';

/** The flags of a vertex. One on the block's border is fixed, and the other flags are for the last pass. */
const FIXED: u8 = 1;
const BESIDE_COLLAPSE: u8 = 2;
const MOVED: u8 = 4;

/** The block's triangles. The host gives and gets the whole mesh's numbers, and between them these are the block's own. */
export let indices = new StaticArray<u32>(0);
/** The number that each of the block's vertices has in the whole mesh. */
export let members = new StaticArray<u32>(0);
let flags = new StaticArray<u8>(0);
/** The cost of the edge that starts at each corner. It holds until either end moves. */
let costs = new StaticArray<f32>(0);
/** The vertex that each vertex has been merged into. */
let merged = new StaticArray<u32>(0);
let corners = 0;

/** Makes room for a block's triangles, in the memory of the block before. */
export function begin(cornerCount: i32): void {
  heap.reset();
  corners = cornerCount;
  indices = new StaticArray<u32>(corners);
  members = new StaticArray<u32>(corners);
  costs = new StaticArray<f32>(corners);
  allocateEdges(corners / 2 + 1);
}

/** Lists the block's vertices and makes room for their positions. Returns their count. */
export function findMembers(): i32 {
  // A hash table holds each member's own number, from 1.
  const shift = clz(corners);
  const slots = new StaticArray<u32>(1 << (32 - shift));
  const mask = slots.length - 1;
  let count = 0;
  for (let corner = 0; corner < corners; corner++) {
    const vertex = indices[corner];
    let slot = (vertex * 0x9e3779b1) >>> shift;
    while (slots[slot] !== 0 && members[slots[slot] - 1] !== vertex) slot = (slot + 1) & mask;
    if (slots[slot] === 0) {
      members[count++] = vertex;
      slots[slot] = count;
    }
    indices[corner] = slots[slot] - 1;
  }
  flags = new StaticArray<u8>(count);
  merged = new StaticArray<u32>(count);
  allocateVertices(count);
  allocateFans(count, corners);
  return count;
}

/** Lists the edge from one corner to the next, unless it is fixed or the triangle beside it lists it. Gives the new count. */
function listEdge(count: i32, corner: u32, from: u32, to: u32): i32 {
  const both = flags[from] | flags[to];
  if (from > to || both & FIXED) return count;
  if (both & MOVED) costs[corner] = <f32>bestPlace(from, to);
  edges[count] = edgeOf(corner, costs[corner]);
  return count + 1;
}

function listEdges(): i32 {
  let count = 0;
  for (let at = 0; at < corners; at += 3) {
    const a = indices[at];
    const b = indices[at + 1];
    const c = indices[at + 2];
    count = listEdge(count, at, a, b);
    count = listEdge(count, at + 1, b, c);
    count = listEdge(count, at + 2, c, a);
  }
  return count;
}

/** Collapses the edge that starts at a corner, if that is safe. The fans are stale beside an earlier collapse of this pass. */
function collapse(corner: u32): bool {
  const u = indices[corner];
  const v = indices[corner % 3 === 2 ? corner - 2 : corner + 1];
  if ((flags[u] | flags[v]) & BESIDE_COLLAPSE || !staysManifold(u, v)) return false;
  bestPlace(u, v);
  if (!staysUpright(u, v) || !staysUpright(v, u)) return false;
  flagNeighbors(u, flags, BESIDE_COLLAPSE);
  flagNeighbors(v, flags, BESIDE_COLLAPSE);
  flags[u] |= MOVED;
  mergeVertices(u, v);
  merged[v] = u;
  return true;
}

function dropFlatTriangles(): void {
  let kept = 0;
  for (let at = 0; at < corners; at += 3) {
    const a = merged[indices[at]];
    const b = merged[indices[at + 1]];
    const c = merged[indices[at + 2]];
    if (a === b || b === c || c === a) continue;
    indices[kept] = a;
    indices[kept + 1] = b;
    indices[kept + 2] = c;
    for (let i = 0; i < 3; i++) costs[kept + i] = costs[at + i];
    kept += 3;
  }
  corners = kept;
}

/** Collapses up to `most` edges that do not touch, from the cheapest `share` of all, and returns how many. */
function pass(most: i32, share: f64): i32 {
  const count = listEdges();
  const tried = <i32>ceil(share * count);
  sortCheapest(count, tried);
  for (let vertex = 0, end = flags.length; vertex < end; vertex++) flags[vertex] &= FIXED;
  let done = 0;
  for (let rank = 0; rank < tried && done < most; rank++) done += i32(collapse(<u32>edges[rank]));
  dropFlatTriangles();
  findFans(indices, corners);
  return done;
}

/** Returns the number of corners that are left. Fixed vertices may keep it above that of the triangles that are wanted. */
export function simplify(wanted: i32): i32 {
  findFans(indices, corners);
  for (let vertex = 0; vertex < flags.length; vertex++) {
    flags[vertex] = isSurrounded(vertex) ? MOVED : FIXED;
    merged[vertex] = vertex;
  }
  for (let at = 0; at < corners; at += 3) addTriangle(indices[at], indices[at + 1], indices[at + 2]);
  for (let share = 0.25; share <= 1 && corners / 3 > wanted;) {
    const triangles = corners / 3;
    const most = (triangles - wanted + 1) / 2;
    // Where the cheap edges cannot go, the dearer ones must.
    if (<f64>pass(most, share) < min<f64>(most, <f64>triangles / 500)) share *= 2;
  }
  for (let corner = 0; corner < corners; corner++) indices[corner] = members[indices[corner]];
  return corners;
}
