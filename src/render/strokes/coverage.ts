/** The definition of how deep a pixel lies in a stroke, in pinned float32, and bounds on where that is above 0. */
import { inverseRoot } from '../../core/float32.js';
import { Stroke } from '../../scene/lines/strokes.js';

const f = Math.fround;
const { start: START, step: STEP, inverse: INVERSE, reach: REACH } = Stroke.offsets;

/** The first lines to cover a pixel hide the rest, once less than this shows through them. */
export const SEE_THROUGH = 2 ** -10;

/** Returns how deep a pixel lies in the stroke whose record starts at `at`. */
export function depthIn(strokes: Float32Array, at: number, x: number, y: number): number {
  const across = f(x + 0.5 - strokes[at + START]);
  const down = f(y + 0.5 - strokes[at + START + 1]);
  const along = f(f(across * strokes[at + STEP]) + f(down * strokes[at + STEP + 1]));
  const share = Math.min(Math.max(f(along * strokes[at + INVERSE]), 0), 1);
  const offX = f(across - f(share * strokes[at + STEP]));
  const offY = f(down - f(share * strokes[at + STEP + 1]));
  const square = Math.max(f(f(offX * offX) + f(offY * offY)), 2 ** -40);
  return f(strokes[at + REACH] - f(square * inverseRoot(square, 2)));
}

/** Rounding can carry a stroke this much farther than its reach, in pixels. */
const SLACK = 0.0625;

/** Calls `visit` for each row of cells from `firstRow` up to `endRow` that a stroke may touch, with the cells' span. */
export function eachRowOf(
  strokes: Float32Array,
  at: number,
  grid: { readonly side: number; readonly columns: number; readonly firstRow: number; readonly endRow: number },
  visit: (row: number, first: number, end: number) => void,
): void {
  const { side, columns } = grid;
  if (strokes[at + REACH] === 0) return;
  const reach = strokes[at + REACH] + SLACK;
  const x = strokes[at + START];
  const y = strokes[at + START + 1];
  const stepX = strokes[at + STEP];
  const stepY = strokes[at + STEP + 1];
  const endRow = Math.min(grid.endRow, Math.floor((y + Math.max(stepY, 0) + reach - 0.5) / side) + 1);
  for (
    let row = Math.max(grid.firstRow, Math.floor((y + Math.min(stepY, 0) - reach + 0.5) / side));
    row < endRow;
    row++
  ) {
    const isLevel = Math.abs(stepY) < SLACK;
    const from = isLevel ? 0 : stepX * Math.min(Math.max((side * row + 0.5 - reach - y) / stepY, 0), 1);
    const to = isLevel ? stepX : stepX * Math.min(Math.max((side * (row + 1) - 0.5 + reach - y) / stepY, 0), 1);
    const first = Math.max(0, Math.floor((x + Math.min(from, to) - reach + 0.5) / side));
    visit(row, first, Math.min(columns, Math.floor((x + Math.max(from, to) + reach - 0.5) / side) + 1));
  }
}
