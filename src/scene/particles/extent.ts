/** What a picture of particles should show. It is fitted to the whole run, so that nothing flickers. */

import { isDeepStrictEqual } from 'node:util';
import { inputError } from '../../core/errors.js';
import type { Size } from '../../core/image.js';
import type { Range } from '../../core/range.js';
import { vector } from '../../core/vector.js';
import type { ViewOptions } from '../../options/view.js';
import { chooseCamera, orbitReach, type Camera } from '../camera.js';
import { seenBy, windowAround, type Extent, type Window } from '../view.js';
import { radiusIn } from './defaults.js';
import type { ParticleLayer } from './layer.js';
import { areAxes } from './roles.js';
import { RunSummary } from './summary.js';

/** Axes of one space are drawn to one scale, unless that would leave a sliver this much longer than it is wide. */
export const MAX_SLENDERNESS = 12;
const AXES = ['x', 'y', 'z'] as const;
const PADDING = 0.035;
/** A spread of under 64 steps of float64 cannot be told from none. */
const NOISE = 2 ** -46;

/** A window that is given with no camera is one of x and y. */
export function particleCamera(options: ViewOptions, isOrbiting: boolean): Camera {
  return chooseCamera({ ...options, camera: options.camera ?? (options.view && !isOrbiting ? 'xy' : undefined) });
}

function dataWindow(
  { summary: { ranges }, particles: { mappings } }: ParticleLayer,
  camera: Camera | undefined,
  seen: readonly Range[] | undefined,
  margin: number,
): Window {
  const box = [ranges.x, ranges.y, ranges.z];
  const middles =
    seen?.map(({ middle }) => middle) ??
    seenBy(
      camera,
      vector((axis) => box[axis].middle),
    );
  const halves =
    seen || !camera
      ? (seen ?? box.slice(0, 2)).map(({ half }, axis) => half + (typeof mappings[AXES[axis]] === 'object' ? 0.4 : 0))
      : orbitReach(camera)(vector((axis) => box[axis].half));
  // A single point, or a level line, still needs some room around it. So does one that differs only by rounding.
  const real = halves.map((half, axis) => (half + margin > NOISE * Math.abs(middles[axis]) ? half + margin : 0));
  return windowAround(
    middles,
    real.map((half, axis) => half || Math.max(...real, 1e-6 * Math.abs(middles[axis])) || 1),
  );
}

/** `seen` is the run's range along the camera's right and up. */
export function particleExtent(
  layer: ParticleLayer,
  size: Size,
  options: ViewOptions,
  orbit: number | undefined,
  seen = layer.summary.seen,
): Extent {
  const {
    summary: { ranges },
    particles: { roles, schema },
    hasDepth,
  } = layer;
  if (options.camera && !hasDepth)
    throw inputError('a camera or an orbit needs 3-D data, with a z column and without snow shading');
  if (hasDepth && options.aspect === 'stretch')
    throw inputError('3-D data cannot be stretched; --z none draws it flat');
  const camera = hasDepth ? particleCamera(options, orbit !== undefined) : undefined;
  const radius = radiusIn(layer, size);
  const largest =
    radius.margin ??
    radius.value * (roles.radius ? Math.max(0, ranges.radius.max) : (radius.largest ?? (radius.isAutomatic ? 1.2 : 1)));
  const given =
    options.view ?? (layer.look.shading === 'snow' && schema.nature === 'flakes' ? ([0, 0, 1, 1] as const) : undefined);
  const window = given ?? dataWindow(layer, camera, camera && !orbit ? seen : undefined, radius.isPixels ? 0 : largest);
  const slenderness = Math.abs((window[2] / 2 - window[0] / 2) / (window[3] / 2 - window[1] / 2));
  const { x: across, y: upward } = layer.particles.mappings;
  const isOneSpace =
    upward === 'mercator'
      ? !across
      : across === upward &&
        areAxes(roles.x.name, roles.y.name) &&
        Math.max(slenderness, 1 / slenderness) < MAX_SLENDERNESS;
  return {
    window,
    isEqual: options.aspect ? options.aspect === 'equal' : hasDepth || !radius.isPixels || isOneSpace,
    padding: given || radius.isCut ? 0 : PADDING * Math.min(size.width, size.height) + (radius.isPixels ? largest : 0),
    camera,
    // A far row that the view leaves out must not move the point that the camera turns about.
    pivot: vector((axis) =>
      given && !camera && axis < 2
        ? given[axis] / 2 + given[axis + 2] / 2
        : ((given && layer.summary.bulkOf(AXES[axis])) ?? ranges[AXES[axis]]).middle,
    ),
  };
}

/** Like `particleExtent`, for any camera. A new one takes a pass over the frames, which are in memory if they fit. */
export async function measureExtent(
  layer: ParticleLayer,
  size: Size,
  options: ViewOptions,
  orbit?: number,
  signal?: AbortSignal,
): Promise<Extent> {
  const camera = particleCamera(options, orbit !== undefined);
  if (!layer.hasDepth || orbit || options.view || isDeepStrictEqual(camera, layer.summary.camera))
    return particleExtent(layer, size, options, orbit);
  const { seen } = await new RunSummary(camera, false).addRun(layer.particles, signal);
  return particleExtent(layer, size, options, orbit, seen);
}
