/** Keeps a mesh's largest connected pieces. */
import { areaVector, borderOf, piecesOf, type Surface } from './topology.js';

interface Piece {
  readonly root: number;
  area: number;
  /** Signed by the way that it faces. 0 if it is open. */
  volume: number;
  /** The low corner, and the high one negated. */
  readonly box: number[];
}

function measurePieces(surface: Surface, roots: Uint32Array): Piece[] {
  const [{ positions, indices }, normal, pieces] = [surface, new Float64Array(3), new Map<number, Piece>()];
  for (let at = 0; at < indices.length; at += 3) {
    const root = roots[indices[at]];
    const piece = pieces.get(root) ?? { root, area: 0, volume: 0, box: new Array<number>(6).fill(Infinity) };
    pieces.set(root, piece);
    areaVector(positions, indices[at], indices[at + 1], indices[at + 2], normal);
    piece.area += Math.sqrt(normal[0] ** 2 + normal[1] ** 2 + normal[2] ** 2);
    for (let axis = 0; axis < 3; axis++) {
      const value = positions[3 * indices[at] + axis];
      piece.volume += normal[axis] * (value - positions[3 * root + axis]);
      piece.box[axis] = Math.min(piece.box[axis], value);
      piece.box[3 + axis] = Math.min(piece.box[3 + axis], -value);
    }
  }
  borderOf(surface).forEach((isOpen, vertex) => isOpen && ((pieces.get(roots[vertex]) as Piece).volume = 0));
  return [...pieces.values()];
}

const isCavityOf = (inner: Piece, outer: Piece) =>
  inner.volume * outer.volume < 0 &&
  Math.abs(outer.volume) > Math.abs(inner.volume) &&
  outer.box.every((bound, i) => bound <= inner.box[i]);

/** The triangles of the `count` pieces with the most area. A cavity may have more than its solid, and never counts. */
export function largestPieces(surface: Surface, count: number): Uint32Array {
  const roots = piecesOf(surface);
  const pieces = measurePieces(surface, roots).sort((a, b) => b.area - a.area || a.root - b.root);
  const kept = new Set<number>();
  for (const piece of pieces)
    if (kept.size < count && !pieces.some((other) => isCavityOf(piece, other))) kept.add(piece.root);
  return surface.indices.filter((vertex) => kept.has(roots[vertex]));
}
