/** Where one view puts particles in the unit square, and how large and how opaque it makes them. */
import { inputError } from '../../core/errors.js';
import { clamp } from '../../core/math.js';
import { placesIn, stableOrder } from '../../core/order.js';
import { dot, vector, type Vector } from '../../core/vector.js';
import type { Numbers } from '../../data/column.js';
import type { ParticleOptions } from '../../options/particles.js';
import { cameraAxes, type Projection } from '../camera.js';
import { FLAT_LOOK, framesShown, framing } from '../circles/look.js';
import { toUnitSquare } from '../circles/shown.js';
import { valuesAt } from '../motion.js';
import { axesAt, slabOf, type View } from '../view.js';
import { clipColumns } from './clip.js';
import { inDrawOrder, type CircleColumns } from './columns.js';
import { crowdOpacity, lonelinessScale } from './crowding.js';
import { ONE_PIXEL_RADIUS, radiusIn } from './defaults.js';
import { dataFrameAt, type ParticleLayer } from './layer.js';
import { parseLength, type Length } from './length.js';

/** A placed value is 0, or within this factor of 1. That keeps infinities and denormals, which GPUs differ on, out of the kernels. */
export const PLACED_LIMIT = 2 ** 100;

/** The rule for each float of a `Circle`, which becomes (value − origin)·scale, and no less than `least`. */
export type Placement = readonly { readonly origin: number; readonly scale: number; readonly least?: number }[];

/** The definition of a placed value: float64, then rounded once to float32. */
export function placedValue(value: number, origin: number, scale: number): number {
  const offset = value - origin;
  const placed = Math.fround(Number.isFinite(offset) ? offset * scale : (value / 2 - origin / 2) * scale * 2);
  const size = Math.abs(placed);
  return size < 1 / PLACED_LIMIT ? 0 : size > PLACED_LIMIT ? Math.sign(placed) * PLACED_LIMIT : placed;
}

/** Returns the window's coordinates at (0, 0) of the unit square, which spans `side` pixels. */
function unitSquare(view: View): { corner: readonly [number, number]; side: number } {
  const { size, scale } = view;
  const { side } = framing(size, FLAT_LOOK);
  const corner = toUnitSquare(view, FLAT_LOOK).origin;
  if ([...corner, ...scale].every(Number.isFinite)) return { corner, side };
  throw inputError(
    'the positions are too large or too small for float64 to hold a view of them: give --view, or rescale them with --define',
  );
}

/** A centre is stored as (data − origin)·scale: in the unit square, or in a space that `projectionAt` looks at. */
function storage(view: View): { origin: Vector; scale: Vector } {
  const { camera, pivot, scale } = view;
  const { corner, side } = unitSquare(view);
  if (!camera) return { origin: [...corner, 0], scale: [scale[0] / side, scale[1] / side, 1] };
  const { right, up, toward } = cameraAxes(camera);
  return {
    origin: vector((axis) => right[axis] * corner[0] + up[axis] * corner[1] + toward[axis] * dot(toward, pivot)),
    scale: vector(() => Math.abs(scale[0]) / side),
  };
}

/** Within this many picture widths of the pivot, float32 projects a point to a hundredth of a pixel in a thousand. */
const MAX_DEPTH = 64;

/**
 * Returns whether the particles reach too far from the pivot for the kernels to project and order them in float32.
 * `projectedColumns` then does that.
 */
export function isTooDeep({ summary: { ranges } }: ParticleLayer, view: View): boolean {
  const reach = [ranges.x, ranges.y, ranges.z].map(
    ({ middle, half }, axis) => Math.abs(middle - view.pivot[axis]) + half,
  );
  return view.camera !== undefined && Math.max(...reach) * Math.abs(view.scale[0]) > MAX_DEPTH * unitSquare(view).side;
}

/** Returns the columns of a flat picture of one frame, projected and ordered by depth on the host, in float64. */
async function projectedColumns(given: CircleColumns, view: View, frame: number): Promise<CircleColumns> {
  const columns = await inDrawOrder(given);
  const [x, y, z] = columns.parts as Numbers[];
  const first = axesAt(view, 0);
  const axes = axesAt(view, frame);
  const [across, upward, nearness] = (['right', 'up', 'toward'] as const).map((name) => {
    const [a, b, c] = axes[name];
    const shift = name === 'toward' ? 0 : dot(first[name], view.pivot) - dot(axes[name], view.pivot);
    return new Float64Array(x.length).map((_, i) =>
      clamp(a * x[i] + b * y[i] + c * z[i] + shift, -Number.MAX_VALUE, Number.MAX_VALUE),
    );
  });
  return {
    ...columns,
    parts: [across, upward, undefined, ...columns.parts.slice(3)],
    keys: placesIn(stableOrder(nearness)),
  };
}

/** Returns the columns as one frame of a view needs them: clipped to any slab, and projected if they are too deep. */
export async function columnsSeen(
  layer: ParticleLayer,
  all: CircleColumns,
  view: View,
  frame: number,
): Promise<CircleColumns> {
  const slab = slabOf(view, frame);
  const columns = slab ? await clipColumns(all, slab) : all;
  return isTooDeep(layer, view) ? projectedColumns(columns, view, frame) : columns;
}

/** Frames and views with the same key have the same `columnsSeen`. */
export function columnsKey(layer: ParticleLayer, view: View, frame: number): string {
  return JSON.stringify([
    framesShown(frame, layer.animation ? FLAT_LOOK : layer.look).map((shown) => dataFrameAt(layer, shown)),
    slabOf(view, frame),
    isTooDeep(layer, view) && [axesAt(view, frame), axesAt(view, 0), view.pivot],
  ]);
}

/** Returns a frame's projection of the stored centres. The pivot stays where the first frame's camera puts it. */
export function projectionAt(view: View, frame: number): Projection {
  const first = axesAt(view, 0);
  const axes = axesAt(view, frame);
  const { origin, scale } = storage(view);
  const pivot = vector((axis) => (view.pivot[axis] - origin[axis]) * scale[axis]);
  const row = (name: keyof Projection, sign: number, lift = 0) => {
    const [a, b, c] = axes[name].map((value) => Math.fround(sign * value));
    return [a, b, c, Math.fround(sign * (dot(first[name], pivot) - dot(axes[name], pivot)) + lift)] as const;
  };
  const [signX, signY] = view.scale.map(Math.sign);
  // Lifting the depths keeps them clear of the tiny numbers that some GPUs flush to zero.
  return { right: row('right', signX), up: row('up', signY), toward: row('toward', 1, 2) };
}

/** Returns the keys that keyframes have moved, in the view's frame. */
function movedIn({ tracks }: ParticleLayer, { frame = 0, lastFrame }: View): ParticleOptions {
  return valuesAt(tracks, { frame, last: lastFrame });
}

/** Returns the length that a radius of 1 in the columns stands for. */
export function radiusAt(layer: ParticleLayer, view: View): Length {
  const { radius, radiusScale = radius } = movedIn(layer, view);
  return parseLength('the radius', radiusScale) ?? radiusIn(layer, view.cell);
}

/** Returns `radiusAt` in pixels. Where the axes are stretched, a radius is in units of x. */
export function radiusInPixels(layer: ParticleLayer, view: View): number {
  const { value, isPixels } = radiusAt(layer, view);
  return value * (isPixels ? 1 : Math.abs(view.scale[0]));
}

const lastOpacities = new WeakMap<ParticleLayer, { key: string; opacity: number }>();

/**
 * Returns the opacity of all particles, or the factor on their column of opacities, or the opacity of those that crowd.
 */
export function opacityIn(layer: ParticleLayer, moved: View): number {
  if (layer.particles.roles.alpha ?? layer.style.alpha !== undefined)
    return solidOpacity(layer, movedIn(layer, moved).alpha);
  // An opacity that followed a moving view would flicker.
  const view = moved.fitted ?? moved;
  const key = JSON.stringify([view.size, view.area, view.window, view.scale]);
  const last = lastOpacities.get(layer);
  const opacity = last?.key === key ? last.opacity : findOpacity(layer, view);
  lastOpacities.set(layer, { key, opacity });
  return opacity;
}

/** Returns the opacity that `--alpha` gives, or the factor on its column, with no regard for crowding. */
export function solidOpacity(
  { style, particles: { roles }, sharedRanges }: ParticleLayer,
  alpha = style.alpha,
): number {
  if (roles.alpha) return 1 / (roles.alpha.fullScale ?? Math.max(1, sharedRanges.alpha.max));
  return parseLength('the opacity', alpha)?.value ?? 1;
}

/** Returns a particle's mean area in pixels. */
function areaIn(layer: ParticleLayer, view: View): number {
  const radii = layer.summary.sample?.columns.radius;
  const meanSquare = radii
    ? new Float64Array(radii).reduce((total, value) => total + value * value, 0) / radii.length
    : 1;
  return Math.PI * radiusInPixels(layer, view) ** 2 * meanSquare;
}

function inPixels(values: ArrayLike<number>, corner: number, scale: number): Float64Array {
  const pixels = new Float64Array(values);
  for (let i = 0; i < pixels.length; i++) pixels[i] = (pixels[i] - corner) * scale;
  return pixels;
}

function findOpacity(layer: ParticleLayer, view: View): number {
  const { style, summary, look } = layer;
  if (look.shading !== 'flat' || layer.hasDepth || !summary.sample) return look.shading === 'snow' ? 0.5 : 1;
  if (style.minAlpha !== undefined) return style.minAlpha;
  const { x, y } = summary.sample.columns;
  const { corner, side } = unitSquare(view);
  const [xs, ys] = [x, y].map((values, axis) => inPixels(values, corner[axis], view.scale[axis]));
  return crowdOpacity(xs, ys, summary.mostParticles, areaIn(layer, view), side);
}

export function placementOf(layer: ParticleLayer, view: View): Placement {
  const { origin, scale } = storage(isTooDeep(layer, view) ? { ...view, camera: undefined } : view);
  const { side } = unitSquare(view);
  const floor = parseLength('the least radius', layer.style.minRadius);
  const least = Math.max(
    layer.radius?.isAutomatic ? ONE_PIXEL_RADIUS : 0,
    (floor?.value ?? 0) * (floor?.isPixels ? 1 : Math.abs(view.scale[0])),
  );
  const times = (factor: number) => ({ origin: 0, scale: factor });
  return [
    ...[0, 1].map((axis) => ({ origin: origin[axis], scale: scale[axis] })),
    layer.particles.roles.z ? { origin: origin[2], scale: scale[2] } : times(0),
    { ...times(radiusInPixels(layer, view) / side), least: least / side },
    ...[1, 1, 1].map(times),
    layer.showsLonePoints
      ? { ...times(lonelinessScale(layer.summary, view.scale, areaIn(layer, view))), least: opacityIn(layer, view) }
      : times(opacityIn(layer, view)),
  ];
}
