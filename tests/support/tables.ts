import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after } from 'node:test';
import { openFiles } from '../../src/pipelines/circles/particle-scene.js';

const root = mkdtempSync(join(tmpdir(), 'flurry-tables-'));
after(() => rmSync(root, { recursive: true, force: true }));

export function fileOf(name, content) {
  const path = join(mkdtempSync(join(root, 'case-')), name);
  writeFileSync(path, content);
  return path;
}

/** Each frame as { column: values }, for the named columns or all of them. */
export async function readAll(paths, names?, options = {}) {
  const warnings = [];
  const frames = [];
  const select = ({ fields }) =>
    new Map(
      fields.flatMap(({ name, kind }, i) =>
        (names?.includes(name) ?? kind !== 'other') ? [[i, kind === 'text' ? 'text' : 'number']] : [],
      ),
    );
  for await (const { layout, columns } of (await openFiles(paths)).tables({
    select,
    warn: (text) => warnings.push(text),
    ...options,
  })) {
    const plain = (column) =>
      column.codes ? Array.from(column.codes, (code) => column.labels[code]) : Array.from(column);
    frames.push(
      Object.fromEntries([...select(layout).keys()].map((i) => [layout.fields[i].name, plain(columns.get(i))])),
    );
  }
  return { frames, warnings };
}

export function lammpsFrame(columns, rows, { box = 'pp pp pp\n0 10\n0 10\n0 10', before = '' } = {}) {
  return `${before}ITEM: TIMESTEP\n0\nITEM: NUMBER OF ATOMS\n${rows.length}\nITEM: BOX BOUNDS ${box}\nITEM: ATOMS ${columns}\n${rows.join('\n')}\n`;
}
