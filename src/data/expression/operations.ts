/** What operators and functions compute, over a block of rows at a time. A missing value is NaN, and stays missing. */
import { clamp } from '../../core/math.js';

/** Fills the first `count` of `out` from its operands' values. */
export type Operation = (out: Float64Array, operands: readonly Float64Array[], count: number) => void;

function unary(apply: (a: number) => number): Operation {
  return (out, [a], count) => {
    for (let i = 0; i < count; i++) out[i] = apply(a[i]);
  };
}

/** Makes an operation that applies a function from left to right over two or more operands. */
function folded(apply: (a: number, b: number) => number): Operation {
  return (out, [first, ...rest], count) => {
    out.set(first.subarray(0, count));
    for (const b of rest) for (let i = 0; i < count; i++) out[i] = isKnown(out[i], b[i]) ? apply(out[i], b[i]) : NaN;
  };
}

const isKnown = (a: number, b: number) => a === a && b === b;

// The common operators have a loop each, which is several times quicker than one loop that calls a function.
// prettier-ignore
export const OPERATIONS: Readonly<Record<string, Operation>> = {
  '+': (out, [a, b], n) => { for (let i = 0; i < n; i++) out[i] = a[i] + b[i]; },
  '-': (out, [a, b], n) => { for (let i = 0; i < n; i++) out[i] = a[i] - b[i]; },
  '*': (out, [a, b], n) => { for (let i = 0; i < n; i++) out[i] = a[i] * b[i]; },
  '/': (out, [a, b], n) => { for (let i = 0; i < n; i++) out[i] = a[i] / b[i]; },
  '%': (out, [a, b], n) => { for (let i = 0; i < n; i++) out[i] = a[i] - b[i] * Math.floor(a[i] / b[i]); },
  '**': (out, [a, b], n) => { for (let i = 0; i < n; i++) out[i] = b[i] === 2 ? a[i] * a[i] : isKnown(a[i], b[i]) ? a[i] ** b[i] : NaN; },
  '<': (out, [a, b], n) => { for (let i = 0; i < n; i++) out[i] = isKnown(a[i], b[i]) ? +(a[i] < b[i]) : NaN; },
  '<=': (out, [a, b], n) => { for (let i = 0; i < n; i++) out[i] = isKnown(a[i], b[i]) ? +(a[i] <= b[i]) : NaN; },
  '>': (out, [a, b], n) => { for (let i = 0; i < n; i++) out[i] = isKnown(a[i], b[i]) ? +(a[i] > b[i]) : NaN; },
  '>=': (out, [a, b], n) => { for (let i = 0; i < n; i++) out[i] = isKnown(a[i], b[i]) ? +(a[i] >= b[i]) : NaN; },
  '==': (out, [a, b], n) => { for (let i = 0; i < n; i++) out[i] = isKnown(a[i], b[i]) ? +(a[i] === b[i]) : NaN; },
  '!=': (out, [a, b], n) => { for (let i = 0; i < n; i++) out[i] = isKnown(a[i], b[i]) ? +(a[i] !== b[i]) : NaN; },
  // The operands of these four are 0, 1 or NaN.
  '&&': (out, [a, b], n) => { for (let i = 0; i < n; i++) out[i] = a[i] * b[i]; },
  '||': (out, [a, b], n) => { for (let i = 0; i < n; i++) out[i] = a[i] + b[i] - a[i] * b[i]; },
  '!': (out, [a], n) => { for (let i = 0; i < n; i++) out[i] = 1 - a[i]; },
  '?': (out, [a, b, c], n) => { for (let i = 0; i < n; i++) out[i] = a[i] === 1 ? b[i] : a[i] === 0 ? c[i] : NaN; },
  negate: (out, [a], n) => { for (let i = 0; i < n; i++) out[i] = -a[i]; },
};

export function membership(values: readonly number[]): Operation {
  const members = new Set(values);
  const isMember =
    values.length > 8 ? (value: number) => members.has(value) : (value: number) => values.includes(value);
  return (out, [a], count) => {
    for (let i = 0; i < count; i++) out[i] = a[i] === a[i] ? +isMember(a[i]) : NaN;
  };
}

/** Math.hypot is ten times slower, and is needed only where the squares leave the range of float64. */
const hypot: Operation = (out, operands, count) => {
  out.fill(0, 0, count);
  for (const a of operands) for (let i = 0; i < count; i++) out[i] += a[i] * a[i];
  for (let i = 0; i < count; i++) {
    const isExtreme = out[i] < 1e-290 || out[i] === Infinity;
    out[i] = isExtreme ? operands.reduce((length, a) => Math.hypot(length, a[i]), 0) : Math.sqrt(out[i]);
  }
};

const MATH =
  'abs sqrt cbrt exp expm1 log log2 log10 log1p sin cos tan asin acos atan sinh cosh tanh floor ceil round trunc sign';

/** Each function with its least and greatest number of arguments. */
export const FUNCTIONS = new Map<string, readonly [Operation, number, number]>([
  ...MATH.split(' ').map((name) => [name, [unary(Reflect.get(Math, name) as (a: number) => number), 1, 1]] as const),
  ['atan2', [folded(Math.atan2), 2, 2]],
  ['pow', [OPERATIONS['**'], 2, 2]],
  ['hypot', [hypot, 1, Infinity]],
  ['min', [folded(Math.min), 2, Infinity]],
  ['max', [folded(Math.max), 2, Infinity]],
  [
    'clamp',
    [
      (out, [a, low, high], count) => {
        for (let i = 0; i < count; i++) out[i] = clamp(a[i], low[i], high[i]);
      },
      3,
      3,
    ],
  ],
  ['isnan', [unary((a) => +Number.isNaN(a)), 1, 1]],
  ['isfinite', [unary((a) => +Number.isFinite(a)), 1, 1]],
]);
