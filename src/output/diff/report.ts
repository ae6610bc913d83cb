/** What `render diff --json` prints. Fields may be added; changing or removing one needs a new version. */
import { counted, shortNumber } from '../../core/words.js';
import type { Criterion } from '../evidence.js';
import type { PairResult } from './pair.js';

export interface PictureDiff extends PairResult {
  readonly name: string;
  /** The file, from the folder that was named. */
  readonly file?: string;
  /** @internal The paths of those of the two files that there are. */
  readonly paths: readonly [expected?: string, actual?: string];
}

export interface DiffReport {
  readonly version: 1;
  readonly passed: boolean;
  readonly criterion: Criterion;
  readonly maxError: number;
  readonly frames: readonly PictureDiff[];
  /** What fails the comparison, whatever its pictures show. */
  readonly problems: readonly string[];
  readonly warnings: readonly string[];
  /** With `update`: the paths that it changed. */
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
