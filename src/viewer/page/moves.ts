/** Turns a drag or a zoom into view keys. They hold the window still, so that it does not swell as the data turns. */
import { clamp } from '../../core/math.js';
import { shortNumber } from '../../core/words.js';
import { AXIS_SCALES, inDataUnits } from '../../scene/axis-scales.js';
import { cameraAxes } from '../../scene/camera.js';
import type { Moment } from '../../scene/motion.js';
import { windowAround } from '../../scene/view.js';
import type { EditedPanel, EditedScene, PinnedView, Viewport } from '../protocol.js';
import { isKeyed, valueIn, withKeys, withPanel } from './edits.js';

/** Below this share of its distance from 0, float64 has too few values across a window. */
const NARROWEST = 1e-12;
const WIDEST = 1e150;

/** The picture is scaled about its top left corner and then shifted, in its own pixels; or turned, in degrees. */
export interface ViewMove {
  readonly scale?: number;
  readonly shift?: readonly [number, number];
  readonly turn?: readonly [number, number];
}

/** Rounds values to well under a pixel of a window with these widths. */
function rounded(values: readonly number[], widths: readonly number[]): number[] {
  return values.map((value, i) => {
    const width = widths[i % widths.length];
    return Math.abs(value) < 1e-7 * Math.abs(width) ? 0 : Number(shortNumber(value, width / 10));
  });
}

/** Returns a panel's view. Its own keys are newer than the picture's, if an earlier move has pinned them. */
export function pinnedView(panel: EditedPanel, { keys: shown }: Viewport, moment: Moment): PinnedView {
  const view = valueIn(panel, 'view', moment);
  const focus = valueIn(panel, 'focus', moment);
  const camera = valueIn(panel, 'camera', moment);
  const isList = (value: unknown, length: number): value is number[] => Array.isArray(value) && value.length === length;
  if (!isList(view, 4)) return shown;
  if (!shown.camera) return focus === undefined ? { ...shown, view } : shown;
  return isList(focus, 3) && isList(camera, 2) ? { ...shown, view, focus, camera } : shown;
}

/** Returns the picture's pixels for each unit of a window with these half sizes, along x and y. */
function pixelsPerUnit({ aspect }: PinnedView, { area }: Viewport, halves: readonly number[]): number[] {
  const lengths = [area.width, area.height];
  const fitted = halves.map((half, axis) => lengths[axis] / 2 / half);
  if (aspect === 'stretch') return fitted;
  const units = [1, typeof aspect === 'number' ? aspect : 1];
  const least = Math.min(...fitted.map((pixels, axis) => Math.abs(pixels) / units[axis]));
  return fitted.map((pixels, axis) => Math.sign(pixels) * least * units[axis]);
}

/** Whether float64 can show a window with this centre and these half sizes. */
function isShowable(centre: readonly number[], halves: readonly number[]): boolean {
  return (
    halves.every((half, i) => Math.abs(half) > Math.max(NARROWEST * Math.abs(centre[i]), 1 / WIDEST)) &&
    halves.every((half) => Math.abs(half) < WIDEST)
  );
}

function movedView(keys: PinnedView, viewport: Viewport, move: ViewMove): PinnedView | undefined {
  const { area, zoom, turns, scales = ['linear', 'linear'] } = viewport;
  const { scale = 1, shift = [0, 0], turn = [0, 0] } = move;
  const window = keys.view.map((edge, i) => AXIS_SCALES[scales[i % 2]].forward(edge));
  const wanted = [0, 1].map((axis) => window[axis + 2] / 2 - window[axis] / 2);
  const perUnit = pixelsPerUnit(keys, viewport, wanted);
  const [across, down] = [area.x + area.width / 2, area.y + area.height / 2].map(
    (middle, axis) => ((middle - shift[axis]) / scale - middle) / (zoom * perUnit[axis]),
  );
  const halves = wanted.map((half) => half / scale);

  if (!keys.camera || !keys.focus) {
    const [x, y] = [across, -down].map((offset, axis) => window[axis] / 2 + window[axis + 2] / 2 + offset);
    const edges = inDataUnits(windowAround([x, y], halves), scales);
    const widths = [0, 1].map((axis) => {
      const ends = [edges[axis], edges[axis + 2]];
      const finest = scales[axis] === 'linear' ? [] : ends.map((end) => Math.abs(end) || Infinity);
      return Math.min(Math.abs(ends[1] - ends[0]) / zoom, ...finest);
    });
    return isShowable([x, y], halves) ? { ...keys, view: rounded(edges, widths) } : undefined;
  }
  const [azimuth, elevation] = keys.camera;
  const { right, up } = cameraAxes({ azimuth, elevation, upAxis: 'xyz'.indexOf(keys.up ?? 'z') }, turns);
  const focus = keys.focus.map((value, axis) => value + right[axis] * across - up[axis] * down);
  const angles = [azimuth + turn[0], turn[1] === 0 ? elevation : clamp(elevation + turn[1], -90, 90)];
  const moved = {
    ...keys,
    view: rounded(windowAround([0, 0], halves), halves),
    focus: rounded(focus, [halves[0] / zoom]),
    camera: angles.map((angle) => Number(angle.toFixed(2))),
  };
  return isShowable(focus, halves) ? moved : undefined;
}

/** Applies a move to a panel. The panels that shared their view with it go on sharing it. */
export function withMove(
  scene: EditedScene,
  viewports: readonly Viewport[],
  target: Viewport,
  move: ViewMove,
  moment: Moment,
): EditedScene {
  const moved = scene.panels.at(target.panel);
  const keys = moved && movedView(pinnedView(moved, target, moment), target, move);
  if (!keys) return scene;
  const sharing = viewports.filter((other) => other.group === target.group && other.panel < scene.panels.length);
  return sharing.reduce(
    (result, { panel }) =>
      withPanel(result, panel, (before) => {
        const middle = [0, 1].map((axis) => keys.view[axis] / 2 + keys.view[axis + 2] / 2);
        return withKeys(before, { focus: isKeyed(before, 'focus') ? middle : undefined, ...keys }, moment);
      }),
    scene,
  );
}
