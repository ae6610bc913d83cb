import assert from 'node:assert/strict';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { workspace } from './support/cli.js';

const files = readdirSync('src', { recursive: true }).filter((file) => file.endsWith('.ts'));

/** A file's imports of every kind, with those of types and the lazy ones. */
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

test('no two tasks have one name', () => {
  const names = files.flatMap((file) =>
    [...readFileSync(join('src', file), 'utf8').matchAll(/task\(\s*import\.meta\.url,\s*'(\w+)'/g)].map(
      ([, name]) => name,
    ),
  );
  assert.ok(names.length > 20);
  assert.deepEqual(names, [...new Set(names)]);
});

test('the command starts without its drawing code, and draws a table without another package', () => {
  const { path, render } = workspace();
  const hook = `import { writeSync } from 'node:fs';
    export const load = (url, context, next) => (writeSync(2, url + '\\n'), next(url, context));`;
  writeFileSync(path('hook.mjs'), hook);
  writeFileSync(path('a.csv'), 'x,y\n1,2\n3,4\n');
  const loadedBy = (args) =>
    render(args, { env: { NODE_OPTIONS: '--no-warnings --loader ./hook.mjs' } })
      .stderr.split('\n')
      .filter((line) => line.startsWith('file:') && !/commander|bin\/render/.test(line))
      .map((url) => url.replace(/.*\/dist\/command\//, ''));
  assert.deepEqual(loadedBy('--version'), ['main.js', 'start.js']);
  const drawing = loadedBy('-i a.csv -r cpu --size 8 -o a.png');
  assert.ok(drawing.includes('draw.js') && drawing.length < 8 && !drawing.join().includes('/'), drawing.join());
});
