import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';

const files = readdirSync('src', { recursive: true }).filter((file) => file.endsWith('.ts'));

/** Of every kind: types and lazy imports too. */
const importsOf = (file) =>
  [...readFileSync(join('src', file), 'utf8').matchAll(/(?:from |import\()'(\.[^']+)\.js'/g)].map(([, path]) =>
    join(dirname(file), `${path}.ts`),
  );

test('no files import each other in a circle', () => {
  const finished = new Set();
  function visit(file, path) {
    assert.ok(!path.includes(file), [...path.slice(path.indexOf(file)), file].join(' → '));
    if (finished.has(file)) return;
    for (const next of importsOf(file)) visit(next, [...path, file]);
    finished.add(file);
  }
  for (const file of files) visit(file, []);
  assert.ok(finished.size > 100);
});
