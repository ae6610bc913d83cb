/** How a mesh's triangles hang together. */

/** Float64, so that steps which move vertices a little lose nothing. */
export interface Surface {
  readonly positions: Float64Array;
  readonly indices: Uint32Array;
}

/** For each vertex, the corners of triangles that it is at: `corners` from `starts[v]` up to `starts[v + 1]`. */
export interface Fans {
  readonly starts: Uint32Array;
  readonly corners: Uint32Array;
}

export const nextCorner = (corner: number) => (corner % 3 === 2 ? corner - 2 : corner + 1);
export const lastCorner = (corner: number) => (corner % 3 === 0 ? corner + 2 : corner - 1);

export function fansOf({ positions, indices }: Surface): Fans {
  const [starts, corners] = [new Uint32Array(positions.length / 3 + 2), new Uint32Array(indices.length)];
  for (let corner = 0; corner < indices.length; corner++) starts[indices[corner] + 2]++;
  for (let vertex = 2; vertex < starts.length; vertex++) starts[vertex] += starts[vertex - 1];
  for (let corner = 0; corner < indices.length; corner++) corners[starts[indices[corner] + 1]++] = corner;
  return { starts, corners };
}

/** 1 for a vertex on an open edge. Round any other, the vertices that follow it are also those that precede it. */
export function borderOf({ positions, indices }: Surface): Uint8Array {
  const balance = new Int32Array(positions.length / 3);
  for (let corner = 0; corner < indices.length; corner++)
    balance[indices[corner]] += indices[nextCorner(corner)] - indices[lastCorner(corner)];
  return Uint8Array.from(balance, (value) => Number(value !== 0));
}

/** For each vertex, the least vertex of its connected piece. */
export function piecesOf({ positions, indices }: Surface): Uint32Array {
  const roots = new Uint32Array(positions.length / 3).map((_, vertex) => vertex);
  const rootOf = (vertex: number) => {
    while (roots[vertex] !== vertex) vertex = roots[vertex] = roots[roots[vertex]];
    return vertex;
  };
  for (let corner = 0; corner < indices.length; corner++) {
    const [a, b] = [rootOf(indices[corner]), rootOf(indices[nextCorner(corner)])];
    roots[Math.max(a, b)] = Math.min(a, b);
  }
  return roots.map((_, vertex) => rootOf(vertex));
}

/** Writes twice a triangle's area, as a vector, at the start of `normal`. */
// prettier-ignore
export function areaVector(p: Float64Array, first: number, second: number, third: number, normal: Float64Array): void {
  const a = 3 * first, b = 3 * second, c = 3 * third;
  const ux = p[b] - p[a], uy = p[b + 1] - p[a + 1], uz = p[b + 2] - p[a + 2];
  const vx = p[c] - p[a], vy = p[c + 1] - p[a + 1], vz = p[c + 2] - p[a + 2];
  normal[0] = uy * vz - uz * vy;
  normal[1] = uz * vx - ux * vz;
  normal[2] = ux * vy - uy * vx;
}

/** For each vertex, how the enclosed volume grows as it moves: a third of its triangles' areas, as a vector. */
export function volumeSlopes({ positions, indices }: Surface): Float64Array {
  const [slopes, normal] = [new Float64Array(positions.length), new Float64Array(3)];
  for (let at = 0; at < indices.length; at += 3) {
    areaVector(positions, indices[at], indices[at + 1], indices[at + 2], normal);
    for (let corner = at; corner < at + 3; corner++)
      for (let axis = 0; axis < 3; axis++) slopes[3 * indices[corner] + axis] += normal[axis] / 6;
  }
  return slopes;
}
