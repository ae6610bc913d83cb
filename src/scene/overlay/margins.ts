/** Makes room around the plot for an overlay, and lays it out there. */
import { fromHex } from '../../core/color.js';
import { inputError } from '../../core/errors.js';
import { formatSize, type Area, type Size } from '../../core/image.js';
import { clamp, evenSample } from '../../core/math.js';
import { cameraAxes, type Camera, type CameraAxes } from '../camera.js';
import type { ColorScale } from '../color-scale.js';
import { fitExtent, pixelOf, type Extent, type View } from '../view.js';
import type { OverlayLayer } from './layer.js';
import { barPart, bubblePart, swatchPart, TICK, widest, withScale } from './legends.js';
import { MarkList, type Margins, type Mark, type TextMark } from './marks.js';
import { atLeastTwo, axisTicks, type Ruler, type ticksOf } from './ticks.js';
import { fitText, textWidth } from './typeface.js';

// Lengths here are in ems.

/** From a tripod's origin to the edge of its room. */
const TRIPOD = 3.2;
/** Half an arrow's outline: along it, and across. */
const ARROW = [[0, 0.08], [1.4, 0.08], [1.4, 0.26], [2, 0]]; // prettier-ignore
const AXIS_COLORS = [0xd63a3a, 0x35a04a, 0x2f6db5].map(fromHex);

function rulersFor(axes: readonly Ruler[], camera: Camera | undefined, orbit: number | undefined): [Ruler, Ruler] {
  if (!camera) return [axes[0], axes[1]];
  const { right, up } = cameraAxes(camera);
  const [across, upward] = [right, up].map((axis) => axes.find((_, i) => axis[i] === 1));
  if (across && upward && !orbit) return [across, upward];
  throw inputError('axes need a flat view of 3-D data: choose the camera xy, xz or yz, with no orbit');
}

export function fitWithMargins(extent: Extent, size: Size, overlay: OverlayLayer, orbit?: number): View {
  if (overlay.axes && extent.perspective)
    throw inputError('axes have no one scale in perspective: --tripod shows their directions');
  const axes = overlay.axes && rulersFor(overlay.axes, extent.camera, orbit);
  const margins = new MarginLayout(size, axes, overlay, (area) => ({ ...fitExtent(extent, size, area), orbit }));
  return { ...margins.view, margins };
}

class MarginLayout implements Margins {
  readonly view: View;
  private readonly em: number;
  private readonly line: number;
  private readonly isSized: boolean;
  private readonly list = new MarkList();
  /** How far the categories along x reach down, where they must be turned to fit. */
  private turnedWidth = 0;
  private drawBar: ((list: MarkList, scale: ColorScale) => void) | undefined;

  /** `fit` places the data in whatever area is left. */
  constructor(
    private readonly size: Size,
    axes: readonly [Ruler, Ruler] | undefined,
    private readonly overlay: OverlayLayer,
    fit: (area: Area) => View,
  ) {
    const { legend, labelAt, hasTripod, fontSize } = overlay;
    const em = (this.em = fontSize ?? Math.max(9, Math.min(size.width, size.height) / 46));
    const type = {
      em,
      line: (this.line = Math.max(1, Math.round(em / 16))),
      isSized: (this.isSized = fontSize !== undefined),
    };
    const categories = axes?.[0].categories ?? [];
    if ((this.widest(categories) + em / 2) * categories.length > (legend ? 0.55 : 0.8) * size.width)
      this.turnedWidth = Math.min(this.widest(categories), size.height / 4);
    const top = Math.round(em * (labelAt ? 2.6 : axes ? 1.2 : 0));
    const height = size.height - top - Math.round(axes ? 3.8 * em + Math.max(0, this.turnedWidth - em) : 0);
    const bubbles = overlay.bubbles && bubblePart(overlay.bubbles, type, size);
    const room = Math.max(3 * em, height - (bubbles?.height ?? 0));
    const colors = legend && ('ramp' in legend ? barPart(legend, type, room) : swatchPart(legend, type, size, room));
    const legendWidth = Math.max(colors?.width ?? 0, bubbles?.width ?? 0) || (axes ? 1.8 * em : 0);
    const areaFrom = (left: number) => {
      const area = {
        x: Math.round(left),
        y: top,
        width: size.width - Math.round(left) - Math.round(legendWidth),
        height,
      };
      if (Math.min(area.width, area.height) >= 2 * em) return area;
      throw inputError(`${formatSize(size)} pixels leave no room for the picture beside its axes, legend and label`);
    };
    // The room for the y axis depends on its numbers, which depend a little on that room.
    const widest = axes ? this.widest(this.yAxis(axes[1], fit(areaFrom(4 * em))).ticks.map(({ text }) => text)) : 0;
    const whole = fit(areaFrom((axes ? widest + 3 * em : 0) + (hasTripod ? 2 * TRIPOD * em : 0)));
    this.view = axes ? fit(whole.needed) : whole;
    if (axes) this.drawAxes(axes);
    const { area } = this.view;
    const [left, middle] = [Math.round(area.x + area.width + em), area.y + (area.height - height + room) / 2];
    if (legend && 'ramp' in legend && legend.isPending)
      this.drawBar = (list, scale) => barPart(withScale(legend, scale), type, room).draw(list, left, middle);
    else colors?.draw(this.list, left, middle);
    bubbles?.draw(this.list, left, colors ? middle + height / 2 : area.y + area.height / 2);
  }

  bar(scale: ColorScale): readonly Mark[] {
    const list = new MarkList();
    this.drawBar?.(list, scale);
    return list.marks;
  }

  /** One that would cover another moves up or down to the nearest free place. */
  names(frame: number): readonly TextMark[] {
    const [{ view }, size, placed] = [this, 0.85 * this.em, [] as (TextMark & { half: number })[]];
    const { area } = view;
    for (const { text: whole, point } of this.overlay.names ?? []) {
      const [across, down] = pixelOf(view, frame, point);
      if (!(across >= area.x && across <= area.x + area.width && down >= area.y && down <= area.y + area.height))
        continue;
      const text = fitText(whole, size, area.width - size);
      const half = textWidth(text, size) / 2 + 0.3 * size;
      const x = clamp(across, area.x + half, area.x + area.width - half);
      const tries = evenSample(41, 41).map((i) =>
        clamp(down + (i % 2 ? -1 : 1) * ((i + 1) >> 1) * 0.3 * size, area.y + size, area.y + area.height - size),
      );
      const y =
        tries.find((place) =>
          placed.every((other) => Math.abs(other.x - x) > other.half + half || Math.abs(other.y - place) > 1.15 * size),
        ) ?? tries[0];
      placed.push({ kind: 'text', text, size, x, y, align: 0.5, half });
    }
    return placed;
  }

  get marks(): readonly Mark[] {
    return this.list.marks;
  }

  label(text: string): Mark {
    const { em, view } = this;
    // Ranged left, so that a changing number does not shake the words before it.
    const x = Math.max(view.area.x, em);
    return {
      kind: 'text',
      text: fitText(text, 1.2 * em, this.size.width - x),
      size: 1.2 * em,
      x,
      y: view.area.y - 1.3 * em,
    };
  }

  tripod({ right, up, toward }: CameraAxes): readonly Mark[] {
    const [{ em }, list] = [this, new MarkList()];
    for (const axis of [0, 1, 2].sort((a, b) => toward[a] - toward[b])) {
      const at = (length: number) => ({
        x: (TRIPOD + length * right[axis]) * em,
        y: this.size.height - (TRIPOD + length * up[axis]) * em,
      });
      const flat = Math.hypot(right[axis], up[axis]) || 1;
      const corner = (length: number, side: number) =>
        [at(length).x + (side * em * up[axis]) / flat, at(length).y + (side * em * right[axis]) / flat] as const;
      const corners = [
        ...ARROW.map(([length, side]) => corner(length, side)),
        ...ARROW.toReversed().map(([length, side]) => corner(length, -side)),
      ];
      list.marks.push({ kind: 'polygon', corners, color: AXIS_COLORS[axis] });
      if (Math.abs(toward[axis]) < 0.98) list.text('xyz'[axis], em, { ...at(2 + 0.6 / flat), align: 0.5 });
    }
    return list.marks;
  }

  private widest(texts: readonly string[]): number {
    return widest(texts, this.em);
  }

  private ticksAlong(
    ruler: Ruler,
    start: number,
    end: number,
    most: number,
    roomFor: (text: string) => number,
  ): ReturnType<typeof ticksOf> {
    const ticksFor = (count: number) => axisTicks(ruler, start, end, count);
    return this.isSized && !ruler.categories ? atLeastTwo(most, ticksFor, roomFor) : ticksFor(most);
  }

  private yAxis(ruler: Ruler, { window, area }: View): ReturnType<typeof ticksOf> {
    const { em, size } = this;
    const { title, ticks } = this.ticksAlong(
      ruler,
      window[1],
      window[3],
      ruler.categories ? area.height / (1.1 * em) : Math.min(9, area.height / (3 * em)),
      () => (1.1 * em) / area.height,
    );
    return {
      title,
      ticks: ruler.categories
        ? ticks.map((tick) => ({ ...tick, text: fitText(tick.text, em, size.width / 3) }))
        : ticks,
    };
  }

  private drawAxes([across, upward]: readonly [Ruler, Ruler]): void {
    const {
      list,
      em,
      line,
      view: { area, window },
    } = this;
    const bottom = area.y + area.height;
    const tick = Math.round(TICK * em);
    for (const y of [area.y - line, bottom])
      list.rectangle({ x: area.x - line, y, width: area.width + 2 * line, height: line });
    for (const x of [area.x - line, area.x + area.width]) list.rectangle({ ...area, x, width: line });

    const { turnedWidth } = this;
    const room =
      turnedWidth > 0
        ? 1.1 * em
        : this.widest(axisTicks(across, window[0], window[2], 9).ticks.map(({ text }) => text)) +
          (across.categories ? 0 : 2 * em);
    const { title: xTitle, ticks: xTicks } = this.ticksAlong(
      across,
      window[0],
      window[2],
      Math.min(across.categories ? Infinity : 9, area.width / room),
      (text) => (textWidth(text, em) + em / 2) / area.width,
    );
    for (const { text, fraction } of xTicks) {
      const x = area.x + fraction * area.width;
      list.rectangle({ x: Math.round(x - line / 2), y: bottom, width: line, height: tick });
      const half = textWidth(text, em) / 2;
      if (turnedWidth > 0)
        list.text(fitText(text, em, turnedWidth), em, { x, y: bottom + 0.7 * em, align: 1, isTurned: true });
      else list.text(text, em, { x: Math.min(x, this.size.width - half - line), y: bottom + 1.15 * em, align: 0.5 });
    }
    const { title: yTitle, ticks: yTicks } = this.yAxis(upward, this.view);
    for (const { text, fraction } of yTicks) {
      const y = bottom - fraction * area.height;
      list.rectangle({ x: area.x - tick, y: Math.round(y - line / 2), width: tick, height: line });
      list.text(text, em, { x: area.x - 0.7 * em, y, align: 1 });
    }
    list.text(fitText(xTitle, em, 0.8 * this.size.width), em, {
      x: area.x + area.width / 2,
      y: bottom + 2.7 * em + Math.max(0, turnedWidth - em),
      align: 0.5,
    });
    list.text(fitText(yTitle, em, 0.8 * this.size.height), em, {
      x: area.x - this.widest(yTicks.map(({ text }) => text)) - 1.8 * em,
      y: area.y + area.height / 2,
      align: 0.5,
      isTurned: true,
    });
  }
}
