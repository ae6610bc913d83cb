/** Text in the bundled font, DejaVu Sans, as coverage. No system font is used, so labels are the same everywhere. */
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import type * as OpenType from 'opentype.js';

const SCANLINES = 8;
const CURVE_STEPS = 6;
const MAX_LETTERS = 400;

type Point = readonly [number, number];

const require = createRequire(import.meta.url);
let loaded: OpenType.Font | undefined;

export function fontPath(): string {
  return require.resolve('dejavu-fonts-ttf/ttf/DejaVuSans.ttf');
}

export function font(): OpenType.Font {
  // An `import` of opentype.js would take four times as long, since Node would scan it for its exports.
  return (loaded ??= (require('opentype.js') as typeof OpenType).parse(
    new Uint8Array(readFileSync(fontPath())).buffer,
    { lowMemory: true },
  ));
}

/** Places a text's glyphs side by side, and returns their path and their whole width. */
function layOut(text: string, size: number): { commands: () => OpenType.PathCommand[]; width: number } {
  let width = 0;
  const placed = Array.from(text, (character) => {
    const glyph = font().charToGlyph(character);
    const x = width;
    width += ((glyph.advanceWidth ?? 0) * size) / font().unitsPerEm;
    return { glyph, x };
  });
  return { commands: () => placed.flatMap(({ glyph, x }) => glyph.getPath(x, 0, size).commands), width };
}

export function textWidth(text: string, size: number): number {
  return layOut(text, size).width;
}

/** Shortens text until it fits. It cuts from the middle, since long names tend to differ at their ends. */
export function fitText(text: string, size: number, width: number): string {
  const whole = Array.from(text.replace(/\s+/g, ' '));
  const keeping = (count: number) =>
    count === whole.length
      ? whole.join('')
      : [...whole.slice(0, count - (count >> 1)), '…', ...whole.slice(whole.length - (count >> 1))].join('');
  let count = Math.min(whole.length, MAX_LETTERS);
  while (count > 0 && textWidth(keeping(count), size) > width) count--;
  return keeping(count);
}

export function firstUnprintable(texts: readonly string[]): string | undefined {
  return texts.find((text) =>
    Array.from(text.replace(/\s/g, '')).some((letter) => font().charToGlyphIndex(letter) === 0),
  );
}

/** Returns closed polygons around text whose baseline starts at (0, 0), with y down. */
export function textOutlines(text: string, size: number): Point[][] {
  const outlines: Point[][] = [];
  for (const command of layOut(text, size).commands()) {
    const outline = outlines[outlines.length - 1];
    if (command.type === 'M') outlines.push([[command.x, command.y]]);
    else if (command.type === 'L') outline.push([command.x, command.y]);
    else if (command.type === 'Q') {
      const [x, y] = outline[outline.length - 1];
      for (let step = 1; step <= CURVE_STEPS; step++) {
        const t = step / CURVE_STEPS;
        const curve = (from: number, control: number, to: number) =>
          (1 - t) ** 2 * from + 2 * t * (1 - t) * control + t * t * to;
        outline.push([curve(x, command.x1, command.x), curve(y, command.y1, command.y)]);
      }
    }
  }
  return outlines;
}

/** Returns where the polygons' edges cross each scanline, and a range of columns that holds them all. */
function findCrossings(outlines: readonly Point[][]) {
  const crossings = new Map<number, { x: number; winding: number }[]>();
  let left = Infinity;
  let right = -Infinity;
  for (const outline of outlines) {
    for (let i = 0; i < outline.length; i++) {
      // prettier-ignore
      const next = outline[(i + 1) % outline.length], x0 = outline[i][0], y0 = outline[i][1], x1 = next[0], y1 = next[1];
      left = Math.min(left, Math.floor(x0) - 1);
      right = Math.max(right, Math.ceil(x0) + 1);
      for (
        let line = Math.ceil(Math.min(y0, y1) * SCANLINES - 0.5);
        line + 0.5 < Math.max(y0, y1) * SCANLINES;
        line++
      ) {
        const crossing = {
          x: x0 + ((x1 - x0) * ((line + 0.5) / SCANLINES - y0)) / (y1 - y0),
          winding: Math.sign(y1 - y0),
        };
        const onLine = crossings.get(line);
        if (onLine) onLine.push(crossing);
        else crossings.set(line, [crossing]);
      }
    }
  }
  return { crossings, left, right };
}

/** Calls `cover` once for each pixel that the polygons reach into, by the non-zero rule. */
export function fillOutlines(
  outlines: readonly Point[][],
  cover: (x: number, y: number, coverage: number) => void,
): void {
  const { crossings, left, right } = findCrossings(outlines);
  const rows = new Map<number, Float64Array>();
  crossings.forEach((found, line) => {
    const y = Math.floor(line / SCANLINES);
    const row = rows.get(y) ?? new Float64Array(right - left);
    rows.set(y, row);
    found.sort((a, b) => a.x - b.x);
    for (let i = 0, winding = 0; i + 1 < found.length; i++) {
      winding += found[i].winding;
      if (winding === 0) continue;
      for (let from = found[i].x, to = found[i + 1].x, x = Math.floor(from); x < to; x++)
        row[x - left] += (Math.min(to, x + 1) - Math.max(from, x)) / SCANLINES;
    }
  });
  rows.forEach((row, y) =>
    row.forEach((coverage, i) => {
      if (coverage > 0) cover(left + i, y, Math.min(1, coverage));
    }),
  );
}

/**
 * Breaks text into lines that fit, after a space or punctuation if it can. What exceeds `most` lines is cut from the
 * last.
 */
export function wrapText(text: string, size: number, width: number, most: number): string[] {
  const lines: string[] = [];
  let rest = Array.from(text.replace(/\s+/g, ' ').trim());
  while (lines.length < most - 1 && textWidth(rest.slice(0, MAX_LETTERS).join(''), size) > width) {
    const fits = (letters: number) => textWidth(rest.slice(0, letters).join('').trimEnd(), size) <= width;
    let count = 1;
    while (fits(count + 1) && count < MAX_LETTERS) count++;
    const after = (marks: RegExp) => rest.slice(0, count).findLastIndex((letter) => marks.test(letter)) + 1;
    const cut = after(/[ /]/) || after(/[-_.,:;]/) || count;
    lines.push(rest.slice(0, cut).join('').trimEnd());
    rest = rest.slice(cut);
  }
  return [...lines, fitText(rest.join('').trim(), size, width)];
}
