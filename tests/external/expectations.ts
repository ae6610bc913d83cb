import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';

/** The rows of a data folder's EXPECTED.tsv, each with the `path` of its file. */
export function expectations(kind) {
  const folder = join(process.env.FLURRY_TEST_DATA, 'data', kind);
  const [names, ...rows] = readFileSync(join(folder, 'EXPECTED.tsv'), 'utf8')
    .trim()
    .split('\n')
    .map((line) => line.split('\t'));
  assert.ok(rows.length > 0);
  return rows.map((cells) => ({
    ...Object.fromEntries(names.map((name, i) => [name, cells[i]])),
    path: join(folder, cells[0]),
  }));
}
