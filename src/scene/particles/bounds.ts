/** The bounds of a layer of particles, over its whole run. */
import { isDeepStrictEqual } from 'node:util';
import type { Size } from '../../core/image.js';
import { clamp, quantile } from '../../core/math.js';
import { areDegrees } from '../../data/column-names.js';
import type { Camera } from '../camera.js';
import type { Bounds } from '../fit.js';
import { radiusIn } from './defaults.js';
import type { ParticleLayer } from './layer.js';
import { areAxes } from './roles.js';
import { RunSummary } from './summary.js';

const AXES = ['x', 'y', 'z'] as const;
/** The room beside the first and the last category along an axis, in steps between categories. */
const CATEGORY_ROOM = 0.4;
/** Nearer the poles, a degree of longitude is too short for a map to keep its shape. */
const MOST_LATITUDE = 80;

export function isMap({
  particles: { roles, schema, mappings },
  summary: { ranges },
  hasDepth,
}: ParticleLayer): boolean {
  const isNamed =
    areDegrees(roles.x.name, roles.y.name) || (schema.isGeographic === true && roles.x.name === schema.defaults?.x);
  const areLatitudes = mappings.y === 'mercator' || Math.max(ranges.y.max, -ranges.y.min) <= 90;
  return !hasDepth && isNamed && areLatitudes && Math.max(ranges.x.max, -ranges.x.min) <= 360;
}

function aspectOf(layer: ParticleLayer): Pick<Bounds, 'aspect' | 'mayStretch'> {
  const { roles, mappings } = layer.particles;
  if (mappings.y === 'mercator') return { aspect: mappings.x ? undefined : 1 };
  if (!mappings.x && !mappings.y && isMap(layer)) {
    const { view } = layer.style;
    const latitude = clamp(
      view ? (view[1] + view[3]) / 2 : layer.summary.ranges.y.middle,
      -MOST_LATITUDE,
      MOST_LATITUDE,
    );
    return { aspect: 1 / Math.cos((latitude * Math.PI) / 180) };
  }
  if (layer.radius?.isPixels === false) return { aspect: 1 };
  return mappings.x === mappings.y && areAxes(roles.x.name, roles.y.name) ? { aspect: 1, mayStretch: true } : {};
}

/** Returns the radius of a typical particle in data units, or 0 where it is in pixels. */
export function typicalRadius({ radius: rule, summary }: ParticleLayer): number {
  const radii = summary.sample?.columns.radius;
  return !rule || rule.isPixels ? 0 : rule.value * (radii?.length ? quantile(radii.subarray(0, 1024), 0.5) : 1);
}

export function bulkBox({ summary }: Pick<ParticleLayer, 'summary'>): Bounds['box'] {
  return AXES.map((axis) => summary.bulkOf(axis) ?? summary.ranges[axis]);
}

/**
 * Returns a layer's bounds. A camera other than the one that the run was measured for takes another pass over the
 * frames, which are in memory if they fit.
 */
export async function particleBounds(layer: ParticleLayer, camera?: Camera, signal?: AbortSignal): Promise<Bounds> {
  const { summary, particles, hasDepth, look } = layer;
  const { roles, mappings, schema } = particles;
  const isMeasured = !camera || !hasDepth || isDeepStrictEqual(camera, summary.camera);
  const { seen } = isMeasured ? summary : await new RunSummary(camera, false).addRun(particles, signal);
  const { x = new Float64Array(0), y = x, z = x } = summary.sample?.columns ?? {};

  function margin(cell: Size) {
    const radius = radiusIn(layer, cell);
    const factor = roles.radius
      ? Math.max(0, summary.ranges.radius.max)
      : (radius.largest ?? (radius.isAutomatic ? 1.2 : 1));
    const largest = radius.margin ?? radius.value * factor;
    const lengths = (['x', 'y'] as const).map(
      (axis) => (radius.isPixels ? 0 : largest) + (typeof mappings[axis] === 'object' ? CATEGORY_ROOM : 0),
    );
    return { lengths, pixels: radius.isPixels ? largest : 0 };
  }

  return {
    box: AXES.map((axis) => summary.ranges[axis]),
    bulk: () => bulkBox(layer),
    seen: camera && hasDepth ? seen : undefined,
    sample: { axes: [x, y, z], radius: 1.5 * typicalRadius(layer) },
    margin,
    window: look.shading === 'snow' && schema.nature === 'flakes' ? () => [0, 0, 1, 1] : undefined,
    isCut: layer.radius?.isCut,
    // Spatial transcriptomics gives its spots in the pixels of an image.
    isFlipped: schema.format === 'AnnData' && /^spatial/i.test(roles.y.name),
    ...aspectOf(layer),
  };
}
