/** What a check compares beside the pixels: each thing that was computed on the way to them. */
import { counted } from './words.js';

/** One stage of a frame, set beside an independent answer. */
export interface StageCheck {
  /** The stage's name, such as "bonds" or "marching cubes". */
  readonly stage: string;
  /** What was compared, and with what. */
  readonly method: string;
  /** What is wrong, in words. */
  readonly problem?: string;
}

/** @internal Items of `width` numbers each. `noun` is what one is called. */
export interface ItemList {
  readonly noun: string;
  readonly width: number;
  readonly values: ArrayLike<number>;
  /** Smaller differences do not count. */
  readonly slack?: number;
}

/** @internal A stage's results, which must be the same numbers from every backend. */
export interface StageResult extends Omit<StageCheck, 'problem'> {
  readonly lists: readonly ItemList[];
  /** The CPU renderer uses the reference's own code for this stage, so only a GPU's results can be checked. */
  readonly isReferenceOnCpu?: boolean;
}

function listMismatch(
  { noun, width, values: expected, slack = 0 }: ItemList,
  actual: ArrayLike<number>,
): string | undefined {
  if (expected.length !== actual.length)
    return `it gave ${counted(actual.length / width, noun)}, and the reference ${counted(expected.length / width, noun)}`;
  for (let at = 0; at < expected.length; at++) {
    if (Math.abs(expected[at] - actual[at]) <= slack || Object.is(expected[at], actual[at])) continue;
    const item = Math.floor(at / width);
    const spell = (values: ArrayLike<number>) =>
      Array.from({ length: width }, (_, i) => values[item * width + i]).join(' ');
    return `${noun} ${item} is ${spell(actual)}, and the reference's is ${spell(expected)}`;
  }
  return undefined;
}

/** @internal */
export function compareResults(expected: StageResult, actual: Pick<StageResult, 'lists'>): StageCheck {
  const problem = expected.lists.map((list, i) => listMismatch(list, actual.lists[i].values)).find(Boolean);
  return { stage: expected.stage, method: expected.method, ...(problem && { problem }) };
}
