/** The definition of an aggregate's colours: each value's own place on the ramp, in float64. */
import type { Color } from '../../core/color.js';
import { paste, type Canvas, type Pixels } from '../../core/image.js';
import type { Span } from '../../core/math.js';
import { allocate, overRows, task } from '../../core/parallel.js';
import { requireScale, shadedFraction } from '../../scene/aggregates/fit.js';
import type { AggregateLayer } from '../../scene/aggregates/layer.js';
import type { Background } from '../../scene/background.js';
import { colorAt, fractionOf, type ColorScale } from '../../scene/color-scale.js';
import type { View } from '../../scene/view.js';
import type { GridValues } from './cpu-grid.js';

interface Shading extends Pick<AggregateLayer, 'ramp' | 'empty'> {
  readonly scale: ColorScale;
  readonly background: Color;
}

export const shadePlainly = task(
  import.meta.url,
  'shadePlainly',
  ({ first, end }: Span, { values, mix }: GridValues, { ramp, empty, scale, background }: Shading, pixels: Pixels) => {
    const isStacked = pixels instanceof Float32Array;
    for (let pixel = first; pixel < end; pixel++) {
      const isEmpty = Number.isNaN(values[pixel]);
      const color = isEmpty ? empty : colorAt(ramp, shadedFraction(ramp, scale, fractionOf(scale, values[pixel])));
      const behind = background[3] * (1 - color[3]);
      for (let i = 0; i < 3; i++) {
        const level = mix && !isEmpty ? mix[i][pixel] : 255 * color[i];
        const total = level * color[3] + 255 * background[i] * behind;
        pixels[4 * pixel + i] = isStacked ? total / 255 : Math.round(total / (color[3] + behind));
      }
      pixels[4 * pixel + 3] = isStacked ? color[3] : Math.round(255 * (color[3] + behind));
    }
  },
);

export async function shadeGrid(
  { ramp, empty }: AggregateLayer,
  grid: GridValues,
  view: View,
  background: Background,
  image: Canvas,
): Promise<void> {
  const Type = image.pixels instanceof Float32Array ? Float32Array : Uint8Array;
  const pixels = allocate<Pixels>(Type, 4 * grid.values.length, true);
  const shading = { ramp, empty, scale: requireScale(view.colorScale), background: background.bottom };
  await overRows(shadePlainly, grid.values.length, grid, shading, pixels);
  if (pixels instanceof Float32Array) image.pixels.set(pixels);
  else paste(image, { ...view.area, pixels });
}
