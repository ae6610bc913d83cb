/** Lays out a column of legends: colour bars, swatches and the sizes of bubbles. */
import type { Color } from '../../core/color.js';
import type { Size } from '../../core/image.js';
import { ceilDiv, spans, sum } from '../../core/math.js';
import { fractionOf, valueAt, type ColorScale } from '../color-scale.js';
import type { Bubbles, ColorBar, Legend, Swatches } from './legend.js';
import { BUBBLE_COLOR, type MarkList, type Type } from './marks.js';
import { asPowers, atLeastTwo, compact, linearTicks, roundTicks, spacedOut, ticksOf } from './ticks.js';
import { fitText, textWidth, wrapText } from './typeface.js';

// Lengths here are in ems.
export const TICK = 0.35;
const ROW = 1.45;
/** The distance from one line of a name to the next. */
const LEADING = 1.1;
const MOST_LINES = 4;
/** The width that is kept for the numbers of a colour bar whose scale is not known yet. */
const BAR_NUMBERS = 3.4;
/** A colour bar takes this share of the height that there is room for. */
const BAR_SHARE = 0.7;
const MOST_TICKS = 7;

/** Many names may take this share of the picture's width, and shrink to these shares of their size. */
const MOST_WIDTH = 0.6;
const SHRINKINGS = [1, 0.85, 0.7];

type ScaleOf = (group: string) => ColorScale | undefined;

export interface LegendPart {
  readonly width: number;
  /** Draws the part with its left edge at `left`, centred vertically on `middle`. */
  draw(list: MarkList, left: number, middle: number, scaleOf: ScaleOf): void;
}

export function widest(texts: readonly string[], em: number): number {
  return Math.max(0, ...texts.map((text) => textWidth(text, em)));
}

/** Lays swatches out in several columns. If even small names do not all fit, the last entry counts those left out. */
function swatchColumns({ title, swatches }: Swatches, { em: usual }: Type, size: Size, room: number): LegendPart {
  const layouts = SHRINKINGS.map((share) => {
    const em = share * usual;
    const rows = Math.max(2, Math.floor(room / (ROW * em)) - 2);
    const names = swatches.slice(0, 4096).map(([name]) => fitText(name, em, size.width / 4));
    const step = widest(names, em) + 2.1 * em;
    const most = Math.max(1, Math.floor((MOST_WIDTH * size.width) / step));
    return { em, names, step, rows, columns: Math.min(most, ceilDiv(swatches.length, rows)) };
  });
  const { em, names, step, rows, columns } =
    layouts.find((layout) => layout.rows * layout.columns >= swatches.length) ?? layouts[layouts.length - 1];
  const named = swatches.length > rows * columns ? rows * columns - 1 : swatches.length;
  const entries: (readonly [string, Color?])[] = names.slice(0, named).map((name, i) => [name, swatches[i][1]]);
  if (named < swatches.length) entries.push([`${swatches.length - named} more`]);
  const height = ceilDiv(entries.length, columns);
  return {
    width: columns * step + usual,
    draw(list, left, middle) {
      const top = middle - (height * ROW * em) / 2;
      list.text(fitText(title, usual, columns * step - em), usual, { x: left, y: top });
      spans(entries.length, height).forEach(({ first, count }, column) => {
        entries.slice(first, first + count).forEach(([name, color], row) => {
          const x = left + column * step;
          const y = top + (row + 1) * ROW * em;
          if (color) list.disc(x + 0.45 * em, y, 0.45 * em, color);
          list.text(name, em, { x: x + 1.3 * em, y });
        });
      });
    },
  };
}

function swatchPart(legend: Swatches, type: Type, size: Size, room: number): LegendPart {
  const { title, swatches: rows } = legend;
  const { em } = type;
  if (rows.length > Math.max(2, Math.floor(room / (ROW * em)) - 2)) return swatchColumns(legend, type, size, room);
  const names = rows.map(([text]) => fitText(text, em, size.width));
  const unwrappedWidth = Math.max(widest(names, em) + 1.3 * em, textWidth(title, em)) + 2.1 * em;
  const layOut = (share: number, lines: number) => {
    const width = Math.min(share * size.width, unwrappedWidth);
    const texts = [
      wrapText(title, em, width - 2 * em, lines),
      ...rows.map(([text]) => wrapText(text, em, width - 3.3 * em, lines)),
    ];
    return { width, texts, height: sum(texts.map(({ length }) => ROW + (length - 1) * LEADING)) * em };
  };
  // Each try is a share of the picture's width and the most lines of a name. The first two must cut no name short.
  const tries = [[1 / 3, 2], [0.45, 2], [0.45, MOST_LINES], [0.45, 2], [0.45, 1]]; // prettier-ignore
  const layouts = tries.map(([share, lines]) => layOut(share, lines));
  const splitsTitle = ([first, second]: string[]) =>
    Boolean(second) && /\p{L}$/u.test(first) && title.includes(first + second);
  const isCut = (texts: string[][]) => splitsTitle(texts[0]) || texts.some((lines) => lines.at(-1)?.includes('…'));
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

function barTicks({ title, isDate, zone }: ColorBar, colors: ColorScale, most: number): ReturnType<typeof ticksOf> {
  const { low, high, kind } = colors;
  const scale = kind === 'log' ? 'log' : isDate ? 'date' : 'linear';
  const bar = { title, scale, zone } as const;
  const equalizing = colors.knots && colors;
  if (!equalizing || !(high > low)) {
    const { ticks, ...rest } = atLeastTwo(
      most,
      (count) => ticksOf(bar, low, high, count),
      () => 0.55 / most,
    );
    return { ...rest, ticks: scale === 'log' ? asPowers(ticks) : ticks };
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

function barPart(bar: ColorBar, { em, line }: Type, room: number): LegendPart {
  const most = Math.min(MOST_TICKS, (BAR_SHARE * room) / (2 * em));
  const widthOf = ({ ticks }: ReturnType<typeof ticksOf>) =>
    widest(
      ticks.map(({ text }) => text),
      em,
    );
  const numbers = bar.scale
    ? widthOf(barTicks(bar, bar.scale, most))
    : (BAR_NUMBERS + (bar.title === 'count' ? 0 : 0.8)) * em;
  return {
    width: numbers + 5.2 * em,
    draw(list, left, middle, scaleOf) {
      const scale = bar.scale ?? scaleOf(bar.key);
      if (!scale) return;
      const found = barTicks(bar, scale, most);
      const needed = widthOf(found);
      const width = Math.round(em);
      const height = Math.round(BAR_SHARE * room);
      const bottom = Math.round(middle + height / 2);
      list.marks.push({ kind: 'ramp', x: left, y: bottom - height, width, height, colors: bar.ramp });
      for (const { text, fraction } of found.ticks) {
        const y = bottom - fraction * height;
        list.rectangle({ x: left + width, y: Math.round(y - line / 2), width: Math.round(TICK * em), height: line });
        list.text(text, em * Math.min(1, (numbers + 0.5 * em) / needed), { x: left + width + 0.6 * em, y });
      }
      const x = left + Math.min(numbers, needed) + 2.9 * em;
      list.text(fitText(found.title, em, room), em, { x, y: middle, align: 0.5, isTurned: true });
    },
  };
}

/** Returns up to three round values within the range, largest first. */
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

function bubblePart(
  { title, smallest, largest, unitRadius }: Bubbles,
  { em }: Type,
  size: Size,
  cell: Size,
): LegendPart & { height: number } {
  const rows = keyValues(smallest, largest).map((value) => {
    const radius = unitRadius(cell) * Math.sqrt(value);
    return { text: compact(value), radius, height: Math.max(ROW * em, 2 * radius + 0.4 * em) };
  });
  const lines = wrapText(title, em, size.width / 3 - 2 * em, 2);
  const across = 2 * rows[0].radius;
  const heading = (ROW + (lines.length - 1) * LEADING) * em;
  const height = heading + sum(rows.map((row) => row.height)) + 0.6 * em;
  const numbers = rows.map(({ text }) => text);
  return {
    width: Math.max(widest(lines, em), across + 0.5 * em + widest(numbers, em)) + 2.1 * em,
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

/** Shares a height among legends, from the shortest. Each gets what it wants, up to an even share of what is left. */
function shareHeight(wanted: readonly number[], height: number, least: number): number[] {
  const rooms = [...wanted];
  const shortestFirst = [...wanted.keys()].sort((a, b) => wanted[a] - wanted[b] || 0);
  let remaining = height;
  for (const [done, i] of shortestFirst.entries()) {
    rooms[i] = Math.min(wanted[i], Math.max(least, remaining / (wanted.length - done)));
    remaining -= rooms[i];
  }
  return rooms;
}

/** Lays legends out one above another, in a column of the given height. */
export function legendColumn(
  legends: readonly Legend[],
  type: Type,
  size: Size,
  cell: Size,
  height: number,
): LegendPart {
  const wanted = legends.map((legend) => {
    if ('unitRadius' in legend) return bubblePart(legend, type, size, cell).height;
    if ('swatches' in legend && legends.length > 1) return (legend.swatches.length + 2.01) * ROW * type.em;
    return Infinity;
  });
  const rooms = shareHeight(wanted, height, 3 * type.em);
  const parts = legends.map((legend, i) => {
    if ('unitRadius' in legend) return bubblePart(legend, type, size, cell);
    if ('swatches' in legend) return swatchPart(legend, type, size, rooms[i]);
    return barPart(legend, type, rooms[i]);
  });
  return {
    width: Math.max(0, ...parts.map(({ width }) => width)),
    draw(list, x, middle, scaleOf) {
      parts.forEach((part, i) =>
        part.draw(list, x, middle - sum(rooms) / 2 + sum(rooms.slice(0, i)) + rooms[i] / 2, scaleOf),
      );
    },
  };
}
