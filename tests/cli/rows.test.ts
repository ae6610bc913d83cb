import assert from 'node:assert/strict';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { test } from 'node:test';
import { workspace } from '../support/cli.js';
import { lammpsFrame } from '../support/tables.js';

function withDump() {
  const space = workspace();
  const frame = (f) => lammpsFrame('id type x y z vx', [`1 1 ${f} 1 1 3`, `2 2 ${f + 8} 2 1 -4`, '3 2 5 5 5 0']);
  writeFileSync(space.path('a.dump'), [0, 1, 2, 3, 4, 5, 6].map(frame).join(''));
  return space;
}

test('strided shards keep the numbers of their frames, and merge', () => {
  const { render, path, json } = withDump();
  const flags = [
    '-i',
    'a.dump',
    '--start',
    '-6',
    '--stride',
    '2',
    '--where',
    'speed > 0',
    '--define',
    'v=vx',
    '--define',
    'speed=abs(v)',
    '-s',
    '16',
  ];
  for (const shard of ['1/2', '2/2']) assert.equal(render([...flags, '--shard', shard]).status, 0);
  assert.equal(render('merge out').status, 0);
  assert.deepEqual(
    readdirSync(path('out')).filter((name) => name.endsWith('.png')),
    ['frame_0001.png', 'frame_0003.png', 'frame_0005.png'],
  );
  const { start, stride, frames } = json('out/report.json');
  assert.deepEqual([start, stride, frames], [1, 2, 3]);
  assert.match(render([...flags, '--resume']).stderr, /3 of 3 frames are there already/);
});

test('inspect and neighbors take the row and frame flags', () => {
  const { render, path } = withDump();
  const { frames, particles, bounds } = JSON.parse(
    render('inspect a.dump --start -1 --wrap --replicate 2,1,1 --where type==2 --json').stdout,
  );
  assert.deepEqual([frames, particles, bounds.x], [1, 4, [4, 15]]);
  assert.equal(render('neighbors -i a.dump --start -1 --where id!=3 -k 1 -o n.csv').status, 0);
  assert.equal(readFileSync(path('n.csv'), 'utf8'), '1\n0\n-1\n');
});

test('flags that cannot apply are refused', () => {
  const { render } = withDump();
  for (const [args, message] of [
    ['--scene rgb --where x>1', /--where applies to no layer/],
    ['--scene snow --start -1', /no last frame/],
    ['isosurface --scene sphere --start -1', /no last one/],
    ['-i a.dump --where tpye==9', /Did you mean type\?/],
    ['-i a.dump --where type==9', /the filter keeps nothing/],
    ['-i a.dump --replicate 2,0,1', /whole number from 1/],
  ]) {
    const { status, stderr } = render(args);
    assert.equal(status, 2, args);
    assert.match(stderr, message);
  }
});
