/** Axes, a legend and a label. They stand around the plot, so they never hide a particle. */
import type { Color } from '../circles/look.js';
import { inputError } from '../core/errors.js';
import { formatSize, type Patch, type Size } from '../core/image.js';
import { Border } from './border.js';
import type { Key } from './coloring.js';
import { ticksOf, type Ruler } from './ticks.js';
import { fitText, textWidth } from './typeface.js';
import type { Area, Viewport } from './viewport.js';

export interface Annotations {
  readonly axes?: readonly [Ruler, Ruler];
  readonly key?: Key;
  readonly hasLabel: boolean;
  readonly background: Color;
}

// Lengths here are in ems.
const ROW = 1.45;
const TICK = 0.35;

export class Margins {
  readonly viewport: Viewport;
  private readonly em: number;
  private readonly line: number;
  private readonly border: Border;

  /** `fit` places the data in whatever area is left. */
  constructor(
    private readonly size: Size,
    { axes, key, hasLabel, background }: Annotations,
    fit: (area: Area) => Viewport,
  ) {
    const em = (this.em = Math.max(9, Math.min(size.width, size.height) / 46));
    this.line = Math.max(1, Math.round(em / 16));
    const top = Math.round(em * (hasLabel ? 2.6 : axes ? 1.2 : 0));
    const height = size.height - top - Math.round(axes ? 3.8 * em : 0);
    const keyWidth = key ? this.keyWidth(key, height) : axes ? 1.8 * em : 0;
    const areaFrom = (left: number) => {
      const area = { x: Math.round(left), y: top, width: size.width - Math.round(left) - Math.round(keyWidth), height };
      if (Math.min(area.width, area.height) >= 2 * em) return area;
      throw inputError(`${formatSize(size)} pixels leave no room for the picture beside its axes, legend and label`);
    };
    // The room for the y axis depends on its numbers, which depend a little on that room.
    const widest = axes ? this.widest(this.yAxis(axes[1], fit(areaFrom(4 * em))).ticks.map(({ text }) => text)) : 0;
    const whole = fit(areaFrom(axes ? widest + 3 * em : 0));
    this.viewport = axes ? fit(whole.needed) : whole;
    this.border = Border.around(size, this.viewport.area, background);
    if (axes) this.drawAxes(axes);
    if (key) this.drawKey(key, keyWidth, height);
  }

  patches(label: string | undefined): readonly Patch[] {
    if (label === undefined) return this.border.patches;
    const {
      em,
      viewport: { area },
    } = this;
    const border = this.border.copy();
    // Ranged left, so that a changing number does not shake the words before it.
    const x = Math.max(area.x, em);
    border.text(fitText(label, 1.2 * em, this.size.width - x), 1.2 * em, { x, y: area.y - 1.3 * em });
    return border.patches;
  }

  private widest(texts: readonly string[]): number {
    return Math.max(0, ...texts.map((text) => textWidth(text, this.em)));
  }

  private yAxis(ruler: Ruler, { window, area }: Viewport): ReturnType<typeof ticksOf> {
    return ticksOf(ruler, window[1], window[3], Math.min(9, area.height / (3 * this.em)));
  }

  private drawAxes([across, upward]: readonly [Ruler, Ruler]): void {
    const {
      border,
      em,
      line,
      viewport: { area, window },
    } = this;
    const bottom = area.y + area.height;
    const tick = Math.round(TICK * em);
    for (const y of [area.y - line, bottom])
      border.rectangle({ x: area.x - line, y, width: area.width + 2 * line, height: line });
    for (const x of [area.x - line, area.x + area.width]) border.rectangle({ ...area, x, width: line });

    const room = this.widest(ticksOf(across, window[0], window[2], 9).ticks.map(({ text }) => text)) + 2 * em;
    const { title: xTitle, ticks: xTicks } = ticksOf(across, window[0], window[2], Math.min(9, area.width / room));
    for (const { text, fraction } of xTicks) {
      const x = area.x + fraction * area.width;
      border.rectangle({ x: Math.round(x - line / 2), y: bottom, width: line, height: tick });
      const half = textWidth(text, em) / 2;
      border.text(text, em, { x: Math.min(x, this.size.width - half - line), y: bottom + 1.15 * em, align: 0.5 });
    }
    const { title: yTitle, ticks: yTicks } = this.yAxis(upward, this.viewport);
    for (const { text, fraction } of yTicks) {
      const y = bottom - fraction * area.height;
      border.rectangle({ x: area.x - tick, y: Math.round(y - line / 2), width: tick, height: line });
      border.text(text, em, { x: area.x - 0.7 * em, y, align: 1 });
    }
    border.text(fitText(xTitle, em, 0.8 * this.size.width), em, {
      x: area.x + area.width / 2,
      y: bottom + 2.7 * em,
      align: 0.5,
    });
    border.text(fitText(yTitle, em, 0.8 * this.size.height), em, {
      x: area.x - this.widest(yTicks.map(({ text }) => text)) - 1.8 * em,
      y: area.y + area.height / 2,
      align: 0.5,
      isTurned: true,
    });
  }

  private keyRows(key: Extract<Key, { swatches: unknown }>, height: number): (readonly [string, Color?])[] {
    const room = Math.max(2, Math.floor(height / (ROW * this.em)) - 2);
    const { swatches } = key;
    return swatches.length <= room
      ? [...swatches]
      : [...swatches.slice(0, room - 1), [`${swatches.length - room + 1} more`]];
  }

  private bar(key: Extract<Key, { ramp: unknown }>): ReturnType<typeof ticksOf> {
    return ticksOf(key, key.low, key.high, 7);
  }

  private keyWidth(key: Key, height: number): number {
    const { em } = this;
    if ('ramp' in key) return this.widest(this.bar(key).ticks.map(({ text }) => text)) + 5.2 * em;
    const rows = this.widest(this.keyRows(key, height).map(([text]) => fitText(text, em, this.size.width))) + 1.3 * em;
    return Math.min(this.size.width / 3, Math.max(rows, this.widest([key.title])) + 2.1 * em);
  }

  private drawKey(key: Key, width: number, room: number): void {
    const {
      border,
      em,
      line,
      viewport: { area },
    } = this;
    const left = Math.round(area.x + area.width + em);
    const middle = area.y + area.height / 2;
    if ('swatches' in key) {
      const rows = this.keyRows(key, room);
      const top = middle - (rows.length * ROW * em) / 2;
      border.text(fitText(key.title, em, width - 2 * em), em, { x: left, y: top });
      rows.forEach(([text, color], i) => {
        const y = top + (i + 1) * ROW * em;
        if (color) border.disc(left + 0.45 * em, y, 0.45 * em, color);
        border.text(fitText(text, em, width - 3.3 * em), em, { x: left + 1.3 * em, y });
      });
      return;
    }
    const [barWidth, height] = [Math.round(em), Math.round(0.7 * room)];
    const bottom = Math.round(middle + height / 2);
    for (let row = 0; row < height; row++) {
      border.rectangle(
        { x: left, y: bottom - 1 - row, width: barWidth, height: 1 },
        key.ramp[Math.floor(((row + 0.5) / height) * key.ramp.length)],
      );
    }
    const { title, ticks } = this.bar(key);
    for (const { text, fraction } of ticks) {
      const y = bottom - fraction * height;
      border.rectangle({ x: left + barWidth, y: Math.round(y - line / 2), width: Math.round(TICK * em), height: line });
      border.text(text, em, { x: left + barWidth + 0.6 * em, y });
    }
    border.text(fitText(title, em, room), em, {
      x: left + width - 2.3 * em,
      y: middle,
      align: 0.5,
      isTurned: true,
    });
  }
}
