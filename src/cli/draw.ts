/** What a command that draws says about its run. */
import { counted } from '../core/words.js';
import { pickOptions } from '../options/option.js';
import { OUTPUT_OPTIONS, RESULT_OPTIONS } from '../options/output.js';
import type { Listener, Outcome, RunOptions } from '../output/run.js';
import type { DrawFlags } from './commands.js';
import { EXIT, type ExitStatus } from './exit.js';
import { Progress } from './progress.js';
import { checkSummary, courseTotal, timingSummary } from './summary.js';
import { notice, print, textTable } from './text.js';

/** Picks the flags that say how the run is written and checked, which are no part of the scene. */
export function runOptionsOf(flags: DrawFlags): RunOptions {
  return { ...pickOptions({ ...OUTPUT_OPTIONS, ...RESULT_OPTIONS }, flags), file: flags.file, check: flags.check };
}

/** Calls `run` with a listener that shows its choices, warnings and progress on stderr. */
export async function narrated({ quiet }: DrawFlags, run: (listener: Listener) => Promise<Outcome>): Promise<Outcome> {
  const warned = new Set<string>();
  let progress: Progress | undefined;
  return run({
    onChoices(choices) {
      if (!quiet && Object.keys(choices).length > 0) notice(textTable(Object.entries(choices), 'll'));
    },
    onWarning(warning) {
      if (!warned.has(warning)) notice(`warning: ${warning}`);
      warned.add(warning);
    },
    onStart(frames, kept) {
      if (quiet) return;
      if (kept !== undefined) notice(`${kept} of ${counted(frames, 'frame')} are there already`);
      progress = new Progress(frames - (kept ?? 0));
    },
    onFrame: () => progress?.advance(),
  }).finally(() => progress?.end());
}

/**
 * Prints a run's summary, and returns its exit status. In the course's style, stdout has only the line that its scripts
 * read.
 */
export function printOutcome(
  { report, destination }: Outcome,
  { quiet }: DrawFlags,
  isCourseStyle = false,
): ExitStatus {
  const say = isCourseStyle ? notice : print;
  if (!quiet && report.frames > 0)
    say(timingSummary(report, [destination.name, destination.pagePath].filter(Boolean).join(' and ')));
  if (report.check && !(quiet && report.check.passed)) say(checkSummary(report.check, report));
  if (isCourseStyle) print(courseTotal(report));
  return report.check?.passed === false ? EXIT.different : EXIT.done;
}
