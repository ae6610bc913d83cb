import { diff } from '../output/diff/diff.js';
import { failuresOf, verdictOf, type DiffReport } from '../output/diff/report.js';
import type { DiffFlags } from './commands.js';
import { EXIT, type ExitStatus } from './exit.js';
import { notice, print, printJson } from './text.js';

function describeUpdate(updated: NonNullable<DiffReport['updated']>): string[] {
  const changes = Object.entries(updated);
  const lines = changes.flatMap(([verb, paths]) => paths.map((path) => `${verb} ${path}`));
  return [...lines, changes.map(([verb, paths]) => `${paths.length} ${verb}`).join(', ')];
}

function describe(report: DiffReport, { out, html }: DiffFlags): string[] {
  const { updated, problems } = report;
  if (updated) return describeUpdate(updated);
  const failures = failuresOf(report);
  const places = [failures.some(({ pictures }) => pictures) ? out : undefined, report.passed ? undefined : html].filter(
    Boolean,
  );
  return [
    ...failures.flatMap(({ name, file, status, problem }) =>
      status === 'unreadable' ? [] : `${name.includes('/') ? file : name}: ${problem}`,
    ),
    ...problems,
    verdictOf(report) + (places.length > 0 ? `; see ${places.join(' and ')}` : ''),
  ];
}

export async function diffCommand(expected: string, actual: string, flags: DiffFlags): Promise<ExitStatus> {
  const report = await diff(expected, actual, flags);
  const unreadable = report.updated ? [] : report.frames.filter(({ status }) => status === 'unreadable');
  for (const warning of report.warnings) notice(`warning: ${warning}`);
  for (const { problem } of unreadable) notice(`error: ${problem}`);
  if (flags.json) printJson(report);
  else print(describe(report, flags).join('\n'));
  if (unreadable.length > 0) return EXIT.badInput;
  return report.passed || report.updated ? EXIT.done : EXIT.different;
}
