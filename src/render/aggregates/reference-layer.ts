import type { Color } from '../../core/color.js';
import { paste } from '../../core/image.js';
import type { Span } from '../../core/math.js';
import { allocate, overRows, task } from '../../core/parallel.js';
import { requireScale, shadedFraction } from '../../scene/aggregates/fit.js';
import type { AggregateLayer } from '../../scene/aggregates/layer.js';
import { colorAt, fractionOf, type ColorScale } from '../../scene/color-scale.js';
import type { ReferenceContext, ReferenceLayer } from '../layer.js';
import { referenceGrid, type ReferenceGrid } from './reference-grid.js';

interface Shading extends Pick<AggregateLayer, 'ramp' | 'empty'> {
  readonly scale: ColorScale;
  readonly background: Color;
}

export const shadeSpan = task(
  import.meta.url,
  'shadeSpan',
  (
    { first, end }: Span,
    { values, lanes, reduction }: ReferenceGrid,
    { ramp, empty, scale, background }: Shading,
    pixels: Uint8Array,
  ) => {
    for (let pixel = first; pixel < end; pixel++) {
      const isEmpty = Number.isNaN(values[pixel]);
      const color = isEmpty ? empty : colorAt(ramp, shadedFraction(ramp, scale, fractionOf(scale, values[pixel])));
      const behind = background[3] * (1 - color[3]);
      for (let i = 0; i < 3; i++) {
        const level = reduction === 'by' && !isEmpty ? lanes[i + 1][pixel] / lanes[0][pixel] : 255 * color[i];
        pixels[4 * pixel + i] = Math.round((level * color[3] + 255 * background[i] * behind) / (color[3] + behind));
      }
      pixels[4 * pixel + 3] = Math.round(255 * (color[3] + behind));
    }
  },
);

export function openReference(layer: AggregateLayer, { background, signal }: ReferenceContext): ReferenceLayer {
  return {
    async draw(frame, view, image) {
      const began = performance.now();
      const grid = await referenceGrid(layer, frame, view, signal);
      const [filled, pixels] = [performance.now(), allocate(Uint8Array, 4 * grid.values.length, true)];
      const shading = {
        ramp: layer.ramp,
        empty: layer.empty,
        scale: requireScale(view.colorScale),
        background: background.bottom,
      };
      await overRows(shadeSpan, grid.values.length, grid, shading, pixels);
      paste(image, { ...view.area, pixels });
      return { times: { aggregate: filled - began, shade: performance.now() - filled } };
    },
  };
}
