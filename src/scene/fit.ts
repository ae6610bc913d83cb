/** Fits a panel's view to its layers. One fit serves the whole run, so that nothing flickers. */
import type { Size } from '../core/image.js';
import { evenSample } from '../core/math.js';
import { Range } from '../core/range.js';
import { add, dot, subtract, vector, type Vector } from '../core/vector.js';
import type { Numbers } from '../data/column.js';
import type { ViewOptions } from '../options/view.js';
import { cameraAxes, orbitReach, type Camera } from './camera.js';
import { USUAL_PERSPECTIVE } from './motion.js';
import { seenBy, windowAround, zoomed, type Extent, type Window } from './view.js';

/** Axes of one space are drawn to one scale, unless that would leave a sliver this much longer than it is wide. */
export const MAX_SLENDERNESS = 12;
/** The padding round the data, as a share of the picture's shorter side. */
const PADDING = 0.035;
/** A spread of under 64 steps of float64 cannot be told from none. */
const NOISE = 2 ** -46;
const MOST_SAMPLED = 2 ** 14;

/** The bounds of a layer, in data units. */
export interface Bounds {
  /** The layer's ranges along x, y and z. */
  readonly box: readonly Range[];
  /** The box without far outliers, where it has any. */
  readonly bulk?: () => readonly Range[];
  /** The layer's ranges along the right and the up of the survey's camera. The default is what the outline gives. */
  readonly seen?: readonly Range[];
  /** Points that reach as far as the layer does in every direction. The default is the box's corners. */
  readonly outline?: readonly Numbers[];
  /** Points that stand for the layer where a little may be cut off, each with a radius. The default is the outline. */
  readonly sample?: { readonly axes: readonly Numbers[]; readonly radius: number };
  /** More points that must show, such as a cell's corners. */
  readonly corners?: readonly Vector[];
  /** The room that the layer's marks need beyond their centres, in data units across and up, and in pixels. */
  readonly margin?: (cell: Size) => { readonly lengths: readonly number[]; readonly pixels: number };
  /** The window that the layer shows, with no padding, instead of one that is fitted to its data. */
  readonly window?: (cell: Size, camera?: Camera) => Window;
  /** The picture ends where the data does. */
  readonly isCut?: boolean;
  /** The layer's y runs down the picture, as an image's does. */
  readonly isFlipped?: boolean;
  /** The layer's x runs leftwards, as a scan's may. */
  readonly isMirrored?: boolean;
  /** A flat layer's unit of y over its unit of x, where they can be compared. With `mayStretch`, a sliver is stretched. */
  readonly aspect?: number;
  readonly mayStretch?: boolean;
}

/** How a panel's camera stands or moves. Flat data has none. */
export interface Viewpoint {
  readonly camera?: Camera;
  readonly isOrbiting: boolean;
  /** A sample of the camera's positions, if keyframes move it. */
  readonly path?: readonly Camera[];
}

export function cornersOfBox(box: readonly Pick<Range, 'min' | 'max'>[]): Vector[] {
  return Array.from({ length: 8 }, (_, corner) =>
    vector((axis) => ((corner >> axis) & 1 ? box[axis].max : box[axis].min)),
  );
}

function pointsOf(axes: readonly Numbers[], most = MOST_SAMPLED): Vector[] {
  return evenSample(axes[0].length, most).map((row) => vector((axis) => axes.at(axis)?.[row] ?? 0));
}

function outlineOf({ outline, box }: Bounds): Vector[] {
  return outline
    ? pointsOf(outline, Infinity)
    : cornersOfBox(box.map((range) => (range.isEmpty ? new Range(0, 0) : range)));
}

function joined(boxes: readonly (readonly Range[])[], length: number): Range[] {
  return Array.from({ length }, (_, axis) => boxes.reduce((whole, box) => whole.join(box[axis]), new Range()));
}

/** Returns the range of some points across and up the picture, over all places of the camera. */
function rangesSeen(points: readonly Vector[], pivot: Vector, { camera, isOrbiting, path }: Viewpoint): Range[] {
  const ranges = [new Range(), new Range()];
  const take = (seen: readonly number[]) => seen.forEach((at, axis) => ranges[axis].join({ min: at, max: at }));
  if (!camera || !(isOrbiting || path)) {
    const { right, up } = camera ? cameraAxes(camera) : ({ right: [1, 0, 0], up: [0, 1, 0] } as const);
    for (const point of points) take([dot(right, point), dot(up, point)]);
    return ranges;
  }
  // A moving camera keeps the pivot in the middle.
  for (const place of path ?? [camera]) {
    const { right, up } = cameraAxes(place);
    const reachOf = isOrbiting ? orbitReach(place) : (offset: Vector) => [dot(right, offset), dot(up, offset)];
    for (const point of points) take(reachOf(subtract(point, pivot)).map(Math.abs));
  }
  return seenBy(camera, pivot).map((middle, axis) =>
    points.length > 0 ? new Range(middle - ranges[axis].max, middle + ranges[axis].max) : new Range(),
  );
}

function rangesOfLayer(bounds: Bounds, cell: Size, pivot: Vector, viewpoint: Viewpoint): Range[] {
  const { camera, isOrbiting, path } = viewpoint;
  const fixed = bounds.window?.(cell, camera);
  if (fixed) return [0, 1].map((axis) => new Range(fixed[axis], fixed[axis + 2]));
  const seen = isOrbiting || path ? undefined : bounds.seen;
  const exact = camera ? seen : bounds.box;
  const points = () => (path && bounds.sample ? pointsOf(bounds.sample.axes) : outlineOf(bounds));
  const { lengths = [0, 0] } = bounds.margin?.(cell) ?? {};
  return (exact ?? rangesSeen(points(), pivot, viewpoint))
    .slice(0, 2)
    .map(({ min, max }, axis) => new Range(min - lengths[axis], max + lengths[axis]));
}

function windowOf(ranges: readonly Range[], flat: readonly Bounds[]): Window {
  const middles = ranges.map(({ middle }) => middle);
  // A single point, or a level line, still needs some room around it. So does one that differs only by rounding.
  const halves = ranges.map(({ half, middle }) => (half > NOISE * Math.abs(middle) ? half : 0));
  const [across, up] = halves.map((half, axis) => half || Math.max(...halves, 1e-6 * Math.abs(middles[axis])) || 1);
  return windowAround(middles, [
    flat.some(({ isMirrored }) => isMirrored) ? -across : across,
    flat.some(({ isFlipped }) => isFlipped) ? -up : up,
  ]);
}

/** A point that is nearer than the window needs more of it, by its depth times the slope of the outermost ray. */
function widenedForPerspective(extent: Extent, all: readonly Bounds[], cell: Size, viewpoint: Viewpoint): Window {
  const { window, pivot, camera, perspective } = extent;
  if (!camera || !perspective) return window;
  const centre = [0, 1].map((axis) => window[axis] / 2 + window[axis + 2] / 2);
  const slope = Math.tan((perspective * Math.PI) / 360);
  const { right, up, toward } = cameraAxes(camera);
  const shares = [cell.width, cell.height].map((side) => side / Math.min(cell.width, cell.height));
  const needed = (point: Vector, radius: number) => {
    const offset = subtract(point, pivot);
    if (viewpoint.isOrbiting || viewpoint.path) return (Math.hypot(...offset) + radius) * Math.hypot(1, slope);
    const sideways = [right, up].map((axis, i) => (Math.abs(dot(axis, point) - centre[i]) + radius) / shares[i]);
    return Math.max(...sideways) + slope * (dot(toward, offset) + radius);
  };
  let half = Math.max(...shares.map((share, axis) => (window[axis + 2] - centre[axis]) / share));
  for (const bounds of all) {
    const { sample, corners = [] } = bounds;
    for (const point of corners) half = Math.max(half, needed(point, 0));
    for (const point of sample ? pointsOf(sample.axes) : outlineOf(bounds))
      half = Math.max(half, needed(point, sample?.radius ?? 0));
  }
  return windowAround(
    centre,
    shares.map((share) => share * half),
  );
}

function aspectOf(
  all: readonly Bounds[],
  [left, bottom, right, top]: Window,
  { aspect }: ViewOptions,
): number | undefined {
  if (aspect === 'stretch') return undefined;
  if (aspect !== undefined) return aspect === 'equal' ? 1 : aspect;
  const slenderness = Math.abs((right / 2 - left / 2) / (top / 2 - bottom / 2));
  const isSliver = !(Math.max(slenderness, 1 / slenderness) < MAX_SLENDERNESS);
  return all.find((bounds) => bounds.aspect && !(bounds.mayStretch && isSliver))?.aspect;
}

/** Returns the extent that shows all the layers. `options` must have been put through the axes' scales. */
export function extentOf(all: readonly Bounds[], cell: Size, options: ViewOptions, viewpoint: Viewpoint): Extent {
  const { camera } = viewpoint;
  const { view, clip } = options;
  // A far row that the view leaves out must not move the point that the camera turns about.
  const box = joined(
    all.map((bounds) => (view ? bounds.bulk?.() : undefined) ?? bounds.box),
    3,
  );
  const middle = vector((axis) => box[axis].middle);
  const shown = all.filter((bounds) => !bounds.box[0].isEmpty);
  const ranges = () => [
    ...shown.map((bounds) => rangesOfLayer(bounds, cell, middle, viewpoint)),
    rangesSeen(
      all.flatMap(({ corners = [] }) => corners),
      middle,
      viewpoint,
    ),
  ];
  const window = view ?? windowOf(joined(ranges(), 2), camera ? [] : all);
  const isPadded = !view && shown.some((bounds) => !bounds.isCut && !bounds.window);
  const markers = Math.max(0, ...shown.map((bounds) => bounds.margin?.(cell).pixels ?? 0));
  const extent = {
    window,
    aspect: camera ? 1 : aspectOf(all, window, options),
    padding: isPadded ? PADDING * Math.min(cell.width, cell.height) + markers : 0,
    camera,
    perspective: options.perspective === true ? USUAL_PERSPECTIVE : options.perspective || undefined,
    clip,
    pivot: camera ? middle : add([window[0] / 2, window[1] / 2, 0], [window[2] / 2, window[3] / 2, middle[2]]),
  };
  return zoomed({ ...extent, window: view ?? widenedForPerspective(extent, shown, cell, viewpoint) }, options);
}
