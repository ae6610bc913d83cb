/** The options of aggregates, which compute a value for each pixel. */
import type { Options } from './option.js';
import { NUMBER_OR_TEXT, TEXT, valueType, wholeNumber } from './types.js';

export const AGGREGATE_OPTIONS = {
  aggregate: {
    type: valueType<string>(
      'count, or sum, mean, min, max or by with a column, as in mean:delay',
      (value) => TEXT.accepts(value) && /^(count$|(sum|mean|min|max|by):.)/i.test(value),
      String,
      TEXT.schema,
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
  spread: {
    type: wholeNumber(0, 8),
    value: '<pixels>',
    help: 'let lone pixels fill the empty ones so far around them (default: 0, or 0.2 mm on paper)',
  },
} as const satisfies Options;
