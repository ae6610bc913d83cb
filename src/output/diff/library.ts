import { pathOf } from '../../formats/inputs.js';
import { checkOptions } from '../../options/check.js';
import { DIFF_OPTIONS, type DiffOptions } from '../../options/gates.js';
import type { DiffReport } from './report.js';

/** Does what `render diff` does, and returns the result that its --json prints. */
export async function diffPictures(
  expected: string | URL,
  actual: string | URL,
  options: DiffOptions = {},
): Promise<DiffReport> {
  return (await import('./diff.js')).diff(pathOf(expected), pathOf(actual), checkOptions(DIFF_OPTIONS, options));
}
