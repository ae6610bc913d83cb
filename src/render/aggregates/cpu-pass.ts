/** An aggregate's picture on the CPU. */
import type { Color } from '../../core/color.js';
import { paste, type Pixels } from '../../core/image.js';
import type { Span } from '../../core/math.js';
import { allocate, overRows, task } from '../../core/parallel.js';
import { requireScale } from '../../scene/aggregates/fit.js';
import type { AggregateLayer } from '../../scene/aggregates/layer.js';
import type { CpuContext, CpuPass } from '../../scene/pass.js';
import { gridOnCpu, type GridValues } from './cpu-grid.js';
import { SHADES } from './layout.js';
import { OPAQUE, shadesOf, sixteenths, type Shades } from './shades.js';

const f = Math.fround;

interface Shading extends Shades {
  /** An empty pixel's colour, in sixteenths of a level. */
  readonly empty: Color;
  /** The background, in levels. */
  readonly under: readonly number[];
}

function stepOf(thresholds: Float64Array, value: number): number {
  let step = 0;
  for (let jump = SHADES / 2; jump > 0; jump >>= 1) if (value >= thresholds[step + jump]) step += jump;
  return step;
}

function putStacked(pixels: Pixels, at: number, color: Uint16Array): void {
  for (let i = 0; i < 4; i++) pixels[at + i] = f((i < 3 ? color[i] : OPAQUE) * color[3]) * f(1 / OPAQUE ** 2);
}

function putOverBackground(pixels: Pixels, at: number, color: Uint16Array, under: readonly number[]): void {
  const behind = under[3] * (OPAQUE - color[3]);
  const whole = 255 * color[3] + behind;
  for (let i = 0; i < 3 && whole > 0; i++)
    pixels[at + i] = (Math.floor((255 * color[3] * color[i] + 16 * behind * under[i]) / whole) + 8) >> 4;
  pixels[at + 3] = Math.floor((whole + OPAQUE / 2) / OPAQUE);
}

/** Shades a span of pixels by the same steps as resolve.wgsl, so that they match the GPU's. */
export const shadeSpan = task(
  import.meta.url,
  'shadeSpan',
  (
    { first, end }: Span,
    { values, mix }: GridValues,
    { thresholds, colors, empty, under }: Shading,
    pixels: Pixels,
  ) => {
    const color = new Uint16Array(4);
    for (let pixel = first; pixel < end; pixel++) {
      const isEmpty = Number.isNaN(values[pixel]);
      const step = isEmpty ? 0 : stepOf(thresholds, values[pixel]);
      for (let i = 0; i < 4; i++) color[i] = isEmpty ? empty[i] : colors[4 * step + i];
      for (let i = 0; i < 3 && mix && !isEmpty; i++) color[i] = Math.min(OPAQUE, 16 * f(mix[i][pixel]));
      if (pixels instanceof Float32Array) putStacked(pixels, 4 * pixel, color);
      else putOverBackground(pixels, 4 * pixel, color, under);
    }
  },
);

export function openOnCpu(layer: AggregateLayer, { background, signal }: CpuContext): CpuPass<Float64Array> {
  return {
    async draw(frame, view, image) {
      const began = performance.now();
      const grid = await gridOnCpu(layer, frame, view, signal);
      const filled = performance.now();
      const Type = image.pixels instanceof Float32Array ? Float32Array : Uint8Array;
      const pixels = allocate<Pixels>(Type, 4 * grid.values.length, true);
      const shading = {
        ...shadesOf(layer, requireScale(view.colorScale)),
        empty: sixteenths(layer.empty),
        under: background.bottom.map((level) => Math.round(255 * level)),
      };
      await overRows(shadeSpan, grid.values.length, grid, shading, pixels);
      if (pixels instanceof Float32Array) image.pixels.set(pixels);
      else paste(image, { ...view.area, pixels });
      return { times: { aggregate: filled - began, shade: performance.now() - filled }, state: grid.values };
    },
  };
}
