import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { test } from 'node:test';
import { flagsOf } from '../src/cli/flags.js';
import { buildProgram } from '../src/cli/program.js';
import { describeFlags, isSceneFile } from '../src/resolve/flags.js';
import { workspace } from './support/cli.js';
import { blocks, commandsIn, PAGES } from './support/manual.js';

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

test('every command in the manual has flags that the program takes, and describes a valid scene', async () => {
  const commands = commandsIn(PAGES.flatMap((page) => blocks(page, '(?:ba)?sh')).join('\n'));
  assert.ok(commands.length > 80);
  for (const words of commands) {
    const stop = new Error('parsed');
    const program = buildProgram(() => undefined).hook('preAction', async (_, command) => {
      const flags = flagsOf(command);
      if (/^(render|view|pick|isosurface)$/.test(command.name()) && !isSceneFile(flags.scene))
        await describeFlags(flags);
      throw stop;
    });
    await assert.rejects(program.parseAsync(words, { from: 'user' }), stop, words.join(' '));
  }
});

test('every link between pages leads to a file', () => {
  for (const page of PAGES) {
    for (const [, target] of readFileSync(page, 'utf8').matchAll(/\]\((?!https:)([^)#]+)/g))
      assert.ok(existsSync(join(dirname(page), target)), `${page}: ${target}`);
  }
});
