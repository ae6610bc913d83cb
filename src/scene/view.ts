/** How a scene is seen in one draw: the picture's size, the camera, and where data falls in the picture. */
import type { Area, Size } from '../core/image.js';
import { add, dot, scaled, subtract, vector, type Vector } from '../core/vector.js';
import { CAMERA_OPTIONS, type CameraOptions } from '../options/view.js';
import { cameraAxes, chooseCamera, type Camera, type CameraAxes } from './camera.js';
import type { ColorScale } from './color-scale.js';
import type { Margins } from './overlay/marks.js';

/** Left, bottom, right and top, in data units: along x and y, or along the camera's right and up. */
export type Window = readonly [number, number, number, number];

/** What a layer asks to have shown. */
export interface Extent {
  readonly window: Window;
  /** Both axes have one scale. */
  readonly isEqual: boolean;
  /** Pixels to spare on each side. */
  readonly padding: number;
  /** Undefined for flat data. */
  readonly camera?: Camera;
  /** Degrees across the shorter side, for a camera that is not orthographic. The window then lies at the pivot's depth. */
  readonly perspective?: number;
  /** The point that the camera turns about. */
  readonly pivot: Vector;
}

export interface View extends Omit<Extent, 'padding'> {
  readonly size: Size;
  /** The part of the picture that shows `window`. */
  readonly area: Area;
  /** Pixels for each data unit, negative along an axis that runs backwards. */
  readonly scale: readonly [number, number];
  /** The middle part of the area that is needed, which is less than all where both axes have one scale. */
  readonly needed: Area;
  /** The frames in one turn of the camera, if it turns. */
  readonly orbit?: number;
  readonly margins?: Margins;
  /** For an aggregate, whose values depend on the view. */
  readonly colorScale?: ColorScale;
}

export function windowAround([x, y]: readonly number[], [halfWidth, halfHeight]: readonly number[]): Window {
  return [x - halfWidth, y - halfHeight, x + halfWidth, y + halfHeight];
}

/** Where a point is in a window's coordinates. */
export function seenBy(camera: Camera | undefined, point: Vector): [number, number] {
  if (!camera) return [point[0], point[1]];
  const { right, up } = cameraAxes(camera);
  return [dot(right, point), dot(up, point)];
}

export function zoomed(extent: Extent, { zoom = CAMERA_OPTIONS.zoom.default, focus }: CameraOptions): Extent {
  if (zoom === 1 && !focus) return extent;
  const [left, bottom, right, top] = extent.window.map((edge) => edge / 2);
  const pivot = vector((axis) => focus?.at(axis) ?? extent.pivot[axis]);
  const centre = focus ? seenBy(extent.camera, pivot) : [left + right, bottom + top];
  return { ...extent, pivot, window: windowAround(centre, [(right - left) / zoom, (top - bottom) / zoom]) };
}

/** The one way that anything is fitted to a picture. The area shows at least the extent's window. */
export function fitExtent({ padding, ...extent }: Extent, size: Size, area: Area = { x: 0, y: 0, ...size }): View {
  const wanted = extent.window;
  const lengths = [area.width, area.height];
  // Halves, since a whole span may overflow.
  const halves = [0, 1].map((axis) => wanted[axis + 2] / 2 - wanted[axis] / 2);
  const fitted = lengths.map((length, axis) => Math.max(length / 4, length - 2 * padding) / 2 / halves[axis]);
  const least = Math.min(...fitted.map(Math.abs));
  const [scaleX, scaleY] = extent.isEqual ? fitted.map((scale) => Math.sign(scale) * least) : fitted;
  // A window that fills the area stays exact, since an aggregate's edges come from it.
  const [spareX, spareY] = [scaleX, scaleY]
    .map((scale, axis) => lengths[axis] / 2 / scale - halves[axis])
    .map((spare, axis) => (Math.abs(spare / halves[axis]) < 2 ** -46 ? 0 : spare));
  const window = [wanted[0] - spareX, wanted[1] - spareY, wanted[2] + spareX, wanted[3] + spareY] as const;
  const [width, height] = [scaleX, scaleY].map((scale, axis) =>
    Math.min(lengths[axis], Math.ceil(2 * (scale * halves[axis] + padding))),
  );
  const needed = { x: area.x + ((area.width - width) >> 1), y: area.y + ((area.height - height) >> 1), width, height };
  return { ...extent, size, area, needed, window, scale: [scaleX, scaleY] };
}

/** The camera's axes in one frame. Flat data is seen from above. */
export function axesAt({ camera = chooseCamera({ camera: 'xy' }), orbit }: View, frame: number): CameraAxes {
  return cameraAxes(camera, orbit ? frame / orbit : 0);
}

/** The point at the middle of the area, as deep as the pivot. The pivot stays where the first frame has it. */
export function centreAt(view: View, frame: number): Vector {
  const { window, pivot, camera } = view;
  const { right, up } = axesAt(view, frame);
  const [across, upward] = seenBy(camera, pivot).map((seen, axis) => window[axis] / 2 + window[axis + 2] / 2 - seen);
  return add(pivot, add(scaled(right, across), scaled(up, upward)));
}

/** Where a point is in an orthographic picture, in pixels from its top left. */
export function pixelOf(view: View, frame: number, point: Vector): [number, number] {
  const [{ area, scale }, { right, up }, offset] = [view, axesAt(view, frame), subtract(point, centreAt(view, frame))];
  return [
    area.x + area.width / 2 + dot(right, offset) * scale[0],
    area.y + area.height / 2 - dot(up, offset) * scale[1],
  ];
}
