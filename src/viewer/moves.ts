/** Turns a drag or a zoom into flags. They hold the window still, so that it does not swell and shrink as the data turns. */
import { clamp } from '../core/math.js';
import { add, scaled, subtract } from '../core/vector.js';
import { shortNumber } from '../core/words.js';
import { axisScalesOf, inDataUnits } from '../scene/axis-scales.js';
import type { Scene } from '../scene/scene.js';
import { axesAt, centreAt, windowAround, type View } from '../scene/view.js';
import type { Changes, DrawAnswer, Move } from './protocol.js';

/** Below this share of its distance from 0, float64 has too few values across a window. */
const NARROWEST = 1e-12;
const WIDEST = 1e150;

/** To well under a pixel of a window this wide. */
const spell = (values: readonly number[], widths: readonly number[]) =>
  values
    .map((value, i) =>
      Math.abs(value) < 1e-7 * Math.abs(widths[i % widths.length])
        ? '0'
        : shortNumber(value, widths[i % widths.length] / 10),
    )
    .join();

export function dragOf({ panels: [{ options, layers }] }: Scene, { camera }: View): DrawAnswer['drag'] {
  return layers[0].layer.isFramed ? 'none' : camera && !options.axes ? 'orbit' : 'pan';
}

export function movedView(scene: Scene, view: View, frame: number, { scale, shift, turn }: Move): Changes {
  const { size, area, window, camera, aspect } = view;
  const scales = axisScalesOf(scene.panels[0].options);
  const middles = [area.x + area.width / 2, area.y + area.height / 2];
  const [across, down] = [size.width, size.height].map(
    (side, axis) => ((middles[axis] - shift[axis] * side) / scale - middles[axis]) / view.scale[axis],
  );
  const { right, up } = axesAt(view, frame);
  const centre = add(centreAt(view, frame), subtract(scaled(right, across), scaled(up, down)));
  const halves = [0, 1].map((axis) => (window[axis + 2] / 2 - window[axis] / 2) / scale);
  const isShowable = (half: number, axis: number) =>
    Math.abs(half) > Math.max(NARROWEST * Math.abs(centre[axis]), 1 / WIDEST) && Math.abs(half) < WIDEST;
  if (dragOf(scene, view) === 'none' || !halves.every(isShowable)) return {};
  if (!camera) {
    const edges = inDataUnits(windowAround(centre, halves), scales);
    const widths = [0, 1].map((axis) =>
      Math.min(
        Math.abs(edges[axis + 2] - edges[axis]),
        ...(scales ? [edges[axis], edges[axis + 2]].map((edge) => Math.abs(edge) || Infinity) : []),
      ),
    );
    return {
      view: spell(edges, widths),
      aspect: aspect === undefined ? 'stretch' : aspect === 1 ? 'equal' : String(aspect),
      zoom: '',
      focus: '',
    };
  }
  const angles = [
    (camera.azimuth + turn[0]) % 360,
    turn[1] === 0 ? camera.elevation : clamp(camera.elevation + turn[1], -90, 90),
  ];
  return {
    view: spell(windowAround([0, 0], halves), halves),
    focus: spell(centre, [halves[0]]),
    camera: angles.map((angle) => Number(angle.toFixed(2))).join(),
    up: 'xyz'[camera.upAxis],
    zoom: '',
  };
}
