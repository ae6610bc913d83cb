import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { argumentsOf, FOLDER, hashOf, LATER_CASES } from '../../release/cases.js';
import { sticksOf } from '../../support/cases.js';
import { BIN, workspace } from '../../support/cli.js';

const { adapter, sha256 } = JSON.parse(readFileSync(join(FOLDER, 'hashes.json'), 'utf8'));
const render = (...args) => spawnSync(process.execPath, [BIN, ...args], { cwd: FOLDER, encoding: 'utf8' });

for (const name of Object.keys(LATER_CASES)) {
  test(`${name} passes its check, and has the pixels that it has on ${adapter.name}`, () => {
    const { path, picture } = workspace();
    const run = render(...argumentsOf(name, path('a.png')), '--check');
    assert.equal(run.status, 0, run.stderr);
    assert.equal(hashOf(picture('a.png')), sha256[name]);
  });
}

/** The pairs of rows that are joined in the only frame of an XYZ file. */
async function bondsIn(atoms, options, comment = '') {
  const { path } = workspace();
  writeFileSync(path('a.xyz'), `${atoms.length}\n${comment}\n${atoms.join('\n')}\n`);
  return sticksOf(path('a.xyz'), { style: 'ball-and-stick', ...options });
}

test('bonds come from the elements or a distance, follow a filter, and do not cross the cell', async () => {
  const water = ['O 0.2 5 5', 'H 1.16 5 5', 'H -0.04 5.93 5'];
  assert.deepEqual(await bondsIn(water), ['0-1', '0-2']);
  assert.deepEqual(await bondsIn(water, { bonds: 1.6 }), ['0-1', '0-2', '1-2']);
  assert.deepEqual(await bondsIn(water, { bonds: 'none' }), []);
  assert.deepEqual(await bondsIn(water, { where: 'x < 1' }), ['0-1']);
  assert.deepEqual(await bondsIn([...water.slice(0, 2), 'H 9.96 5.93 5'], {}, 'Lattice="10 0 0 0 10 0 0 0 10"'), [
    '0-1',
  ]);
});

test('a mesh from --with is drawn, and a surface is saved by --mesh', () => {
  const { path, picture } = workspace();
  const water = ['-i', 'inputs/water.xyz', '-s', '32', '--quality', 'draft', '--frames', '1'];
  assert.equal(render(...water, '--style', 'surface', '--mesh', path('skin.stl'), '-o', path('a.png')).status, 0);
  const run = render(
    ...water,
    '--style',
    'licorice',
    '--with',
    `${path('skin.stl')}=lime`,
    '--shading',
    'flat',
    '--check',
    '-o',
    path('b.png'),
  );
  assert.equal(run.status, 0, run.stderr);
  const greens = picture('b.png').pixels.filter((level, i, all) => i % 4 === 1 && level === 255 && all[i - 1] === 0);
  assert.ok(greens.length > 100);
});

test('flags that do not go together say why', () => {
  const { path } = workspace();
  for (const [flags, message] of [
    ['-i inputs/cloud.csv --style discs --shadows', /--shadows is for solids/],
    ['-i inputs/water.xyz --style spacefill --radii O', /NAME=RADIUS/],
    ['-i inputs/cloud.csv --style solid --z none', /3-D|z/],
  ]) {
    const run = render(...flags.split(' '), '-o', path('a.png'));
    assert.equal(run.status, 2, flags);
    assert.match(run.stderr, message);
  }
});
