import assert from 'node:assert/strict';
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { resolve } from 'node:path';
import { test } from 'node:test';
import { workspace } from '../support/cli.js';

const framesOf = (folder) =>
  readdirSync(folder)
    .filter((name) => name.endsWith('.png'))
    .map((name) => [name, readFileSync(`${folder}/${name}`)]);

test('the recipe for GNU parallel gives the frames of a single run', () => {
  const { shell, path, json, render } = workspace();
  const [, recipe] = /## GNU parallel.*?```sh\n(.*?)```/s.exec(readFileSync('docs/render-farm.md', 'utf8'));
  const smaller = '--frames 7 --size 48 --renderer gpu';
  const { status, stderr } = shell(`set -e\n${recipe.replace('--frames 240', smaller)}`, {
    env: { ...process.env, HOME: path(), XDG_CACHE_HOME: process.env.XDG_CACHE_HOME ?? `${process.env.HOME}/.cache` },
  });
  assert.equal(status, 0, stderr);
  render(`--scene fireworks ${smaller} --out whole`);
  assert.deepEqual(framesOf(path('frames')), framesOf(path('whole')));
  assert.deepEqual(
    ['start', 'frames', 'shards'].map((field) => json('frames/report.json')[field]),
    [0, 7, 4],
  );

  rmSync(path('frames/frame_0002.png'));
  assert.match(render('merge frames').stderr, /frame_0002\.png is missing/);
  rmSync(path('frames/report.3-of-4.json'));
  assert.match(render('merge frames').stderr, /the report of shard 3\/4 is missing/);
  render('--scene fireworks --frames 7 --size 48 --seed 1 --renderer cpu --shard 3/4 --out frames');
  assert.match(render('merge frames').stderr, /are of different runs/);
});

test("shards of photons add up to a single run's tallies and hits", () => {
  const { render, json, path } = workspace();
  const run = (more) =>
    render([
      'photons',
      '--input',
      resolve('examples/scintillator.json'),
      ...`--photons 3001 --weights --renderer gpu --picture none ${more}`.split(' '),
    ]);
  for (const shard of ['1/2', '2/2']) assert.equal(run(`--shard ${shard} --hits hits.csv`).status, 0);
  run('--out whole --hits whole/hits.csv --channels whole/channels.csv');
  assert.equal(render('merge out --channels channels.csv').status, 0);
  assert.deepEqual(json('out/report.json').photons, json('whole/report.json').photons);
  const rows = (...names) => names.flatMap((name) => readFileSync(path(name), 'utf8').split('\n').slice(1, -1));
  assert.deepEqual(
    rows('hits.1-of-2.csv', 'hits.2-of-2.csv', 'channels.csv'),
    rows('whole/hits.csv', 'whole/channels.csv'),
  );
});

test('more shards than frames, and an adapter by number or name', () => {
  const { render, json, path } = workspace();
  assert.equal(render('--scene rgb --size 8 --adapter 1 --shard 1/2').status, 0);
  const { frames, adapter } = json('out/report.1-of-2.json');
  assert.equal(
    render(`--scene rgb --size 8 --adapter ${adapter.name.slice(0, 6).toUpperCase()} --shard 2/2`).status,
    0,
  );
  assert.deepEqual([frames, json('out/report.2-of-2.json').adapter, framesOf(path('out')).length], [0, adapter, 1]);
  assert.match(render('--scene rgb --adapter voodoo').stderr, /no adapter "voodoo"; they are 1: /);
  assert.match(render('--scene rgb --shard 0/2').stderr, /I from 1 to N/);
});
