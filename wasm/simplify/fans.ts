// The triangles round each vertex, and the tests that a collapse does no harm to them.
import { areaX, areaY, areaZ, measureTriangle, spare } from './quadrics';

/** The least cosine between a triangle's normals before and after. */
const LEAST_AGREEMENT = 0.3;

/** A vertex's triangles go from `starts[vertex]` up to `starts[vertex + 1]`. */
let starts = new StaticArray<u32>(0);
/** The two other corners of each triangle in a fan. */
let others = new StaticArray<u32>(0);
let marks = new StaticArray<u32>(0);
let mark: u32 = 0;

export function allocateFans(vertices: i32, corners: i32): void {
  starts = new StaticArray<u32>(vertices + 2);
  others = new StaticArray<u32>(2 * corners);
  marks = new StaticArray<u32>(vertices);
  mark = 0;
}

function addToFan(vertex: u32, second: u32, third: u32): void {
  const at = starts[vertex + 1];
  starts[vertex + 1] = at + 1;
  others[2 * at] = second;
  others[2 * at + 1] = third;
}

export function findFans(indices: StaticArray<u32>, corners: i32): void {
  memory.fill(changetype<usize>(starts), 0, 4 * starts.length);
  for (let corner = 0; corner < corners; corner++) starts[indices[corner] + 2] += 1;
  for (let vertex = 2, end = starts.length; vertex < end; vertex++) starts[vertex] += starts[vertex - 1];
  for (let at = 0; at < corners; at += 3) {
    const a = indices[at];
    const b = indices[at + 1];
    const c = indices[at + 2];
    addToFan(a, b, c);
    addToFan(b, c, a);
    addToFan(c, a, b);
  }
}

/**
 * Whether a vertex is on no open edge, in which case its fan's second corners and third corners are the same vertices.
 */
export function isSurrounded(vertex: u32): bool {
  const end = starts[vertex + 1];
  mark++;
  for (let at = starts[vertex]; at < end; at++) marks[others[2 * at]] = mark;
  for (let at = starts[vertex]; at < end; at++) if (marks[others[2 * at + 1]] !== mark) return false;
  return true;
}

export function flagNeighbors(vertex: u32, flags: StaticArray<u8>, flag: u8): void {
  for (let at = starts[vertex], end = starts[vertex + 1]; at < end; at++) flags[others[2 * at]] |= flag;
}

/**
 * Whether a collapse keeps the mesh manifold. The edge's ends must share only the two vertices beside it, and not be of
 * a tetrahedron.
 */
export function staysManifold(u: u32, v: u32): bool {
  let shared = 0;
  mark++;
  for (let at = starts[u], end = starts[u + 1]; at < end; at++) marks[others[2 * at]] = mark;
  for (let at = starts[v], end = starts[v + 1]; at < end; at++) shared += i32(marks[others[2 * at]] === mark);
  return shared === 2 && starts[u + 1] - starts[u] + starts[v + 1] - starts[v] > 6;
}

/**
 * Whether no triangle turns over when a vertex moves to the spare one's place. Those that it shares with `other`
 * vanish.
 */
export function staysUpright(moved: u32, other: u32): bool {
  for (let at = starts[moved], end = starts[moved + 1]; at < end; at++) {
    const second = others[2 * at];
    const third = others[2 * at + 1];
    if (second === other || third === other) continue;
    measureTriangle(moved, second, third);
    const x = areaX;
    const y = areaY;
    const z = areaZ;
    measureTriangle(spare, second, third);
    const lengths = sqrt((x * x + y * y + z * z) * (areaX * areaX + areaY * areaY + areaZ * areaZ));
    if (!(x * areaX + y * areaY + z * areaZ > LEAST_AGREEMENT * lengths)) return false;
  }
  return true;
}
