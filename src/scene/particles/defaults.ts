/** The radius and opacity that suit the data, where the user gives none. */
import { inputError } from '../../core/errors.js';
import type { Size } from '../../core/image.js';
import { clamp, quantile } from '../../core/math.js';
import { isLabels, type Column } from '../../data/column.js';
import { elementsOf } from '../../data/elements.js';
import type { ParticleOptions } from '../../options/particles.js';
import type { ParticleLayer } from './layer.js';
import { parseLength, type RadiusRule } from './length.js';
import type { ParticleFrames, Particles } from './particles.js';
import type { RunSummary } from './summary.js';

/** The radius of a circle with the area of a pixel. */
export const ONE_PIXEL_RADIUS = 1 / Math.sqrt(Math.PI);

const NEIGHBOR_QUERIES = 200;
const CELLS_ACROSS = 48;

/** In pixels: bold for hundreds of points, and one pixel for a million. */
export function markerRadius(count: number, side: number): number {
  return Math.max(ONE_PIXEL_RADIUS, (side / 1024) * Math.min(8, 36 / count ** 0.3));
}

/** Undefined where the data suggests no size of its own. */
export function chooseRadius(
  { roles, schema: { nature } }: ParticleFrames,
  summary: RunSummary,
  style: ParticleOptions,
  hasDepth: boolean,
): RadiusRule | undefined {
  const scale = parseLength('the radius scale', style.radiusScale);
  const isDiameter = style.radius === undefined && /^diameter/i.test(roles.radius?.name ?? '');
  if (roles.radius) return scale ?? { value: isDiameter ? 0.5 : 1, isPixels: false };
  if (scale) throw inputError('a radius scale needs a radius column');
  const given = parseLength('the radius', style.radius);
  if (given) return given;
  const isSolid = nature === 'atoms' || (hasDepth && nature === 'points');
  const touching =
    isSolid &&
    summary.sample &&
    touchingScale(summary.sample, summary.mostParticles, hasDepth && nature === 'atoms' ? 3 : 2);
  if (!touching) return undefined;
  return { value: touching * (roles.element ? 1.2 : nature === 'atoms' ? 0.9 : 1), isPixels: false, isAutomatic: true };
}

export function radiusIn({ radius, summary }: ParticleLayer, { width, height }: Size): RadiusRule {
  return radius ?? { value: markerRadius(summary.mostParticles, Math.min(width, height)), isPixels: true };
}

/** Each particle's size relative to the others: by element where there are elements. */
export function relativeSizes(element: Column | undefined): (row: number) => number {
  if (!element || !isLabels(element)) return () => 1;
  // Enlarging the small atoms most keeps hydrogen in sight.
  const sizes = [1, ...elementsOf(element.labels).map((found) => 0.25 + 0.75 * (found?.radius ?? 1))];
  return (row) => sizes[element.codes[row] + 1];
}

/** The factor on `relativeSizes`, in data units, at which a typical particle touches its nearest neighbour. */
function touchingScale(
  { columns: { x, y, z, element }, count }: Particles,
  total: number,
  dimensions: number,
): number | undefined {
  const sizeOf = relativeSizes(element);
  const scales: number[] = [];
  for (let query = 0; query < Math.min(count, NEIGHBOR_QUERIES); query++) {
    const i = Math.floor(query * Math.max(1, count / NEIGHBOR_QUERIES));
    let [least, nearest] = [Infinity, -1];
    for (let j = 0; j < count; j++) {
      const distance2 = (x[i] - x[j]) ** 2 + (y[i] - y[j]) ** 2 + (z ? (z[i] - z[j]) ** 2 : 0);
      if (distance2 < least && distance2 > 0) [least, nearest] = [distance2, j];
    }
    if (nearest >= 0) scales.push(Math.sqrt(least) / (sizeOf(i) + sizeOf(nearest)));
  }
  if (scales.length === 0) return undefined;
  // A sample's neighbours are farther apart, and at random, where a liquid's or a crystal's keep their distance.
  return quantile(scales, 0.5) * (count < total ? 1.6 * (count / total) ** (1 / dimensions) : 1);
}

/**
 * An opacity at which the crowded parts of a plot just saturate, though the fewer the points, the more each lone one
 * must show. `xs` and `ys` are a sample's places in pixels, and `area` is a particle's.
 */
export function crowdOpacity(xs: Float64Array, ys: Float64Array, total: number, area: number, side: number): number {
  const cell = side / CELLS_ACROSS;
  const counts = new Float64Array(CELLS_ACROSS ** 2);
  const cells = Array.from(xs, (x, i) =>
    Math.min(x, ys[i]) >= 0 && Math.max(x, ys[i]) < side
      ? Math.floor(ys[i] / cell) * CELLS_ACROSS + Math.floor(x / cell)
      : -1,
  );
  const inView = cells.filter((index) => index >= 0);
  if (inView.length === 0) return 1;
  for (const index of inView) counts[index]++;
  const layers =
    ((quantile(
      inView.map((index) => counts[index]),
      0.6,
    ) -
      1) *
      area *
      total) /
    xs.length /
    cell ** 2;
  return Number(clamp(2 / layers, clamp(100 / Math.sqrt(total), 0.02, 0.6), 1).toPrecision(2));
}
