/** Lays out the column beside the plot: a colour bar or swatches, and the sizes of bubbles. */
import type { Color } from '../../core/color.js';
import type { Size } from '../../core/image.js';
import { sum } from '../../core/math.js';
import { fractionOf, valueAt, type ColorScale } from '../color-scale.js';
import type { ColorBar, Legend, OverlayLayer } from './layer.js';
import { BUBBLE_COLOR, type MarkList } from './marks.js';
import { asPowers, atLeastTwo, compact, linearTicks, roundTicks, spacedOut, ticksOf } from './ticks.js';
import { fitText, textWidth, wrapText } from './typeface.js';

// Lengths here are in ems.
export const TICK = 0.35;
const ROW = 1.45;
/** From one line of a name to its next. */
const LEADING = 1.1;
const MOST_LINES = 4;
/** For the numbers of a pending bar. */
const BAR_NUMBERS = 3.4;
/** Of the height that there is room for. */
const BAR_SHARE = 0.7;
const MOST_TICKS = 7;

export interface LegendPart {
  readonly width: number;
  /** `left` and `middle` place it. */
  draw(list: MarkList, left: number, middle: number): void;
}

export interface Type {
  readonly em: number;
  /** The width of a rule. */
  readonly line: number;
  /** The size was asked for, so may be large for the picture. The usual size keeps the released ticks. */
  readonly isSized: boolean;
}

export function widest(texts: readonly string[], em: number): number {
  return Math.max(0, ...texts.map((text) => textWidth(text, em)));
}

export function swatchPart(
  { title, swatches }: Exclude<Legend, ColorBar>,
  { em }: Type,
  size: Size,
  room: number,
): LegendPart {
  const most = Math.max(2, Math.floor(room / (ROW * em)) - 2);
  const rows: (readonly [string, Color?])[] =
    swatches.length <= most ? [...swatches] : [...swatches.slice(0, most - 1), [`${swatches.length - most + 1} more`]];
  const whole =
    Math.max(
      widest(
        rows.map(([text]) => fitText(text, em, size.width)),
        em,
      ) +
        1.3 * em,
      textWidth(title, em),
    ) +
    2.1 * em;
  const layOut = (share: number, lines: number) => {
    const width = Math.min(share * size.width, whole);
    const texts = [
      wrapText(title, em, width - 2 * em, lines),
      ...rows.map(([text]) => wrapText(text, em, width - 3.3 * em, lines)),
    ];
    return { width, texts, height: sum(texts.map(({ length }) => ROW + (length - 1) * LEADING)) * em };
  };
  // A wider column, before fewer lines.
  const tries = [[1 / 3, 2], [0.45, 2], [0.45, MOST_LINES], [0.45, 2], [0.45, 1]]; // prettier-ignore
  const layouts = tries.map(([share, lines]) => layOut(share, lines));
  const isCut = (texts: string[][]) => texts.some((lines) => lines.at(-1)?.includes('…'));
  const { width, texts, height } =
    layouts.find((layout, i) => layout.height <= room && (i > 1 || !isCut(layout.texts))) ?? layouts[4];
  return {
    width,
    draw(list, left, middle) {
      let y = middle - (height - ROW * em) / 2;
      texts.forEach((lines, i) => {
        const color = rows.at(i - 1)?.[1];
        if (i > 0 && color) list.disc(left + 0.45 * em, y, 0.45 * em, color);
        lines.forEach((text, row) =>
          list.text(text, em, { x: left + (i > 0 ? 1.3 * em : 0), y: y + row * LEADING * em }),
        );
        y += (ROW + (lines.length - 1) * LEADING) * em;
      });
    },
  };
}

export function withScale(bar: ColorBar, scale: ColorScale): ColorBar {
  return {
    ...bar,
    low: scale.low,
    high: scale.high,
    scale: scale.kind === 'log' ? 'log' : bar.scale,
    equalizing: scale.knots && scale,
  };
}

function barTicks(bar: ColorBar, most: number): ReturnType<typeof ticksOf> {
  const { title, low, high, equalizing, scale, isPending, hasPowers } = bar;
  if (!equalizing || !(high > low)) {
    const ticksFor = (count: number) => ticksOf(bar, low, high, count);
    const { ticks, ...rest } = most < MOST_TICKS ? atLeastTwo(most, ticksFor, () => 0.55 / most) : ticksFor(most);
    return { ...rest, ticks: (isPending ?? hasPowers) && scale === 'log' ? asPowers(ticks) : ticks };
  }
  if (scale !== 'date')
    return {
      title,
      ticks: roundTicks(
        (fraction) => valueAt(equalizing, fraction),
        (value) => fractionOf(equalizing, value),
        (9 * most) / MOST_TICKS,
      ),
    };
  const { ticks, ...rest } = ticksOf(bar, low, high, most);
  const moved = ticks.map(({ text, fraction }) => ({
    text,
    fraction: fractionOf(equalizing, low + fraction * (high - low)),
  }));
  return { ...rest, ticks: spacedOut(moved, 0.42 / most) };
}

export function barPart(bar: ColorBar, { em, line, isSized }: Type, room: number): LegendPart {
  const most = isSized || bar.isPending ? Math.min(MOST_TICKS, (BAR_SHARE * room) / (2 * em)) : MOST_TICKS;
  const { title, ticks } = barTicks(bar, most);
  const needed = widest(
    ticks.map(({ text }) => text),
    em,
  );
  const numbers = bar.isPending ? (BAR_NUMBERS + (title === 'count' ? 0 : 0.8)) * em : needed;
  const width = numbers + 5.2 * em;
  return {
    width,
    draw(list, left, middle) {
      const [barWidth, height] = [Math.round(em), Math.round(BAR_SHARE * room)];
      const bottom = Math.round(middle + height / 2);
      list.marks.push({ kind: 'ramp', x: left, y: bottom - height, width: barWidth, height, colors: bar.ramp });
      for (const { text, fraction } of ticks) {
        const y = bottom - fraction * height;
        list.rectangle({ x: left + barWidth, y: Math.round(y - line / 2), width: Math.round(TICK * em), height: line });
        list.text(text, em * Math.min(1, (numbers + 0.5 * em) / needed), { x: left + barWidth + 0.6 * em, y });
      }
      const closer = bar.isPending ? Math.max(0, numbers - needed) : 0;
      list.text(fitText(title, em, room), em, {
        x: left + width - 2.3 * em - closer,
        y: middle,
        align: 0.5,
        isTurned: true,
      });
    },
  };
}

/** Up to three round values within the range, from the largest. */
function keyValues(smallest: number, largest: number): number[] {
  const roundBelow = (value: number) => {
    const power = Math.floor(Math.log10(value));
    return Number(`${[5, 2].find((factor) => factor * 10 ** power <= value) ?? 1}e${power}`);
  };
  const wide = [1, 4, 20].map((part) => roundBelow(roundBelow(largest) / part));
  if (wide[2] >= smallest) return wide;
  const values = linearTicks(smallest, largest, 6).map(({ text }) => Number(text.replace('−', '-')));
  return [...new Set([values.length - 1, values.length >> 1, 0])].map((i) => values[i]);
}

export function bubblePart(
  { title, smallest, largest, unitRadius }: NonNullable<OverlayLayer['bubbles']>,
  { em }: Type,
  size: Size,
): LegendPart & { height: number } {
  const rows = keyValues(smallest, largest).map((value) => {
    const radius = unitRadius(size) * Math.sqrt(value);
    return { text: compact(value), radius, height: Math.max(ROW * em, 2 * radius + 0.4 * em) };
  });
  const lines = wrapText(title, em, size.width / 3 - 2 * em, 2);
  const [across, heading] = [2 * rows[0].radius, (ROW + (lines.length - 1) * LEADING) * em];
  const height = heading + sum(rows.map((row) => row.height)) + 0.6 * em;
  return {
    width:
      Math.max(
        widest(lines, em),
        across +
          0.5 * em +
          widest(
            rows.map(({ text }) => text),
            em,
          ),
      ) +
      2.1 * em,
    height,
    draw(list, left, middle) {
      let y = middle - height / 2;
      lines.forEach((text, i) => list.text(text, em, { x: left, y: y + (0.5 + i * LEADING) * em }));
      y += heading;
      for (const row of rows) {
        list.disc(left + across / 2, y + row.height / 2, row.radius, BUBBLE_COLOR);
        list.text(row.text, em, { x: left + across + 0.5 * em, y: y + row.height / 2 });
        y += row.height;
      }
    },
  };
}
