/** Makes room around the plot for an overlay, and lays it out there. */
import { fromHex, type Color } from '../../core/color.js';
import { inputError } from '../../core/errors.js';
import { formatSize, type Area, type Size } from '../../core/image.js';
import { cameraAxes, type Camera, type CameraAxes } from '../camera.js';
import { fitExtent, type Extent, type View } from '../view.js';
import type { Legend, OverlayLayer } from './layer.js';
import { MarkList, type Margins, type Mark } from './marks.js';
import { ticksOf, type Ruler } from './ticks.js';
import { fitText, textWidth } from './typeface.js';

// Lengths here are in ems.
const ROW = 1.45;
const TICK = 0.35;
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
  const margins = new MarginLayout(size, axes, overlay, (area) => fitExtent(extent, size, area));
  return { ...margins.view, margins };
}

class MarginLayout implements Margins {
  readonly view: View;
  private readonly em: number;
  private readonly line: number;
  private readonly list = new MarkList();

  /** `fit` places the data in whatever area is left. */
  constructor(
    private readonly size: Size,
    axes: readonly [Ruler, Ruler] | undefined,
    { legend, labelAt, hasTripod }: OverlayLayer,
    fit: (area: Area) => View,
  ) {
    const em = (this.em = Math.max(9, Math.min(size.width, size.height) / 46));
    this.line = Math.max(1, Math.round(em / 16));
    const top = Math.round(em * (labelAt ? 2.6 : axes ? 1.2 : 0));
    const height = size.height - top - Math.round(axes ? 3.8 * em : 0);
    const legendWidth = legend ? this.legendWidth(legend, height) : axes ? 1.8 * em : 0;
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
    if (legend) this.drawLegend(legend, legendWidth, height);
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
    return Math.max(0, ...texts.map((text) => textWidth(text, this.em)));
  }

  private yAxis(ruler: Ruler, { window, area }: View): ReturnType<typeof ticksOf> {
    return ticksOf(ruler, window[1], window[3], Math.min(9, area.height / (3 * this.em)));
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

    const room = this.widest(ticksOf(across, window[0], window[2], 9).ticks.map(({ text }) => text)) + 2 * em;
    const { title: xTitle, ticks: xTicks } = ticksOf(across, window[0], window[2], Math.min(9, area.width / room));
    for (const { text, fraction } of xTicks) {
      const x = area.x + fraction * area.width;
      list.rectangle({ x: Math.round(x - line / 2), y: bottom, width: line, height: tick });
      const half = textWidth(text, em) / 2;
      list.text(text, em, { x: Math.min(x, this.size.width - half - line), y: bottom + 1.15 * em, align: 0.5 });
    }
    const { title: yTitle, ticks: yTicks } = this.yAxis(upward, this.view);
    for (const { text, fraction } of yTicks) {
      const y = bottom - fraction * area.height;
      list.rectangle({ x: area.x - tick, y: Math.round(y - line / 2), width: tick, height: line });
      list.text(text, em, { x: area.x - 0.7 * em, y, align: 1 });
    }
    list.text(fitText(xTitle, em, 0.8 * this.size.width), em, {
      x: area.x + area.width / 2,
      y: bottom + 2.7 * em,
      align: 0.5,
    });
    list.text(fitText(yTitle, em, 0.8 * this.size.height), em, {
      x: area.x - this.widest(yTicks.map(({ text }) => text)) - 1.8 * em,
      y: area.y + area.height / 2,
      align: 0.5,
      isTurned: true,
    });
  }

  private legendRows(legend: Extract<Legend, { swatches: unknown }>, height: number): (readonly [string, Color?])[] {
    const room = Math.max(2, Math.floor(height / (ROW * this.em)) - 2);
    const { swatches } = legend;
    return swatches.length <= room
      ? [...swatches]
      : [...swatches.slice(0, room - 1), [`${swatches.length - room + 1} more`]];
  }

  private bar(legend: Extract<Legend, { ramp: unknown }>): ReturnType<typeof ticksOf> {
    return ticksOf(legend, legend.low, legend.high, 7);
  }

  private legendWidth(legend: Legend, height: number): number {
    const { em } = this;
    if ('ramp' in legend) return this.widest(this.bar(legend).ticks.map(({ text }) => text)) + 5.2 * em;
    const rows =
      this.widest(this.legendRows(legend, height).map(([text]) => fitText(text, em, this.size.width))) + 1.3 * em;
    return Math.min(this.size.width / 3, Math.max(rows, this.widest([legend.title])) + 2.1 * em);
  }

  private drawLegend(legend: Legend, width: number, room: number): void {
    const {
      list,
      em,
      line,
      view: { area },
    } = this;
    const left = Math.round(area.x + area.width + em);
    const middle = area.y + area.height / 2;
    if ('swatches' in legend) {
      const rows = this.legendRows(legend, room);
      const top = middle - (rows.length * ROW * em) / 2;
      list.text(fitText(legend.title, em, width - 2 * em), em, { x: left, y: top });
      rows.forEach(([text, color], i) => {
        const y = top + (i + 1) * ROW * em;
        if (color) list.disc(left + 0.45 * em, y, 0.45 * em, color);
        list.text(fitText(text, em, width - 3.3 * em), em, { x: left + 1.3 * em, y });
      });
      return;
    }
    const [barWidth, height] = [Math.round(em), Math.round(0.7 * room)];
    const bottom = Math.round(middle + height / 2);
    for (let row = 0; row < height; row++) {
      list.rectangle(
        { x: left, y: bottom - 1 - row, width: barWidth, height: 1 },
        legend.ramp[Math.floor(((row + 0.5) / height) * legend.ramp.length)],
      );
    }
    const { title, ticks } = this.bar(legend);
    for (const { text, fraction } of ticks) {
      const y = bottom - fraction * height;
      list.rectangle({ x: left + barWidth, y: Math.round(y - line / 2), width: Math.round(TICK * em), height: line });
      list.text(text, em, { x: left + barWidth + 0.6 * em, y });
    }
    list.text(fitText(title, em, room), em, {
      x: left + width - 2.3 * em,
      y: middle,
      align: 0.5,
      isTurned: true,
    });
  }
}
