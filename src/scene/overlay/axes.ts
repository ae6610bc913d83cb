/** A panel's frame, ticks, numbers and axis titles. Lengths here are in ems. */
import { inputError } from '../../core/errors.js';
import type { Area, Size } from '../../core/image.js';
import { clamp } from '../../core/math.js';
import { cameraAxes } from '../camera.js';
import type { View } from '../view.js';
import { TICK, widest } from './legend-column.js';
import type { MarkList, Type } from './marks.js';
import { atLeastTwo, axisTicks, type Ruler, type ticksOf } from './ticks.js';
import { fitText, textWidth } from './typeface.js';

const MOST_TICKS = 9;

type Ticks = ReturnType<typeof ticksOf>;

/** Returns the rulers that run across and up a view. */
export function rulersSeen(rulers: readonly Ruler[], { camera, orbit, perspective }: View): [Ruler, Ruler] {
  if (perspective) throw inputError('axes have no one scale in perspective: --tripod shows their directions');
  if (!camera) return [rulers[0], rulers[1]];
  const { right, up } = cameraAxes(camera);
  const [across, upward] = [right, up].map((axis) => rulers.find((_, i) => axis[i] === 1));
  if (across && upward && !orbit) return [across, upward];
  throw inputError('axes need a flat view of 3-D data: choose the camera xy, xz or yz, with no orbit');
}

export function drawFrame(
  list: MarkList,
  area: Area,
  line: number,
  color?: Parameters<MarkList['rectangle']>[1],
): void {
  for (const y of [area.y - line, area.y + area.height])
    list.rectangle({ x: area.x - line, y, width: area.width + 2 * line, height: line }, color);
  for (const x of [area.x - line, area.x + area.width]) list.rectangle({ ...area, x, width: line }, color);
}

function ticksAlong(ruler: Ruler, start: number, end: number, most: number, roomFor: (text: string) => number): Ticks {
  const ticksFor = (count: number) => axisTicks(ruler, start, end, count);
  return ruler.categories ? ticksFor(most) : atLeastTwo(most, ticksFor, roomFor);
}

export class Axes {
  constructor(
    private readonly rulers: readonly Ruler[],
    private readonly type: Type,
    private readonly cell: Size,
    private readonly hasLegend: boolean,
  ) {}

  /** Returns the room below the plot, in pixels. */
  roomBelow(view: View): number {
    const { em } = this.type;
    return 3.8 * em + Math.max(0, this.turnedWidth(view) - em);
  }

  /** Returns the room to the left of the plot, in pixels. */
  roomBeside(view: View): number {
    return this.widest(this.yTicks(view)) + 3 * this.type.em;
  }

  /** `limits` are how far the numbers along x may reach to the left and to the right. */
  drawX(list: MarkList, view: View, hasNumbers: boolean, [left, right]: readonly number[]): void {
    const { em, line } = this.type;
    const { area } = view;
    const bottom = area.y + area.height;
    const turnedWidth = this.turnedWidth(view);
    for (const { text, fraction } of this.xTicks(view).ticks) {
      const x = area.x + fraction * area.width;
      list.rectangle({ x: Math.round(x - line / 2), y: bottom, width: line, height: Math.round(TICK * em) });
      if (!hasNumbers) continue;
      const half = textWidth(text, em) / 2;
      if (turnedWidth > 0)
        list.text(fitText(text, em, turnedWidth), em, { x, y: bottom + 0.7 * em, align: 1, isTurned: true });
      else list.text(text, em, { x: clamp(x, left + half, right - half), y: bottom + 1.15 * em, align: 0.5 });
    }
  }

  drawY(list: MarkList, view: View, hasNumbers: boolean): void {
    const { em, line } = this.type;
    const { area } = view;
    const length = Math.round(TICK * em);
    for (const { text, fraction } of this.yTicks(view).ticks) {
      const y = area.y + area.height - fraction * area.height;
      list.rectangle({ x: area.x - length, y: Math.round(y - line / 2), width: length, height: line });
      if (hasNumbers) list.text(text, em, { x: area.x - 0.7 * em, y, align: 1 });
    }
  }

  /** Draws the axes' titles below and beside `area`, which may hold several panels. */
  drawTitles(list: MarkList, view: View, area: Area, { width, height }: Size): void {
    const { em } = this.type;
    list.text(fitText(this.xTicks(view).title, em, 0.8 * width), em, {
      x: area.x + area.width / 2,
      y: area.y + area.height + this.roomBelow(view) - 1.1 * em,
      align: 0.5,
    });
    const upward = this.yTicks(view);
    list.text(fitText(upward.title, em, 0.8 * height), em, {
      x: area.x - this.widest(this.yTicks(view.fitted ?? view)) - 1.8 * em,
      y: area.y + area.height / 2,
      align: 0.5,
      isTurned: true,
    });
  }

  private widest({ ticks }: Pick<Ticks, 'ticks'>): number {
    return widest(
      ticks.map(({ text }) => text),
      this.type.em,
    );
  }

  /** Returns how far down the categories along x reach if they must be turned to fit, and otherwise 0. */
  private turnedWidth(view: View): number {
    const { categories = [] } = rulersSeen(this.rulers, view)[0];
    const { em } = this.type;
    const longest = widest(categories, em);
    const fits = (longest + em / 2) * categories.length <= (this.hasLegend ? 0.55 : 0.8) * this.cell.width;
    return fits ? 0 : Math.min(longest, this.cell.height / 4);
  }

  private xTicks(view: View): Ticks {
    const [ruler] = rulersSeen(this.rulers, view);
    const { area, window } = view;
    const { em } = this.type;
    const levelRoom = this.widest(axisTicks(ruler, window[0], window[2], MOST_TICKS)) + (ruler.categories ? 0 : 2 * em);
    const room = this.turnedWidth(view) > 0 ? 1.1 * em : levelRoom;
    const most = Math.min(ruler.categories ? Infinity : MOST_TICKS, area.width / room);
    return ticksAlong(ruler, window[0], window[2], most, (text) => (textWidth(text, em) + em / 2) / area.width);
  }

  private yTicks(view: View): Ticks {
    const [, ruler] = rulersSeen(this.rulers, view);
    const { area, window } = view;
    const { em } = this.type;
    const most = ruler.categories ? area.height / (1.1 * em) : Math.min(MOST_TICKS, area.height / (3 * em));
    const { title, ticks } = ticksAlong(ruler, window[1], window[3], most, () => (1.1 * em) / area.height);
    const fitted = (text: string) => (ruler.categories ? fitText(text, em, this.cell.width / 3) : text);
    return { title, ticks: ticks.map((tick) => ({ ...tick, text: fitted(tick.text) })) };
  }
}
