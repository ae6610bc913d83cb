/** The definition of where an aggregate's rows fall, and of each row's share of a pixel. Shares are pinned float32. */
import { reciprocal } from '../../core/float32.js';
import { clamp, type Span } from '../../core/math.js';
import { allocate, overRows, task } from '../../core/parallel.js';
import type { Numbers } from '../../data/column.js';
import { LEAST_DEPTH, type BinnedAxis, type Binning } from '../../scene/aggregates/binning.js';
import type { AggregateLayer } from '../../scene/aggregates/layer.js';
import {
  SPLINE_RADII,
  SPLINE_SAMPLES,
  SPLINE_STEPS,
  splineIntegral,
  splineTable,
} from '../../scene/aggregates/spline.js';
import { affine } from '../../scene/camera.js';
import type { CircleColumns } from '../../scene/particles/columns.js';
import { placedValue } from '../../scene/particles/placement.js';

type Parts = CircleColumns['parts'];

const f = Math.fround;

/** The places of an aggregate's columns among a circle's parts. */
const RADIUS = 3;
export const VALUE = 4;
const WEIGHT = 5;

function placedPart(parts: Parts, { placement }: Binning, part: number, row: number): number {
  const column = parts[part];
  return column
    ? placedValue(column[row], placement[part].origin, placement[part].scale)
    : placedValue(1, 0, placement[part].scale);
}

const point = new Float32Array(3);
/**
 * What `project` gives: x and y in pixels from the bottom left, and the magnification by perspective, which is 0 behind
 * the eye.
 */
const seen = new Float32Array(3);

function project(parts: Parts, binning: Binning, row: number): void {
  for (let axis = 0; axis < 3; axis++) point[axis] = placedPart(parts, binning, axis, row);
  const depth = affine(binning.depth, point, 0);
  if (depth < LEAST_DEPTH) seen[2] = 0;
  else seen[2] = depth === 1 ? 1 : reciprocal(depth);
  seen[0] = f(affine(binning.right, point, 0) * seen[2]) + binning.width / 2;
  seen[1] = f(affine(binning.up, point, 0) * seen[2]) + binning.height / 2;
}

const pixelAt = (place: number, side: number) => (place === side ? side - 1 : Math.floor(place));

function binOf({ edges, isFlipped }: BinnedAxis, value: number): number {
  const last = edges.length - 2;
  if (!(value >= edges[0] && value < edges[last + 1])) return -1;
  let bin = clamp(Math.floor(((value - edges[0]) / (edges[last + 1] - edges[0])) * (last + 1)) || 0, 0, last);
  while (value < edges[bin]) bin--;
  while (value >= edges[bin + 1]) bin++;
  return isFlipped ? last - bin : bin;
}

/** Finds each row's pixel, counted along the rows from the top left, or −1. */
export const locateSpan = task(
  import.meta.url,
  'locateSpan',
  ({ first, end }: Span, parts: Parts, binning: Binning, pixels: Int32Array) => {
    const { axes, width, height } = binning;
    const values = parts[VALUE];
    const [across, down] = axes?.map(({ column }) => parts[column] as Numbers) ?? [];
    for (let row = first; row < end; row++) {
      let [x, y] = [-1, -1];
      if (axes) {
        x = binOf(axes[0], across[row]);
        y = binOf(axes[1], down[row]);
      } else {
        project(parts, binning, row);
        if (seen[2] > 0) [x, y] = [pixelAt(seen[0], width), height - 1 - pixelAt(seen[1], height)];
      }
      pixels[row] =
        x >= 0 && x < width && y >= 0 && y < height && (!values || Number.isFinite(values[row])) ? y * width + x : -1;
    }
  },
);

/**
 * The places of a splat's values: its centre from the bottom left, the reciprocals of its radii, the factor that makes
 * its pixels add up to its weight's mantissa, and its weight's power of two. A row that adds nothing has a factor of 0.
 */
export const SplatValue = { X: 0, Y: 1, INVERSE_WIDTH: 2, INVERSE_HEIGHT: 3, FACTOR: 4, POWER: 5 } as const;
export const SPLAT_VALUES = 6;

/** The kernel's height at a pixel's centre. */
function splineAt(table: Float32Array, splats: Float64Array, at: number, x: number, y: number): number {
  const across = f(f(x - splats[at + SplatValue.X]) * splats[at + SplatValue.INVERSE_WIDTH]);
  const upward = f(f(y - splats[at + SplatValue.Y]) * splats[at + SplatValue.INVERSE_HEIGHT]);
  const place = SPLINE_STEPS * f(1 - f(f(across * across) + f(upward * upward)));
  const step = Math.min(Math.floor(place), SPLINE_STEPS - 1);
  return place > 0 ? f(table[step] + f((place - step) * f(table[step + 1] - table[step]))) : 0;
}

/** The part of a row's weight that goes to the pixel with this centre. */
export function shareAt(table: Float32Array, splats: Float64Array, at: number, x: number, y: number): number {
  return f(splineAt(table, splats, at, x, y) * splats[at + SplatValue.FACTOR]) * splats[at + SplatValue.POWER];
}

/** The sum of a kernel's heights over all pixels, in the picture or not. A large one is sampled, or integrated. */
function totalOf(table: Float32Array, splats: Float64Array, at: number, wide: number, tall: number): number {
  if (Math.min(wide, tall) >= SPLINE_SAMPLES) return f(f(wide * tall) * f(splineIntegral()));
  const x = splats[at + SplatValue.X];
  const y = splats[at + SplatValue.Y];
  const stepX = Math.max(1, Math.floor(wide / SPLINE_SAMPLES));
  const stepY = Math.max(1, Math.floor(tall / SPLINE_SAMPLES));
  let total = 0;
  for (let v = Math.ceil(f(f(y - tall) - 0.5)) + 0.5; v < f(y + tall); v += stepY) {
    let line = 0;
    for (let u = Math.ceil(f(f(x - wide) - 0.5)) + 0.5; u < f(x + wide); u += stepX)
      line = f(line + splineAt(table, splats, at, u, v));
    total = f(total + line);
  }
  return f(total * (stepX * stepY));
}

export const splatSpan = task(
  import.meta.url,
  'splatSpan',
  ({ first, end }: Span, parts: Parts, binning: Binning, splats: Float64Array) => {
    const { width, height, stretch } = binning;
    const table = splineTable();
    const [least, most] = SPLINE_RADII;
    for (let row = first, at = SPLAT_VALUES * first; row < end; row++, at += SPLAT_VALUES) {
      project(parts, binning, row);
      const x = seen[0];
      const y = seen[1];
      const radius = Math.min(f(placedPart(parts, binning, RADIUS, row) * seen[2]), most);
      const wide = Math.max(radius, least);
      const tall = clamp(f(radius * stretch), least, most);
      const weight = parts[WEIGHT]?.[row] ?? 1;
      const isOutside = seen[2] === 0 || x < -wide || y < -tall || x > f(width + wide) || y > f(height + tall);
      if (isOutside || weight === 0 || !Number.isFinite(parts[VALUE]?.[row] ?? 0)) continue;
      splats.set([x, y, reciprocal(wide), reciprocal(tall)], at);
      let total = totalOf(table, splats, at, wide, tall);
      // A kernel that reaches no pixel's centre goes whole to the pixel that it is in.
      if (total === 0) {
        splats.set([pixelAt(x, width) + 0.5, pixelAt(y, height) + 0.5, 2, 2], at);
        total = table[SPLINE_STEPS];
      }
      const power = weight === 1 ? 1 : 2 ** Math.min(1023, Math.floor(Math.log2(weight)));
      splats[at + SplatValue.FACTOR] = f(f(weight / power) * reciprocal(total));
      splats[at + SplatValue.POWER] = power;
    }
  },
);

/** Returns each row's pixel, or its splat if the layer is smoothed. */
export async function locateRows(
  { smoothing }: AggregateLayer,
  { count, parts }: CircleColumns,
  binning: Binning,
): Promise<Int32Array | Float64Array> {
  const places = smoothing ? allocate(Float64Array, SPLAT_VALUES * count, true) : allocate(Int32Array, count, true);
  await (places instanceof Int32Array
    ? overRows(locateSpan, count, parts, binning, places)
    : overRows(splatSpan, count, parts, binning, places));
  return places;
}
