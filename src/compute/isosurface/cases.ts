/**
 * The triangles of each of a cell's 256 cases, derived from one rule: where a face has two inside corners on a
 * diagonal, they are kept apart. Both cells at a face see the same corners, so the surface has no cracks.
 *
 * Corner c lies at (c & 1, c >> 1 & 1, c >> 2). An edge is 4·corner + axis, from the corner at its low end.
 */
import { subtract, vector, type Vector } from '../../core/vector.js';

/** Each face's corners, anticlockwise from outside the cell. */
const FACES = [0, 1, 2].flatMap((axis) => {
  const [u, v] = [1 << ((axis + 1) % 3), 1 << ((axis + 2) % 3)];
  return [[0, v, u | v, u], [0, u, u | v, v].map((corner) => corner | (1 << axis))];
});

function edgeBetween(a: number, b: number): number {
  return 4 * (a & b) + ((a ^ b) >> 1);
}

const FACE_EDGES = FACES.map((corners) => corners.map((corner, i) => edgeBetween(corner, corners[(i + 1) % 4])));

function midpoint(edge: number): Vector {
  return vector((axis) => (axis === edge % 4 ? 0.5 : (edge >> (2 + axis)) & 1));
}

/** The closed paths in which the surface meets the cell's faces. */
function outlines(insideCorners: number): number[][] {
  const next = new Map<number, number>();
  FACES.forEach((corners, face) => {
    const isInside = (i: number) => (insideCorners & (1 << corners[i % 4])) !== 0;
    for (let entry = 0; entry < 4; entry++) {
      if (isInside(entry) || !isInside(entry + 1)) continue;
      // Leaving at the first chance cuts off each run of inside corners by itself.
      let exit = entry + 1;
      while (isInside(exit + 1)) exit++;
      next.set(FACE_EDGES[face][entry], FACE_EDGES[face][exit % 4]);
    }
  });
  const loops: number[][] = [];
  for (const start of next.keys()) {
    if (loops.some((loop) => loop.includes(start))) continue;
    const loop = [start];
    for (let edge = next.get(start); edge !== undefined && edge !== start; edge = next.get(edge)) loop.push(edge);
    loops.push(loop);
  }
  return loops;
}

/**
 * Returns a diagonal's squared length. One in a face is barred: the next cell might use it too, and four triangles
 * would share an edge.
 */
function diagonalCost(a: number, b: number): number {
  if (FACE_EDGES.some((edges) => edges.includes(a) && edges.includes(b))) return Infinity;
  return subtract(midpoint(a), midpoint(b)).reduce((total, step) => total + step * step, 0);
}

/** The triangles with the shortest diagonals that fill a path, closed from its last edge to its first. */
function fill(path: readonly number[]): { edges: number[]; cost: number } {
  const last = path.length - 1;
  let best = { edges: [] as number[], cost: last === 1 ? 0 : Infinity };
  for (let apex = 1; apex < last; apex++) {
    const before = fill(path.slice(0, apex + 1));
    const after = fill(path.slice(apex));
    const diagonals =
      (apex > 1 ? diagonalCost(path[0], path[apex]) : 0) + (apex < last - 1 ? diagonalCost(path[apex], path[last]) : 0);
    const cost = before.cost + after.cost + diagonals;
    if (cost < best.cost) best = { edges: [...before.edges, path[0], path[apex], path[last], ...after.edges], cost };
  }
  return best;
}

/** The triangles for each set of inside corners, as three edges each. */
export const CASES: readonly (readonly number[])[] = Array.from({ length: 256 }, (_, insideCorners) =>
  outlines(insideCorners).flatMap((loop) => fill(loop).edges),
);
