import { statSync } from 'node:fs';
import { suggestSurface } from '../compute/isosurface/threshold.js';
import { counted, shortNumber } from '../core/words.js';
import { valueRange } from '../data/volume.js';
import { resolveInputs, type Located } from '../formats/inputs.js';
import { openFiles } from '../scene/rows/open.js';
import { looksLikeVolume, readVolumeFiles } from '../formats/volumes/volume.js';
import { inspectTrajectory, type Inspection } from '../scene/particles/inspect.js';
import type { InspectFlags } from './commands.js';
import { EXIT, type ExitStatus } from './exit.js';
import { notice, print, printJson, textTable } from './text.js';

interface Finding {
  readonly facts: Record<string, unknown> & { warnings: readonly string[] };
  readonly text: string;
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
  cell,
  bonds,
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
    ...(cell
      ? [['cell', cell.edges.map((edge) => `(${edge.map((value) => shortNumber(value)).join(', ')})`).join(' ')]]
      : []),
    ...(bonds ? [['bonds', bonds.toLocaleString('en')]] : []),
  ];
  return textTable(rows, 'll');
}

async function inspectVolume(files: readonly Located[], flags: InspectFlags): Promise<Finding> {
  const { samples, ...volume } = await readVolumeFiles(files, flags);
  const { format, type, size, axes, origin, space } = volume;
  const spacing = axes.map((axis) => Math.hypot(...axis));
  const range = valueRange(samples);
  const { iso, kind } = suggestSurface({ ...volume, samples });
  const suggested = { level: `--iso ${iso}`, labels: '--labels all', signs: `--iso ${iso},${-iso}` }[kind];
  const point = (values: readonly number[]) => `(${values.map((value) => Number(value.toPrecision(7))).join(', ')})`;
  const rows = [
    ['format', `${format}, ${type}`],
    ['size', size.join('×')],
    ['spacing', point(spacing)],
    ['axes', axes.map(point).join(' ') + (space ? ` in ${space}` : '')],
    ['origin', point(origin)],
    ['values', `from ${range[0]} to ${range[1]}; they suggest ${suggested}`],
  ];
  return { facts: { kind: 'volume', ...volume, spacing, range, iso }, text: textTable(rows, 'll') };
}

async function inspectTables(files: readonly Located[], flags: InspectFlags): Promise<Finding> {
  const inspection = await inspectTrajectory(await openFiles(files, flags), flags);
  return { facts: { kind: 'particles', ...inspection }, text: describe(inspection) };
}

export async function inspect(names: string[], flags: InspectFlags): Promise<ExitStatus> {
  const files = await resolveInputs(names, { takesFolder: true });
  const isVolume =
    flags.volume ??
    (flags.dims !== undefined || (flags.x === undefined && (await looksLikeVolume(files, flags.format))));
  // A folder of tables is refused, unless they are parts of one.
  const folder = names.find((name) => statSync(name, { throwIfNoEntry: false })?.isDirectory());
  if (folder !== undefined && !isVolume && !flags.concat) await resolveInputs(folder);
  const { facts, text } = await (isVolume ? inspectVolume(files, flags) : inspectTables(files, flags));
  for (const warning of facts.warnings) notice(`warning: ${warning}`);
  if (flags.json) printJson({ version: 1, ...facts });
  else print(text);
  return EXIT.done;
}
