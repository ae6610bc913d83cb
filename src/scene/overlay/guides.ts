/** What helps to read a panel: a tripod, a scale bar, and names on its clusters. Lengths here are in ems. */
import { fromHex } from '../../core/color.js';
import { clamp, evenSample } from '../../core/math.js';
import type { CameraAxes } from '../camera.js';
import type { Survey } from '../layer.js';
import { DEGREES_OF_LONGITUDE, metresIn } from '../units.js';
import { pixelOf, type View } from '../view.js';
import type { MarkList, TextMark, Type } from './marks.js';
import { compact } from './ticks.js';
import { fitText, textWidth } from './typeface.js';

/** The distance from a tripod's origin to the edge of its room. */
export const TRIPOD = 3.2;
export const SCALE_BAR_HEIGHT = 2.2;
/** Half an arrow's outline: along it, and across. */
const ARROW = [[0, 0.08], [1.4, 0.08], [1.4, 0.26], [2, 0]]; // prettier-ignore
const AXIS_COLORS = [0xd63a3a, 0x35a04a, 0x2f6db5].map(fromHex);
/** The greatest length of a scale bar, as a share of the plot's width. */
const LONGEST_BAR = 0.3;
/** The length of a degree at the Earth's mean radius. */
const METRES_PER_DEGREE = 111_195;

/** Draws the tripod in the picture's bottom left corner. */
export function drawTripod(list: MarkList, { right, up, toward }: CameraAxes, em: number, height: number): void {
  for (const axis of [0, 1, 2].sort((a, b) => toward[a] - toward[b])) {
    const at = (length: number) => ({
      x: (TRIPOD + length * right[axis]) * em,
      y: height - (TRIPOD + length * up[axis]) * em,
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
}

export interface ScaleBar {
  /** The unit of the data, if it is known, and the one that the user asks for. */
  readonly dataUnit?: string;
  readonly unit?: string;
  readonly latitudeOf: (y: number) => number;
}

/** Returns the bar's unit, and the pixels in one of it along x. A map is measured along its middle parallel. */
function scaleAlongX({ scale, window, area }: View, bar: ScaleBar): { pixels: number; unit: string } {
  const { dataUnit, unit = dataUnit ?? '', latitudeOf } = bar;
  const pixels = Math.abs(scale[0]);
  const isOnMap = dataUnit === DEGREES_OF_LONGITUDE || unit === DEGREES_OF_LONGITUDE;
  const latitude = isOnMap ? latitudeOf((window[1] + window[3]) / 2) : 0;
  const dataMetres = isOnMap ? METRES_PER_DEGREE * Math.cos((latitude * Math.PI) / 180) : metresIn(dataUnit);
  // If the data's unit is not known, the user's unit is taken as its name.
  if (dataMetres === undefined) return { pixels, unit };
  const mapUnit = (1000 * pixels) / dataMetres > LONGEST_BAR * area.width ? 'm' : 'km';
  const shown = unit === DEGREES_OF_LONGITUDE ? mapUnit : unit;
  return { pixels: pixels * ((metresIn(shown) ?? dataMetres) / dataMetres), unit: shown };
}

/** Draws a bar of 1, 2 or 5 times a power of ten, whose middle is at `y`. In perspective it is true at the depth of the focus. */
export function drawScaleBar(list: MarkList, view: View, bar: ScaleBar, y: number, { em, line }: Type): void {
  const { pixels: scale, unit } = scaleAlongX(view, bar);
  const most = (LONGEST_BAR * view.area.width) / scale;
  const power = Math.floor(Math.log10(most));
  const length = Number(`${[5, 2].find((factor) => factor * 10 ** power <= most) ?? 1}e${power}`);
  const x = Math.max(view.area.x, Math.round(em));
  const width = Math.round(length * scale);
  list.rectangle({ x, y: Math.round(y - 1.5 * line), width, height: 3 * line });
  list.text(`${compact(length)} ${unit}`.trim(), em, { x: x + width + 0.6 * em, y });
}

/** Places names at their points. A name that would cover another moves up or down to the nearest free place. */
export function placeNames(names: NonNullable<Survey['names']>, view: View, frame: number, em: number): TextMark[] {
  const { area } = view;
  const size = 0.85 * em;
  const placed: (TextMark & { half: number })[] = [];
  for (const { text: whole, point } of names) {
    const [across, down] = pixelOf(view, frame, point);
    if (!(across >= area.x && across <= area.x + area.width && down >= area.y && down <= area.y + area.height))
      continue;
    const text = fitText(whole, size, area.width - size);
    const half = textWidth(text, size) / 2 + 0.3 * size;
    const x = clamp(across, area.x + half, area.x + area.width - half);
    const tries = evenSample(41, 41).map((i) =>
      clamp(down + (i % 2 ? -1 : 1) * ((i + 1) >> 1) * 0.3 * size, area.y + size, area.y + area.height - size),
    );
    const isFree = (y: number) =>
      placed.every((other) => Math.abs(other.x - x) > other.half + half || Math.abs(other.y - y) > 1.15 * size);
    placed.push({ kind: 'text', text, size, x, y: tries.find(isFree) ?? tries[0], align: 0.5, half });
  }
  return placed;
}
