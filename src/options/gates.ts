/** How pictures and timings are compared with earlier ones. */
import { RENDERER_OPTIONS } from './frames.js';
import type { Options, Values } from './option.js';
import { PICTURE_OPTIONS } from './scene.js';
import { numberIn, oneOf, SWITCH, TEXT, valueType, wholeNumber } from './types.js';

export const COMPARISON_OPTIONS = {
  tolerance: {
    type: wholeNumber(0, 255),
    value: '<levels>',
    help: 'the largest channel difference that passes',
    default: 0,
  },
  maxPixels: { type: wholeNumber(0), value: '<n>', help: 'how many pixels of each picture may differ', default: 0 },
  mask: { type: TEXT, value: '<png>', help: 'a picture whose white pixels are left out' },
  perceptual: { type: SWITCH, help: 'pass differences that are hard to see', conflicts: ['tolerance'] },
  threshold: {
    type: numberIn(0, 1),
    value: '<t>',
    help: 'for --perceptual, from 0 (strict) to 1',
    default: 0.1,
    conflicts: ['tolerance'],
  },
  out: { type: TEXT, short: 'o', value: '<dir>', help: 'write expected, actual and difference pictures here' },
  update: { type: SWITCH, help: 'approve: make the expected pictures match the actual ones' },
} as const satisfies Options;

const summary = { type: TEXT, value: '<file.md>', help: 'write Markdown for a pull request or a job summary' } as const;

export const DIFF_OPTIONS = {
  ...COMPARISON_OPTIONS,
  html: { type: TEXT, value: '<file>', help: 'write one page on which to review the differences' },
  junit: { type: TEXT, value: '<file.xml>', help: 'write a JUnit report, with a test for each picture' },
  summary,
} as const satisfies Options;

/** Parses a percentage, or a fraction under 1. A bare 10 is refused, since it is probably meant as 10%. */
function parseSlowdown(text: string): number {
  if (text.endsWith('%')) return parseFloat(text) / 100;
  return Number(text) < 1 ? parseFloat(text) : NaN;
}

export const BENCH_OPTIONS = {
  size: { ...PICTURE_OPTIONS.size, help: 'the pixels of your own scenes and of the built-in ones' },
  adapter: RENDERER_OPTIONS.adapter,
  json: { type: TEXT, value: '<file>', help: 'write the results as JSON, which can be a baseline' },
  baseline: { type: TEXT, value: '<file>', help: 'exit 1 if a benchmark is slower than in this earlier JSON' },
  maxSlowdown: {
    type: valueType<number>(
      'a percentage such as 10%, or a fraction under 1',
      (value) => typeof value === 'number' && value >= 0 && value < Infinity,
      parseSlowdown,
    ),
    value: '<p>',
    help: 'how much slower than the baseline passes (default: 10%)',
  },
  summary,
  export: {
    type: oneOf('bencher', 'github'),
    value: '<service>',
    help: 'print the results as JSON for Bencher or github-action-benchmark',
  },
  peers: { type: SWITCH, help: 'also time the CPU reference and, if installed, pngjs, Skia and Python packages' },
} as const satisfies Options;

export type ComparisonOptions = Values<typeof COMPARISON_OPTIONS>;
export type DiffOptions = Values<typeof DIFF_OPTIONS>;
export type BenchOptions = Values<typeof BENCH_OPTIONS>;
