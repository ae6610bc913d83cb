/** Scales along x and y. Positions are put through them as they are read, so a view is always linear. */
import { inputError } from '../core/errors.js';
import type { PanelOptions } from '../options/scene.js';
import type { ViewOptions } from '../options/view.js';

export type AxisScale = NonNullable<PanelOptions['yScale']>;
export type AxisScales = readonly [AxisScale, AxisScale];

const RADIAN = Math.PI / 180;

/** `forward` gives NaN for a value that the scale cannot show, which `shows` describes. */
export const AXIS_SCALES: Record<
  AxisScale,
  { forward: (value: number) => number; back: (place: number) => number; shows?: string }
> = {
  linear: { forward: (value) => value, back: (place) => place },
  log: { forward: (value) => (value > 0 ? Math.log10(value) : NaN), back: (place) => 10 ** place, shows: 'above 0' },
  symlog: {
    forward: (value) => (Math.sign(value) * Math.log1p(Math.abs(value))) / Math.LN10,
    back: (place) => Math.sign(place) * Math.expm1(Math.abs(place) * Math.LN10),
  },
  mercator: {
    forward: (degrees) => (Math.abs(degrees) < 90 ? Math.asinh(Math.tan(degrees * RADIAN)) / RADIAN : NaN),
    back: (place) => Math.atan(Math.sinh(place * RADIAN)) / RADIAN,
    shows: 'between −90 and 90',
  },
};

/** Returns the scales of x and y, or undefined if both are linear. */
export function axisScalesOf({ xScale = 'linear', yScale = 'linear' }: PanelOptions): AxisScales | undefined {
  return xScale === 'linear' && yScale === 'linear' ? undefined : [xScale, yScale];
}

/** Returns the options with their view and focus, which are given in data units, put through the scales. */
export function throughScales<O extends ViewOptions>(options: O, scales: AxisScales | undefined): O {
  if (!scales) return options;
  const scaledAll = (name: 'view' | 'focus') =>
    options[name] &&
    Array.from(options[name], (value, i) => {
      const place = AXIS_SCALES[scales[i % 2]].forward(value);
      if (!Number.isNaN(place)) return place;
      throw inputError(
        `--${name} has ${value}, and a ${scales[i % 2]} scale shows only values ${AXIS_SCALES[scales[i % 2]].shows}`,
      );
    });
  return { ...options, view: scaledAll('view'), focus: scaledAll('focus') };
}

export function inDataUnits(
  [left, bottom, right, top]: readonly number[],
  scales: AxisScales = ['linear', 'linear'],
): [number, number, number, number] {
  const [x, y] = scales.map((scale) => AXIS_SCALES[scale].back);
  return [x(left), y(bottom), x(right), y(top)];
}
