import assert from 'node:assert/strict';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { test } from 'node:test';
import { workspace } from '../support/cli.js';
import { readAll } from '../support/tables.js';

const EXAMPLE = resolve('examples/scintillator.json');

test('photons give a checked report, tables that agree, a picture and a page', async () => {
  const { render, json, path } = workspace();
  const run = (more) => render(['photons', '--input', EXAMPLE, ...`--photons 4e3 --size 64 ${more}`.split(' ')]);
  const { status, stdout, stderr } = run('--check --hits hits.npy --channels channels.csv --html');
  assert.equal(status, 0, stderr);
  assert.match(stdout, /efficiency [\d.]+%, with a 95% interval.*check passed against 4,000 photons/s);
  const { photons, check } = json('out/report.json');
  assert.deepEqual(
    [photons.emitted, Object.values(photons.outcomes).reduce((a, b) => a + b), check.passed],
    [4000, 4000, true],
  );
  assert.ok(photons.interval[0] < photons.efficiency && photons.efficiency < photons.interval[1]);
  assert.ok(existsSync(path('out/frame_0000.png')));
  assert.match(readFileSync(path('out/index.html'), 'utf8'), /Arrival times.*<polyline.*Wavelengths.*<polyline/s);

  assert.equal(run('--renderer gpu --hits hits.csv --picture map --out map.png').status, 0);
  const [binary, text, channels] = await Promise.all(
    ['hits.npy', 'hits.csv', 'channels.csv'].map(async (name) => (await readAll(path(name))).frames[0]),
  );
  assert.equal(binary.photon.length, photons.outcomes.detected);
  assert.deepEqual(Object.values(text).flat().map(Math.fround), Object.values(binary).flat());
  assert.deepEqual(
    channels.hits,
    channels.channel.map((channel) => binary.channel.filter((hit) => hit === channel).length),
  );
});

test('neighbours keep the rows of their file', () => {
  const { render, path } = workspace();
  writeFileSync(path('a.csv'), 'X;Y\n0;0\nNA;1\n3;0\n1;0\n2;0\n');
  for (const more of ['--check', '--renderer cpu']) {
    assert.equal(render(`neighbors --input a.csv --k 2 --out n.csv ${more}`).status, 0);
    assert.equal(readFileSync(path('n.csv'), 'utf8'), '3,4\n-1,-1\n4,3\n0,4\n2,3\n');
  }
  assert.match(render('neighbors --input a.csv --k 4 --out n.npy').stderr, /4 points are too few for 4 neighbours/);
  assert.match(
    render('--input a.csv --color density --size 32 --check').stderr,
    /density, through viridis .* on a log scale/,
  );
});
