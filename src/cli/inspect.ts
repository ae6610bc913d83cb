import { counted } from '../core/words.js';
import { inspectParticles, type Inspection } from '../index.js';
import type { ColumnOptions } from '../particles/style.js';
import { EXIT, type ExitStatus } from './exit.js';
import { notice, print, printJson, table } from './text.js';

export interface InspectFlags extends ColumnOptions {
  json?: boolean;
}

function describe({
  format,
  notes,
  frames,
  columns,
  textColumns,
  particles,
  dropped,
  axes,
  bounds,
}: Inspection): string {
  const rows = [
    ['format', [format, ...notes].join('; ')],
    ['frames', String(frames)],
    ['columns', columns.map((name) => (textColumns.includes(name) ? `${name} (text)` : name)).join(', ')],
    [frames > 1 ? 'first frame' : 'rows', `${counted(particles, 'particle')}, ${dropped} dropped`],
    ...Object.entries(bounds).map(([axis, [min, max]]) => [
      axis,
      `${axes[axis as keyof typeof axes]}, from ${min} to ${max}`,
    ]),
  ];
  return table(rows, 'll');
}

export async function inspect(files: string[], flags: InspectFlags): Promise<ExitStatus> {
  const inspection = await inspectParticles(files, flags);
  for (const warning of inspection.warnings) notice(`warning: ${warning}`);
  if (flags.json) printJson({ version: 1, ...inspection });
  else print(describe(inspection));
  return EXIT.done;
}
