import { statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { inputError } from '../core/errors.js';
import { counted } from '../core/words.js';
import { writeJson } from '../formats/files.js';
import { mergeReports } from '../output/merge.js';
import { requireOwn } from '../output/default-reports.js';
import { describeEfficiency, writeChannels } from '../output/photons.js';
import type { MergeFlags } from './commands.js';
import { EXIT, type ExitStatus } from './exit.js';
import { checkSummary, outcomeTable } from './summary.js';
import { notice, print } from './text.js';

export async function merge(paths: string[], flags: MergeFlags): Promise<ExitStatus> {
  const report = await mergeReports(paths);
  const { photons, check, frames, shards = 0 } = report;
  if (flags.channels !== undefined && !photons) throw inputError('only photons have channels');
  const out = flags.out ?? (statSync(paths[0]).isDirectory() ? paths[0] : dirname(paths[0]));
  const path = /\.json$/i.test(out) ? out : join(out, 'report.json');
  if (path !== out) requireOwn(path, '--out');
  if (flags.channels !== undefined && photons) await writeChannels(flags.channels, photons);
  await writeJson(path, report);
  for (const warning of report.warnings ?? []) notice(`warning: ${warning}`);
  print(
    `${counted(shards, 'shard')}, ${photons ? counted(photons.emitted, 'photon') : counted(frames, 'frame')} → ${path}`,
  );
  if (photons) print(`${describeEfficiency(photons)}\n${outcomeTable(photons)}`);
  if (check) print(checkSummary(check, report));
  return check?.passed === false ? EXIT.different : EXIT.done;
}
