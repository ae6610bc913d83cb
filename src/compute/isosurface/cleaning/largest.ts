/** Chooses a mesh's largest connected pieces. */

export interface Piece {
  /** The box is the piece's low corner negated, and its high corner. */
  readonly box: Float32Array;
  readonly isOpen: boolean;
  /** The sums of its terms. The volume is signed by the way that it faces. */
  readonly volume: number;
  readonly area: number;
}

/** A piece's longest side, times the scale. Its terms are measured by this, so that a speck's are as precise as any. */
export function sizeOf(box: Float32Array, scale: number): number {
  return Math.max(Math.fround(Math.max(box[0] + box[3], box[1] + box[4], box[2] + box[5])) * scale, 2 ** -20);
}

const isCavityOf = (inner: Piece, outer: Piece) =>
  inner.volume * outer.volume < 0 &&
  Math.abs(outer.volume) > Math.abs(inner.volume) &&
  outer.box.every((bound, i) => bound >= inner.box[i]);

/** 1 for each of the `count` pieces with the most area. A cavity may have more than its solid, and never counts. */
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
