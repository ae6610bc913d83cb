/** Values for each pixel, and what makes a picture a figure. */
import type { Options } from './option.js';
import { NUMBER_OR_TEXT, numberIn, oneOf, SWITCH, TEXT, valueType } from './types.js';

export const AGGREGATE_OPTIONS = {
  aggregate: {
    type: valueType<string>(
      'count, or sum, mean, min, max or by with a column, as in mean:delay',
      (value) => TEXT.accepts(value) && /^(count$|(sum|mean|min|max|by):.)/i.test(value),
      String,
    ),
    value: '<what>',
    help: 'a value for each pixel: count, sum:COL, mean:COL, min:COL, max:COL or by:COL',
  },
  smoothing: {
    type: NUMBER_OR_TEXT,
    value: '<radius>',
    help: 'spread each point over a kernel: a column, a length, pixels such as 3px, auto or none',
  },
  weight: {
    type: TEXT,
    value: '<column>',
    help: "the weights of a smoothed mean or mix (default: a snapshot's masses)",
  },
} as const satisfies Options;

export const FIGURE_OPTIONS = {
  xScale: { type: oneOf('linear', 'log', 'symlog'), value: '<kind>', help: 'the scale of x' },
  yScale: { type: oneOf('linear', 'log', 'symlog', 'mercator'), value: '<kind>', help: 'the scale of y' },
  xTitle: { type: TEXT, value: '<text>', help: "the x axis's title; implies --axes" },
  yTitle: { type: TEXT, value: '<text>', help: "the y axis's title; implies --axes" },
  colorTitle: { type: TEXT, value: '<text>', help: "the legend's title; implies --legend" },
  names: { type: SWITCH, help: "write each category's name on its cluster" },
  area: {
    type: TEXT,
    value: '<column>',
    help: 'bubbles whose area follows a column; --radius is then the largest, in pixels',
  },
  fontSize: {
    type: numberIn(4, 2000),
    value: '<pixels>',
    help: 'the size of text (default: 1/46 of the shorter side, or 8 pt with --print-size)',
  },
} as const satisfies Options;
