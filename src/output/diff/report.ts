/** What `render diff --json` prints. Fields may be added; changing or removing one needs a new version. */
import { counted, shortNumber } from '../../core/words.js';
import type { Criterion } from '../evidence.js';
import type { PairResult } from './pair.js';

/** One value for each side of a comparison. */
export interface Sides<T> {
  readonly expected: T;
  readonly actual: T;
}

export interface PictureDiff extends PairResult {
  readonly name: string;
  /** The file's path, relative to the folder that was named. */
  readonly file?: string;
  /** @internal The path of each side's file, or undefined where that side has none. */
  readonly paths: Sides<string | undefined>;
}

export interface DiffReport {
  readonly version: 1;
  readonly passed: boolean;
  readonly criterion: Criterion;
  readonly maxError: number;
  readonly frames: readonly PictureDiff[];
  /** Faults that fail the comparison whatever its pictures show, such as frames of two runs in one folder. */
  readonly problems: readonly string[];
  readonly warnings: readonly string[];
  /** The paths that the option `update` changed. */
  readonly updated?: Readonly<Record<'added' | 'replaced' | 'removed', readonly string[]>>;
}

/** @internal */
export const failuresOf = ({ frames }: Pick<DiffReport, 'frames'>) => frames.filter(({ status }) => status !== 'same');

/** @internal */
export function verdictOf(report: DiffReport): string {
  const { length } = failuresOf(report);
  const passing =
    report.maxError === 0 ? 'identical' : `passed, with a largest error of ${shortNumber(report.maxError)}`;
  const failing = length > 0 ? `${length} failed` : 'failed, since they are not of one run';
  return `${counted(report.frames.length, 'picture')} compared: ${report.passed ? passing : failing}`;
}
