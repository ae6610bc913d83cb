/** The radius and opacity that suit the data, where the user gives none. */
import { inputError } from '../../core/errors.js';
import type { Size } from '../../core/image.js';
import { quantile } from '../../core/math.js';
import { placesIn, stableOrder } from '../../core/order.js';
import { elementsOf } from '../../data/atom-identity.js';
import { isLabels, type Numbers } from '../../data/column.js';
import type { ParticleOptions } from '../../options/particles.js';
import type { ParticleLayer } from './layer.js';
import { parseLength, type RadiusRule } from './length.js';
import type { ParticleFrames, Particles } from './particles.js';
import type { RunSummary } from './summary.js';

/** The radius of a circle with the area of a pixel. */
export const ONE_PIXEL_RADIUS = 1 / Math.sqrt(Math.PI);

/** The radius of the largest bubble, as a share of the picture's shorter side. */
const LARGEST_BUBBLE = 0.04;
const NEIGHBOR_QUERIES = 200;

/** Returns a marker's radius in pixels: bold for hundreds of points, and one pixel for a million. */
export function markerRadius(count: number, side: number): number {
  return Math.max(ONE_PIXEL_RADIUS, (side / 1024) * Math.min(8, 36 / count ** 0.3));
}

/** Returns an automatic radius over the radius at which neighbours touch. */
function shareOfContact({ roles, schema: { nature, hasBeads } }: ParticleFrames): number {
  if (hasBeads) return 1.1;
  if (roles.element) return 1.2;
  return nature === 'atoms' ? 0.9 : 1;
}

/**
 * Returns the rule for the radii, or undefined if neither the options nor the data give a size. Spacing is measured in
 * the `fullest` layer from the same input.
 */
export function chooseRadius(
  frames: ParticleFrames,
  { largestBubble, fullest }: { readonly largestBubble: number; readonly fullest: RunSummary },
  style: ParticleOptions,
  hasDepth: boolean,
  isTraced: boolean,
): RadiusRule | undefined {
  const { roles } = frames;
  const { nature } = frames.schema;
  if (style.area !== undefined) {
    const largest = parseLength('the radius', style.radius ?? `${LARGEST_BUBBLE}px`);
    if (!largest?.isPixels || style.radiusScale !== undefined)
      throw inputError("with --area, --radius is the largest bubble's, in pixels such as 30px");
    return {
      value: largest.value / (largestBubble || 1),
      isPixels: true,
      isRelative: style.radius === undefined,
    };
  }
  const scale = parseLength('the radius scale', style.radiusScale);
  const isDiameter = style.radius === undefined && /^diameter/i.test(roles.radius?.name ?? '');
  if (roles.radius) return scale ?? { value: isDiameter ? 0.5 : 1, isPixels: false };
  if (scale) throw inputError('a radius scale needs a radius column');
  const given = parseLength('the radius', style.radius);
  if (given) return given;
  const isSolid = isTraced || roles.kind !== undefined || nature === 'atoms' || (hasDepth && nature === 'points');
  const dimensions = hasDepth && (nature === 'atoms' || (isTraced && !nature)) ? 3 : 2;
  const { sample, mostParticles } = fullest;
  const touching = isSolid && (style.contactRadius ?? (sample && touchingScale(sample, mostParticles, dimensions)));
  if (!touching) return isTraced || roles.kind ? { value: 1, isPixels: false } : undefined;
  return {
    value: touching * shareOfContact(frames),
    isPixels: false,
    isAutomatic: true,
    contact: touching,
    sizesOf: roles.element && relativeSizes,
  };
}

export function radiusIn({ radius, markerCount }: ParticleLayer, { width, height }: Size): RadiusRule {
  if (radius?.isRelative) return { ...radius, value: radius.value * Math.min(width, height) };
  return radius ?? { value: markerRadius(markerCount, Math.min(width, height)), isPixels: true };
}

/** Returns each element's size relative to the others, indexed by 1 + its code. */
function relativeSizes(labels: readonly string[]): number[] {
  // Enlarging the small atoms most keeps hydrogen in sight.
  return [1, ...elementsOf(labels).map((found) => 0.25 + 0.75 * (found?.radius ?? 1))];
}

/**
 * Returns the nearest row that does not coincide with row `i`, or −1, and its squared distance. `order` sorts the rows
 * by x, and has `i` at `start`.
 */
function nearestOf(i: number, start: number, order: Uint32Array, x: Numbers, y: Numbers, z: Numbers | undefined) {
  let square = Infinity;
  let nearest = -1;
  // The search goes both ways along x, until the gap in x alone rules out a nearer row.
  for (let step = -1; step <= 1; step += 2) {
    for (let place = start + step; place >= 0 && place < order.length; place += step) {
      const j = order[place];
      const dx = x[i] - x[j], dy = y[i] - y[j], dz = z ? z[i] - z[j] : 0; // prettier-ignore
      if (dx * dx > square) break;
      const candidate = dx * dx + dy * dy + dz * dz;
      if (!(candidate > 0 && (candidate < square || (candidate === square && j < nearest)))) continue;
      square = candidate;
      nearest = j;
    }
  }
  return { nearest, square };
}

/** Returns the factor on `relativeSizes`, in data units, at which a typical particle touches its nearest neighbour. */
function touchingScale(
  { columns: { x, y, z, element }, count }: Particles,
  total: number,
  dimensions: number,
): number | undefined {
  const [sizes, codes] = element && isLabels(element) ? [relativeSizes(element.labels), element.codes] : [];
  const sizeOf = (row: number) => (sizes && codes ? sizes[codes[row] + 1] : 1);
  const scales: number[] = [];
  const order = stableOrder(x);
  const places = placesIn(order);
  for (let query = 0; query < Math.min(count, NEIGHBOR_QUERIES); query++) {
    const i = Math.floor(query * Math.max(1, count / NEIGHBOR_QUERIES));
    const { nearest, square } = nearestOf(i, places[i], order, x, y, z);
    if (nearest >= 0) scales.push(Math.sqrt(square) / (sizeOf(i) + sizeOf(nearest)));
  }
  if (scales.length === 0) return undefined;
  // A sample is sparser than the whole, and spaced at random, whereas atoms in a liquid or a crystal keep their
  // distance.
  return quantile(scales, 0.5) * (count < total ? 1.6 * (count / total) ** (1 / dimensions) : 1);
}
