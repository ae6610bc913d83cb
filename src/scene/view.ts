/** How a scene is seen in one draw: the picture's size, the camera, and where data falls in the picture. */
import type { Area, Size } from '../core/image.js';
import { add, dot, scaled, subtract, vector, type Vector } from '../core/vector.js';
import { CAMERA_OPTIONS, type CameraOptions } from '../options/view.js';
import { cameraAxes, chooseCamera, type Camera, type CameraAxes } from './camera.js';
import type { ColorScale } from './color-scale.js';

/** Left, bottom, right and top, in data units: along x and y, or along the camera's right and up. */
export type Window = readonly [number, number, number, number];

/** What a panel asks to have shown. */
export interface Extent {
  readonly window: Window;
  /** The length of a unit of y over that of a unit of x. Undefined where each is stretched to fill the picture. */
  readonly aspect: number | undefined;
  /** The pixels to spare on each side. */
  readonly padding: number;
  /** The camera, or undefined for flat data. */
  readonly camera?: Camera;
  /**
   * The angle across the shorter side in degrees, for a camera in perspective. The window then lies at the pivot's
   * depth.
   */
  readonly perspective?: number;
  /** The point that the camera turns about. */
  readonly pivot: Vector;
  /** The range of depths that is kept, measured from the pivot's depth. */
  readonly clip?: readonly [near: number, far: number];
}

/** What is the same in all of a panel's views. */
export interface Setting {
  /** The panel's share of the picture, with its margins. The sizes of markers follow it. */
  readonly cell: Size;
  /** The number of frames in one turn of the camera, if it turns. */
  readonly orbit?: number;
  /** The frame that a keyframe of −1 stands for. */
  readonly lastFrame: number;
}

export interface View extends Omit<Extent, 'padding'>, Setting {
  readonly size: Size;
  /** The part of the picture that shows `window`. */
  readonly area: Area;
  /** Pixels for each data unit, negative along an axis that runs backwards. */
  readonly scale: readonly [number, number];
  /** The middle part of the area that is needed, which is less than all where both axes have one scale. */
  readonly needed: Area;
  /**
   * The view's frame, where keyframes give each frame its own view. `fitted` is then the view from before they moved
   * it.
   */
  readonly frame?: number;
  readonly fitted?: View;
  /** The colour scale of an aggregate, whose values depend on the view. A check fits it again, to the CPU's values. */
  readonly colorScale?: ColorScale;
  /** The colour scale in the units of its legend. */
  readonly shownScale?: ColorScale;
  readonly refitScale?: () => Promise<ColorScale>;
}

export function windowAround([x, y]: readonly number[], [halfWidth, halfHeight]: readonly number[]): Window {
  return [x - halfWidth, y - halfHeight, x + halfWidth, y + halfHeight];
}

/** Returns an extent's aspect as the key `aspect` spells it. */
export function aspectKey(aspect: number | undefined): 'stretch' | 'equal' | number {
  if (aspect === undefined) return 'stretch';
  return aspect === 1 ? 'equal' : aspect;
}

/** Returns where a point is in a window's coordinates. */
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

/** Fits an extent to an area of a picture, which then shows at least the extent's window. Every view is made here. */
export function fitExtent({ padding, ...extent }: Extent, setting: Setting, size: Size, area: Area): View {
  const wanted = extent.window;
  const lengths = [area.width, area.height];
  // Spans are halved, since a whole one may overflow.
  const halves = [0, 1].map((axis) => wanted[axis + 2] / 2 - wanted[axis] / 2);
  const fitted = lengths.map((length, axis) => Math.max(length / 4, length - 2 * padding) / 2 / halves[axis]);
  const units = [1, extent.aspect ?? 1];
  const least = Math.min(...fitted.map((scale, axis) => Math.abs(scale) / units[axis]));
  const [scaleX, scaleY] = extent.aspect ? fitted.map((scale, axis) => Math.sign(scale) * least * units[axis]) : fitted;
  // A window that fills the area stays exact, since an aggregate's edges come from it.
  const [spareX, spareY] = [scaleX, scaleY]
    .map((scale, axis) => lengths[axis] / 2 / scale - halves[axis])
    .map((spare, axis) => (Math.abs(spare / halves[axis]) < 2 ** -46 ? 0 : spare));
  const window = [wanted[0] - spareX, wanted[1] - spareY, wanted[2] + spareX, wanted[3] + spareY] as const;
  const [width, height] = [scaleX, scaleY].map((scale, axis) =>
    Math.min(lengths[axis], Math.ceil(2 * (scale * halves[axis] + padding) - 1e-6)),
  );
  const needed = { x: area.x + ((area.width - width) >> 1), y: area.y + ((area.height - height) >> 1), width, height };
  return { ...extent, ...setting, size, area, needed, window, scale: [scaleX, scaleY] };
}

/** Returns the camera's axes in one frame. Flat data is seen from above. */
export function axesAt({ camera = chooseCamera({ camera: 'xy' }), orbit }: View, frame: number): CameraAxes {
  return cameraAxes(camera, orbit ? frame / orbit : 0);
}

/** Returns the point at the middle of the area, as deep as the pivot. The pivot stays where the first frame has it. */
export function centreAt(view: View, frame: number): Vector {
  const { window, pivot, camera } = view;
  const { right, up } = axesAt(view, frame);
  const [across, upward] = seenBy(camera, pivot).map((seen, axis) => window[axis] / 2 + window[axis + 2] / 2 - seen);
  return add(pivot, add(scaled(right, across), scaled(up, upward)));
}

/**
 * Returns the picture as a rectangle through the pivot: its top left corner, and the steps of a pixel across it and
 * down it.
 */
export function screenOf(view: View, frame: number): Record<'corner' | 'across' | 'down', Vector> {
  const { right, up } = axesAt(view, frame);
  const { area, scale } = view;
  const across = scaled(right, 1 / scale[0]);
  const down = scaled(up, -1 / scale[1]);
  const middle = add(scaled(across, area.x + area.width / 2), scaled(down, area.y + area.height / 2));
  return { corner: subtract(centreAt(view, frame), middle), across, down };
}

/** Returns how far the eye of a perspective camera is from the pivot's depth, in data units. */
export function eyeDistance({ area, scale, perspective }: View): number {
  const halfSide = Math.min(area.width, area.height) / 2 / Math.abs(scale[0]);
  return perspective ? halfSide / Math.tan((perspective * Math.PI) / 360) : Infinity;
}

/** The points p with `low` ≤ direction · p ≤ `high`. */
export interface DepthSlab {
  readonly direction: Vector;
  readonly low: number;
  readonly high: number;
}

export function slabOf(view: View, frame: number): DepthSlab | undefined {
  if (!view.clip || !view.camera) return undefined;
  const direction = axesAt(view, frame).toward;
  const middle = dot(direction, view.pivot);
  return { direction, low: middle - view.clip[1], high: middle - view.clip[0] };
}

/** Returns where a point is in the picture, in pixels from its top left. */
export function pixelOf(view: View, frame: number, point: Vector): [number, number] {
  const { area, scale } = view;
  const { right, up, toward } = axesAt(view, frame);
  const offset = subtract(point, centreAt(view, frame));
  const nearness = 1 / Math.max(0, 1 - dot(toward, offset) / eyeDistance(view));
  return [
    area.x + area.width / 2 + dot(right, offset) * scale[0] * nearness,
    area.y + area.height / 2 - dot(up, offset) * scale[1] * nearness,
  ];
}

/** Returns the area of a pixel, in data units. */
export function pixelArea({ scale }: View): number {
  return Math.abs(1 / scale[0] / scale[1]);
}
