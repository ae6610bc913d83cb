import { inputError } from '../core/errors.js';
import { counted, shortNumber } from '../core/words.js';
import { withDefaults } from '../options/option.js';
import { diff } from '../output/diff/diff.js';
import { DIFF_FLAGS, type DiffFlags } from './commands.js';
import { EXIT, type ExitStatus } from './exit.js';
import { notice, print, printJson } from './text.js';

export async function diffCommand(expected: string, actual: string, flags: DiffFlags): Promise<ExitStatus> {
  const { tolerance, threshold } = withDefaults(DIFF_FLAGS, flags);
  if (flags.threshold !== undefined && !flags.perceptual)
    throw inputError('--threshold is for --perceptual; --tolerance allows a difference of so many levels');
  const report = await diff(expected, actual, flags.perceptual ? { perceptual: threshold } : { tolerance }, flags.out);
  const failures = report.frames.filter(({ status }) => status !== 'same');
  const pictures = counted(report.frames.length, 'picture');
  for (const warning of report.warnings) notice(`warning: ${warning}`);
  if (flags.json) {
    printJson(report);
  } else if (report.passed) {
    print(
      `${pictures} compared: ${report.maxError === 0 ? 'identical' : `passed, with a largest error of ${shortNumber(report.maxError)}`}`,
    );
  } else {
    for (const { name, file, problem } of failures) print(`${name.includes('/') ? file : name}: ${problem}`);
    for (const problem of report.problems) print(problem);
    const hasEvidence = failures.some((failure) => failure.pictures);
    const verdict = failures.length > 0 ? `${failures.length} failed` : 'failed, since they are not of one run';
    print(`${pictures} compared: ${verdict}${hasEvidence ? `; see ${flags.out}` : ''}`);
  }
  return report.passed ? EXIT.done : EXIT.different;
}
