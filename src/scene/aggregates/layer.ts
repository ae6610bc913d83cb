/** A value for each pixel, from the rows that fall in it or are spread over it. */
import type { Color } from '../../core/color.js';
import { inputError } from '../../core/errors.js';
import { quantile, type Span } from '../../core/math.js';
import { overRows, task } from '../../core/parallel.js';
import { rangeOf } from '../../core/range.js';
import type { Numbers } from '../../data/column.js';
import { MAX_SLENDERNESS } from '../fit.js';
import type { Paths } from '../lines/paths.js';
import { colormap, GREY } from '../palettes.js';
import { clipColumns } from '../particles/clip.js';
import { colorsOf } from '../particles/colors.js';
import type { CircleColumns } from '../particles/columns.js';
import { dataFrameAt, type ParticleLayer } from '../particles/layer.js';
import { parseLength, type RadiusRule } from '../particles/length.js';
import type { ParticleFrames, Particles } from '../particles/particles.js';
import { DENSITY } from '../particles/roles.js';
import type { RunSummary } from '../particles/summary.js';
import { withPeriodicCopies, type RowChoice } from './periodic.js';
import type { AggregateRequest, Aggregation } from './request.js';

/** An automatic radius holds this many neighbours. */
const NEIGHBORS = 32;
/** The number of colours taken from a colour map. They are few enough to blend smoothly, whatever steps the map has. */
const RAMP_STOPS = 256;
/** The opacity of the emptiest pixel of a mix. */
const FAINTEST_MIX = 0.45;

export interface Smoothing {
  /**
   * The length that a radius of 1 stands for along x and y, in data units or pixels. With no radius column, it is the
   * radius.
   */
  readonly units: readonly [number, number];
  readonly isPixels: boolean;
}

export interface AggregateLayer {
  /** Aggregates of one group share a colour scale. */
  readonly group: string;
  readonly source: ParticleLayer;
  readonly reduction: Aggregation;
  readonly smoothing?: Smoothing;
  /** Gives a frame's lines. It is set only where lines are counted instead of points. */
  readonly pathsAt?: (frame: number) => Promise<Paths>;
  readonly title: string;
  /** The layer's colours follow the amount in a unit of area, and not that in a pixel. */
  readonly isDensity: boolean;
  readonly colormap: string;
  /** The colours from the low end of the scale to the high end. A mix uses only their opacities. */
  readonly ramp: readonly Color[];
  /** The colour of a pixel with no value, over the background. */
  readonly empty: Color;
}

export const fillSupports = task(
  import.meta.url,
  'fillSupports',
  ({ first, end }: Span, values: Numbers, isFlat: boolean) => {
    for (let i = first; i < end; i++)
      values[i] =
        (isFlat ? Math.sqrt(NEIGHBORS / Math.PI / values[i]) : Math.cbrt((0.75 * NEIGHBORS) / Math.PI / values[i])) ||
        0;
  },
);

/** Turns densities into automatic radii. */
export async function supportsOf(densities: Numbers, { columns: { z } }: Particles): Promise<Numbers> {
  await overRows(fillSupports, densities.length, densities, !z || (await rangeOf(z)).extent === 0);
  return densities;
}

/** Returns whether the data is flat, and so long and thin that it would be stretched to fill a picture. */
export async function isSlender({ columns: { x, y, z } }: Particles): Promise<boolean> {
  const [across, up] = await Promise.all([rangeOf(x), rangeOf(y)]);
  return !z && Math.max(across.half / up.half, up.half / across.half) >= MAX_SLENDERNESS;
}

function smoothingOf(
  { smoothing }: AggregateRequest,
  { roles, isOneSpace }: ParticleFrames,
  summary: RunSummary,
): Smoothing | undefined {
  if (smoothing === undefined) return undefined;
  const { value = 1, isPixels = false } = parseLength('the smoothing', smoothing) ?? {};
  // As for densities, axes that are not of one space are each measured in their own extent.
  const unitOf = (axis: 'x' | 'y') =>
    roles.radius === DENSITY && !isOneSpace ? (summary.bulkOf(axis) ?? summary.ranges[axis]).extent || 1 : value;
  return { units: [unitOf('x'), unitOf('y')], isPixels };
}

/** Returns the kernels' size, for fitting a view. Measured radii get room for the typical one, since a few are huge. */
export function aggregateRadius(request: AggregateRequest, particles: ParticleFrames, summary: RunSummary): RadiusRule {
  const {
    roles,
    schema: { defaults },
  } = particles;
  const { units: [unit, unitY] = [0, 0], isPixels = true } = smoothingOf(request, particles, summary) ?? {};
  const { x, y, radius } = summary.ranges;
  const isCut = roles.radius === DENSITY || (defaults?.smoothing !== undefined && roles.radius !== undefined);
  const typical = unit === unitY && summary.sample?.columns.radius ? quantile(summary.sample.columns.radius, 0.5) : 0;
  const largest = isCut ? typical : unit * (roles.radius ? Math.max(0, radius.max) : 1);
  return {
    value: unit,
    isCut,
    isPixels: isPixels || unit !== unitY,
    margin: isPixels || isCut ? largest : Math.min(largest, Math.max(x.half, y.half) / 2 || Infinity),
  };
}

/** Aggregates with the same result share a colour scale. */
export function groupOf(request: AggregateRequest, style: ParticleLayer['style']): string {
  return JSON.stringify([request, style.colormap, style.colorScale, style.colorRange, style.colorTitle]);
}

export async function aggregateLayer(
  source: ParticleLayer,
  request: AggregateRequest,
  isAlone: boolean,
): Promise<AggregateLayer> {
  const {
    style,
    summary,
    particles: { roles },
  } = source;
  const { reduction } = request;
  if (reduction !== 'by' && (style.colorScale === 'category' || style.palette !== undefined || summary.hasTextColors))
    throw inputError('categories and their palette are for --aggregate by:COLUMN');
  const smoothing = smoothingOf(request, source.particles, summary);
  const isField =
    smoothing !== undefined && (reduction === 'count' || (reduction === 'sum' && source.sharedRanges.color.min >= 0));
  const isDensity = isField && source.particles.schema.defaults?.smoothing !== undefined;
  const mapName = style.colormap ?? (isField ? 'inferno' : 'viridis');
  const ramp =
    reduction === 'by'
      ? [[0, 0, 0, smoothing ? 0 : FAINTEST_MIX] as const, [0, 0, 0, 1] as const]
      : await colormap(mapName, RAMP_STOPS);
  const name = roles.color?.name ?? '';
  return {
    group: groupOf(request, style),
    source,
    reduction,
    smoothing,
    isDensity,
    colormap: mapName,
    title: {
      count: isDensity ? 'count per unit area' : 'count',
      sum: isDensity ? `${name} per unit area` : `sum of ${name}`,
      mean: `mean ${name}`,
      min: `least ${name}`,
      max: `greatest ${name}`,
      by: name,
    }[reduction],
    ramp,
    // A smooth field falls to nothing, which is the low end of its scale, unless that would hide other layers.
    empty: isField && isAlone && style.background === undefined ? ramp[0] : [0, 0, 0, 0],
  };
}

/** Yields the rows of one frame, a part at a time. */
export async function* partsAt(
  { source }: AggregateLayer,
  frame: number,
  signal?: AbortSignal,
): AsyncGenerator<Particles> {
  const { particles } = source;
  if (!particles.trajectory.isInParts) yield await particles.require(dataFrameAt(source, frame));
  else for await (const part of particles.each(() => Promise.resolve(), signal)) yield part.particles;
}

export function describeAggregate({
  title,
  smoothing,
  reduction,
  source: {
    style,
    coloring,
    particles: { roles },
  },
}: AggregateLayer): Record<string, string> {
  const radius =
    roles.radius === DENSITY ? `to about ${NEIGHBORS} neighbours` : (roles.radius?.name ?? String(style.smoothing));
  return {
    aggregate: reduction === 'by' ? `a mix of ${coloring.description}` : `${title}, in each pixel`,
    ...(smoothing && { smoothing: radius + (roles.weight ? `, weighted by ${roles.weight.name}` : '') }),
  };
}

/**
 * Returns the columns to aggregate: x, y, z, the radius, the value and the weight. A mix's colours are from 0 to 255.
 */
export async function aggregateColumns(
  { reduction, source, smoothing }: AggregateLayer,
  particles: Particles,
  { slab, wrapped }: RowChoice,
): Promise<CircleColumns> {
  const {
    count,
    columns: { x, y, z, radius, color, weight },
  } = particles;
  const { palette, picks } =
    reduction === 'by' ? await colorsOf(source.coloring, particles) : { palette: [GREY], picks: undefined };
  const values =
    reduction === 'count' || reduction === 'by' ? undefined : ((color ?? new Float32Array(count).fill(NaN)) as Numbers);
  const columns: CircleColumns = {
    count,
    parts: [x, y, source.hasDepth ? z : undefined, radius, values, weight, undefined, undefined],
    palette: palette.map(([red, green, blue]) => [
      Math.round(255 * red),
      Math.round(255 * green),
      Math.round(255 * blue),
      255,
    ]),
    picks,
  };
  const kept = slab ? await clipColumns(columns, slab) : columns;
  const { cell } = particles;
  return wrapped && cell && smoothing ? withPeriodicCopies(kept, cell, wrapped, smoothing.units[0]) : kept;
}

/** Returns the least magnitudes of the non-zero values and weights. Each is infinite where there is none. */
export function leastSizes({ source }: AggregateLayer): { value: number; weight: number } {
  const { positiveColor, negativeColor, positiveWeight } = source.summary.ranges;
  return { value: Math.min(positiveColor.min, -negativeColor.max), weight: positiveWeight.min };
}

/** Float32 sums keep their accuracy where the terms span no more than this. */
const MOST_FLOAT_SPAN = 1e20;

/**
 * Returns whether sums must be exact. Float sums are several times as quick, but suit only smoothed terms that can
 * neither cancel nor lie far apart.
 */
export function hasExactSums(layer: AggregateLayer): boolean {
  const { reduction, smoothing, source } = layer;
  if (!smoothing) return true;
  const { color, weight } = source.summary.ranges;
  const least = leastSizes(layer);
  const hasValues = reduction === 'sum' || reduction === 'mean';
  const valueSpan = hasValues ? Math.max(1, Math.max(color.max, -color.min) / least.value) : 1;
  const weightSpan = weight.isEmpty ? 1 : Math.max(1, weight.max / least.weight);
  return (hasValues && color.min < 0 && color.max > 0) || valueSpan * weightSpan > MOST_FLOAT_SPAN;
}
