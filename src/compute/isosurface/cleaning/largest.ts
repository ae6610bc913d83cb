/** Chooses a mesh's largest connected pieces. */

export interface Piece {
  /** The box is the piece's low corner negated, and its high corner. */
  readonly box: Float32Array;
  readonly isOpen: boolean;
  /** The piece's volume and area, as sums of whole-number terms. The volume's sign tells which way the piece faces. */
  readonly volume: number;
  readonly area: number;
}

/**
 * Returns a piece's longest side times the scale. Its terms are relative to this, so a tiny piece's are as precise as
 * any.
 */
export function sizeOf(box: Float32Array, scale: number): number {
  return Math.max(Math.fround(Math.max(box[0] + box[3], box[1] + box[4], box[2] + box[5])) * scale, 2 ** -20);
}

const isCavityOf = (inner: Piece, outer: Piece) =>
  inner.volume * outer.volume < 0 &&
  Math.abs(outer.volume) > Math.abs(inner.volume) &&
  outer.box.every((bound, i) => bound >= inner.box[i]);

/**
 * Marks with 1 the `count` pieces with the most area. A cavity may have more area than its solid, and is never chosen.
 */
export function choosePieces(given: readonly Piece[], count: number, scale: number): Uint32Array {
  const pieces = given.map(({ box, isOpen, area, volume }, number) => {
    const size = sizeOf(box, scale);
    const unit = Math.min(size, 1) ** 2;
    return { number, box, isOpen, area: area * unit, volume: isOpen ? 0 : volume * unit * size };
  });
  pieces.sort((a, b) => b.area - a.area || a.number - b.number);
  const isKept = new Uint32Array(pieces.length);
  let kept = 0;
  for (const piece of pieces) {
    if (kept === count || pieces.some((other) => isCavityOf(piece, other))) continue;
    isKept[piece.number] = 1;
    kept++;
  }
  return isKept;
}
