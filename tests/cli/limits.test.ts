// Damaged files and absurd requests end at once, with a message.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { zipSync } from 'fflate';
import { Random } from '../../src/core/random.js';
import { BIN, workspace } from '../support/cli.js';

const at = (name) => resolve('fixtures/cases/damaged', name);

for (const [args, status, expected] of [
  [`-i ${at('cut_midline.pdb')}`, 2, /cut short/],
  [`-i ${at('cut_half.vtu')}`, 2, /cut short/],
  [`-i ${at('cut_midnumber.lammpstrj')} -s 16 -r cpu`, 0, /warning.*cut short/],
  [`inspect ${at('w452.arrows')}`, 2, /damaged/],
  [`-i ${at('frames.h5')} --frames 1 --view 0,0,1,1 --radius 1`, 2, /never written/],
  [`-i ${at('empty.h5')}`, 2, /never written/],
]) {
  test(`${args.replace(/\S*\//, '')} says ${expected}`, () => {
    const result = workspace().shell(`render ${args}`);
    assert.equal(result.status, status);
    assert.match(result.stderr, expected);
  });
}

test('rows that each have a key of their own are refused within a small heap', () => {
  const { path, render } = workspace();
  writeFileSync(path('a.jsonl'), Array.from({ length: 200_000 }, (_, i) => `{"k${i}":1}\n`).join(''));
  assert.match(
    render('inspect a.jsonl', { env: { NODE_OPTIONS: '--max-old-space-size=300' } }).stderr,
    /over the limit of 4,096/,
  );
});

test('a line that is too long has its number, on one thread and on two', () => {
  const { path, render } = workspace();
  for (const [before, bytes, after] of [
    [50, 2e6, 0],
    [2e6, 3e6, 2.5e6],
    [2e6, 1.2e6, 2.5e6],
  ]) {
    // prettier-ignore
    writeFileSync(path('a.csv'), `x,y\n${'1,2\n'.repeat(before)}1,${' '.repeat(bytes)}2\n${'1,2\n'.repeat(after)}`);
    for (const threads of ['1', '2'])
      assert.match(
        render('inspect a.csv', { env: { FLURRY_THREADS: threads } }).stderr,
        new RegExp(`line ${before + 2} is longer`),
      );
  }
});

test('a radius that finds everything, and an archive of zeros, are refused', () => {
  const { path, shell } = workspace();
  const random = new Random(1);
  const coordinate = () => (random.draw() % 1e6) / 1e6;
  writeFileSync(
    path('a.csv'),
    Array.from({ length: 200_000 }, () => `${coordinate()},${coordinate()},${coordinate()}\n`).join(''),
  );
  assert.match(shell('render neighbors -i a.csv --within 1000 -r cpu -o n.csv').stderr, /over the limit/);
  writeFileSync(path('a.zip'), zipSync({ zeros: new Uint8Array(2 ** 26) }, { level: 1 }));
  assert.match(shell('render isosurface -i a.zip').stderr, /no DICOM pictures/);
});

test('Ctrl-C ends a command whose thread is busy', async () => {
  const { path } = workspace();
  // The first call of the table's parser never returns.
  const stuck = `WebAssembly.Instance = function () { require('fs').writeFileSync('stuck', ''); for (;;); };`;
  writeFileSync(path('stuck.cjs'), stuck);
  const child = spawn(process.execPath, ['-r', './stuck.cjs', BIN, 'inspect', at('three_rows.csv')], {
    cwd: path(),
    timeout: 20_000,
    killSignal: 'SIGKILL',
  });
  const ended = once(child, 'exit');
  while (!existsSync(path('stuck')) && child.exitCode === null) await sleep(20);
  child.kill('SIGINT');
  assert.equal((await ended)[1], 'SIGINT');
});

test('ordinary commands work within eight gigabytes of addresses', () => {
  const { path, shell } = workspace();
  const commands = [
    `-i ${at('three_rows.csv')} -r cpu`,
    `-i ${at('three_rows.csv')} -r gpu`,
    `-i ${at('one.xyz')} --style spacefill -r cpu`,
  ];
  for (const [i, args] of commands.entries()) {
    const { status, stderr } = shell(`ulimit -v 8000000; render ${args} -s 64 -o ${i}.png`);
    assert.ok(status === 0 && existsSync(path(`${i}.png`)), stderr);
  }
  assert.equal(shell('ulimit -v 8000000; render inspect absent.csv').status, 2);
});
