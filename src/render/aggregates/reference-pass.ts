/** Checks an aggregate: its values, the colour scale that was fitted to them, and then its pixels. */
import { shared } from '../../core/parallel.js';
import type { StageCheck } from '../../core/stages.js';
import { counted } from '../../core/words.js';
import { requireScale } from '../../scene/aggregates/fit.js';
import { hasExactSums, type AggregateLayer } from '../../scene/aggregates/layer.js';
import { fractionOf, valueAt, type ColorScale } from '../../scene/color-scale.js';
import { checkComputedColumns } from '../../scene/particles/layer.js';
import type { ReferenceContext, ReferencePass } from '../../scene/pass.js';
import type { View } from '../../scene/view.js';
import { samplePixels } from '../plain-pixels.js';
import { gridOnCpu, type GridValues } from './cpu-grid.js';
import { shadeGrid } from './reference-shade.js';
import { forEachShare, PixelTally } from './reference.js';

/**
 * The limits on the plain reference's work: terms of exact sums, and pairs of a kernel and a pixel. Each takes a few
 * seconds.
 */
const MOST = { terms: 2 ** 20, pairs: 2 ** 23 };
const LEAST_PIXELS = 16;
/** The relative error allowed in smoothed terms of one sign, which are added in float32. */
const FLOAT32_SUMS = 1e-5;
/** Rounding in such sums can move a knot of an equalised scale by one of its 256 steps. */
const SCALE_SLACK = 1 / 128;
const SCALE_PROBES = 64;

/** Describes the first pixel whose value is not the expected one. */
function valueMismatch(layer: AggregateLayer, width: number, expected: Float64Array, actual: Float64Array) {
  const isExact = hasExactSums(layer) && !(layer.smoothing && layer.reduction === 'by');
  const spread = layer.reduction === 'mean' ? layer.source.summary.ranges.color.extent : Infinity;
  const wrong = expected.findIndex((value, pixel) => {
    const slack = isExact ? 0 : FLOAT32_SUMS * Math.min(Math.abs(value), spread) + 1e-12 * Math.abs(value);
    return Number.isNaN(value) ? !Number.isNaN(actual[pixel]) : !(Math.abs(value - actual[pixel]) <= slack);
  });
  if (wrong < 0) return undefined;
  const spell = (value: number) => (Number.isNaN(value) ? 'empty' : String(value));
  return `its pixel (${wrong % width}, ${Math.floor(wrong / width)}) is ${spell(actual[wrong])}, and the reference's is ${spell(expected[wrong])}`;
}

function scaleMismatch(layer: AggregateLayer, expected: ColorScale, actual: ColorScale): string | undefined {
  const slack = layer.smoothing ? SCALE_SLACK : 0;
  const probes = Array.from({ length: SCALE_PROBES + 1 }, (_, i) => valueAt(expected, i / SCALE_PROBES));
  const isAlike = probes.every((value) => Math.abs(fractionOf(expected, value) - fractionOf(actual, value)) <= slack);
  const spell = ({ kind, low, high }: ColorScale) => `${kind} from ${low} to ${high}`;
  return isAlike ? undefined : `it is ${spell(actual)}, and the reference's is ${spell(expected)}`;
}

/** The pixels that the plain reference has time for. */
function plainPixels({ smoothing, source }: AggregateLayer, values: Float64Array, frame: number): number[] {
  const { summary, particles } = source;
  const rows = particles.trajectory.isInParts ? summary.allParticles : summary.mostParticles;
  const filled: number[] = [];
  for (let pixel = 0; pixel < values.length; pixel++) if (!Number.isNaN(values[pixel])) filled.push(pixel);
  const share = Math.min(MOST.terms / rows, MOST.terms / 4 / filled.length);
  const mostPoints = share >= 1 ? Infinity : share * filled.length;
  const most = smoothing ? Math.min(MOST.pairs / rows, MOST.terms / 16) : mostPoints;
  return samplePixels(values.length, filled, Math.max(LEAST_PIXELS, Math.floor(most)), frame);
}

/** A copy of the CPU renderer's grid, with the plain reference's values in some pixels. */
async function withPlainValues(
  layer: AggregateLayer,
  tuned: GridValues,
  pixels: readonly number[],
  at: Parameters<typeof forEachShare>[1],
): Promise<GridValues> {
  const tallies = new Map<number, PixelTally>();
  await forEachShare(layer, at, pixels, (pixel, columns, row, share) => {
    const tally = tallies.get(pixel) ?? new PixelTally(layer.reduction);
    tally.add(columns, row, share);
    tallies.set(pixel, tally);
  });
  const values = shared(tuned.values.slice());
  const mix = tuned.mix?.map((lane) => shared(lane.slice()));
  for (const pixel of pixels) values[pixel] = NaN;
  for (const [pixel, tally] of tallies) {
    values[pixel] = tally.value;
    if (mix) tally.mix.forEach((level, channel) => (mix[channel][pixel] = level));
  }
  return { values, mix };
}

/** Opens the reference. The state that it checks is the renderer's values. */
export function openReference(
  layer: AggregateLayer,
  { background, checked, signal }: ReferenceContext,
): ReferencePass<Float64Array> {
  async function checkScale({ colorScale, refitScale }: View): Promise<StageCheck> {
    const problem = scaleMismatch(layer, requireScale(await refitScale?.()), requireScale(colorScale));
    return { stage: 'colour scale', method: "fitted again, to the CPU's values", problem };
  }

  return {
    async draw(frame, view, image, actual) {
      const scaleChecks = checked === 'gpu' ? [await checkScale(view)] : [];
      const tuned = await gridOnCpu(layer, frame, view, signal);
      const pixels = plainPixels(layer, tuned.values, frame);
      const expected = await withPlainValues(layer, tuned, pixels, { frame, view, signal });
      await shadeGrid(layer, expected, view, background, image);
      const plainPart = `${pixels.length === tuned.values.length ? 'every value' : `a seeded sample of ${counted(pixels.length, 'value')}`}, by exact sums`;
      const mismatch = (values?: Float64Array) =>
        values && valueMismatch(layer, view.area.width, expected.values, values);
      const onCpu = mismatch(tuned.values);
      const sums = {
        stage: layer.smoothing ? 'smoothing' : 'aggregate',
        method: checked === 'gpu' ? `${plainPart}; every value, by the tuned CPU renderer` : plainPart,
        problem: mismatch(actual) ?? (onCpu && `on the CPU renderer, ${onCpu}`),
      };
      return [...(await checkComputedColumns(layer.source, frame)), sums, ...scaleChecks];
    },
  };
}
