import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after } from 'node:test';
import { openTrajectory } from '../../src/scene/rows/open.js';

const root = mkdtempSync(join(tmpdir(), 'flurry-tables-'));
after(() => rmSync(root, { recursive: true, force: true }));

export function fileOf(name, content) {
  const path = join(mkdtempSync(join(root, 'case-')), name);
  writeFileSync(path, content);
  return path;
}

/** Each frame as { column: values }, for the named columns or all of them. */
export async function readAll(paths, names?, options = {}) {
  const trajectory = await openTrajectory(paths, options);
  const fields = trajectory.schema.fields.filter(({ name, kind }) => names?.includes(name) ?? kind !== 'other');
  const request = new Map(fields.map((field) => [field, field.kind === 'text' ? 'any' : 'number']));
  const plain = (column) =>
    column.codes ? Array.from(column.codes, (code) => column.labels[code]) : Array.from(column);
  const frames = [];
  for (let frame; (frame = await trajectory.frame(frames.length, request));)
    frames.push(Object.fromEntries([...frame.columns].map(([{ name }, column]) => [name, plain(column)])));
  return { frames, warnings: [...trajectory.warnings] };
}

export function lammpsFrame(columns, rows, { box = 'pp pp pp\n0 10\n0 10\n0 10', before = '' } = {}) {
  return `${before}ITEM: TIMESTEP\n0\nITEM: NUMBER OF ATOMS\n${rows.length}\nITEM: BOX BOUNDS ${box}\nITEM: ATOMS ${columns}\n${rows.join('\n')}\n`;
}
