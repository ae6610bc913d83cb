import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { test } from 'node:test';
import { workspace } from './support/cli.js';

const blocks = (page, language) =>
  [...readFileSync(page, 'utf8').matchAll(new RegExp(`\`\`\`${language}\\n(.*?)\`\`\``, 'gs'))].map(([, code]) => code);

blocks('docs/library.md', 'js').forEach((code, i) => {
  test(`library example ${i + 1} runs, and prints what its comments say`, () => {
    const { path } = workspace();
    mkdirSync(path('node_modules'));
    symlinkSync(resolve('.'), path('node_modules/flurry-render'));
    writeFileSync(path('example.mjs'), code);
    const { status, stdout, stderr } = spawnSync(process.execPath, ['example.mjs'], { cwd: path(), encoding: 'utf8' });
    assert.equal(status, 0, stderr);
    assert.equal(stdout, [...code.matchAll(/console\.log.*; \/\/ (.*\n)/g)].map(([, line]) => line).join(''));
  });
});

test('the WGSL example runs', () => {
  const { path, render } = workspace();
  writeFileSync(path('drift.wgsl'), blocks('docs/animation.md', 'wgsl')[0]);
  assert.equal(render('--scene drift.wgsl --size 32 --check').status, 0);
});

test("the events page's commands run", () => {
  const { path, shell } = workspace();
  symlinkSync(resolve('examples'), path('examples'));
  const run = shell(`set -e; ${blocks('docs/events.md', 'sh')[0].replace('1000', '4').replace('24,24,24', '3,3,3')}`);
  assert.match(run.stdout, /log-likelihood under 4 events\n +0 +-\d+.*\n +1 +-\d+/);
  assert.equal(run.status, 0, run.stderr);
});

test('every link between pages leads to a file', () => {
  for (const page of [
    'README.md',
    ...readdirSync('docs')
      .filter((name) => name.endsWith('.md'))
      .map((name) => `docs/${name}`),
  ]) {
    for (const [, target] of readFileSync(page, 'utf8').matchAll(/\]\((?!https:)([^)#]+)/g))
      assert.ok(existsSync(join(dirname(page), target)), `${page}: ${target}`);
  }
});
