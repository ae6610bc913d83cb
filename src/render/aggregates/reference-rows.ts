/** Where an aggregate's rows fall, and what share of each a pixel gets, on the CPU. */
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
const single = new Float32Array(1);
const singleBits = new Uint32Array(single.buffer);

/** As `exact_reciprocal` in the kernels, since it decides which pixels a row reaches. */
function reciprocal(value: number): number {
  single[0] = value;
  singleBits[0] = 0x7ef311c7 - singleBits[0];
  let estimate = single[0];
  for (let turn = 0; turn < 3; turn++) estimate = f(estimate * f(2 - f(value * estimate)));
  return estimate;
}

function placedPart(parts: Parts, { placement }: Binning, part: number, row: number): number {
  const column = parts[part];
  return column
    ? placedValue(column[row], placement[part].origin, placement[part].scale)
    : placedValue(1, 0, placement[part].scale);
}

const point = new Float32Array(3);
/** Pixels from the bottom left, and how much perspective magnifies, which is 0 behind the eye. */
const seen = new Float32Array(3);

function project(parts: Parts, binning: Binning, row: number): void {
  for (let axis = 0; axis < 3; axis++) point[axis] = placedPart(parts, binning, axis, row);
  const depth = affine(binning.depth, point, 0);
  seen[2] = depth < LEAST_DEPTH ? 0 : depth === 1 ? 1 : reciprocal(depth);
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

/** Each row's pixel, counted along the rows from the top left, or −1. */
export const locateSpan = task(
  import.meta.url,
  'locateSpan',
  ({ first, end }: Span, parts: Parts, binning: Binning, pixels: Int32Array) => {
    const [{ axes, width, height }, values] = [binning, parts[4]];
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

/** A splat is its centre from the bottom left, its radii's reciprocals, and the factor that makes its pixels add up to 1, or 0. */
export const SPLAT_VALUES = 5;

/** The kernel's height at a pixel's centre. */
export function splineAt(table: Float32Array, splats: Float64Array, at: number, x: number, y: number): number {
  const across = f(f(x - splats[at]) * splats[at + 2]);
  const upward = f(f(y - splats[at + 1]) * splats[at + 3]);
  const place = SPLINE_STEPS * f(1 - f(f(across * across) + f(upward * upward)));
  const step = Math.min(Math.floor(place), SPLINE_STEPS - 1);
  return place > 0 ? table[step] + (place - step) * (table[step + 1] - table[step]) : 0;
}

export const splatSpan = task(
  import.meta.url,
  'splatSpan',
  ({ first, end }: Span, parts: Parts, binning: Binning, splats: Float64Array) => {
    const [{ width, height, stretch }, values, table, [least, most]] = [binning, parts[4], splineTable(), SPLINE_RADII];
    const integral = splineIntegral();
    for (let row = first, at = SPLAT_VALUES * first; row < end; row++, at += SPLAT_VALUES) {
      project(parts, binning, row);
      const radius = Math.min(f(placedPart(parts, binning, 3, row) * seen[2]), most);
      const [x, y, wide, tall] = [seen[0], seen[1], Math.max(radius, least), clamp(f(radius * stretch), least, most)];
      if (
        seen[2] === 0 ||
        (values && !Number.isFinite(values[row])) ||
        x < -wide ||
        y < -tall ||
        x > width + wide ||
        y > height + tall
      )
        continue;
      splats.set([x, y, reciprocal(wide), reciprocal(tall)], at);
      const [stepX, stepY] = [
        Math.max(1, Math.floor(wide / SPLINE_SAMPLES)),
        Math.max(1, Math.floor(tall / SPLINE_SAMPLES)),
      ];
      const isLarge = Math.min(wide, tall) >= SPLINE_SAMPLES;
      let total = isLarge ? wide * tall * integral : 0;
      for (let v = Math.ceil(y - tall - 0.5) + 0.5; !isLarge && v < y + tall; v += stepY)
        for (let u = Math.ceil(x - wide - 0.5) + 0.5; u < x + wide; u += stepX)
          total += stepX * stepY * splineAt(table, splats, at, u, v);
      if (total > 0) splats[at + 4] = 1 / total;
      else splats.set([pixelAt(x, width) + 0.5, pixelAt(y, height) + 0.5, 2, 2, 1 / table[SPLINE_STEPS]], at);
    }
  },
);

/** For each row, its pixel or its splat. */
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
