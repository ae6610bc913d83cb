// Checks that must fail when something is wrong.
import assert from 'node:assert/strict';
import { cpSync, readdirSync, readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { test } from 'node:test';
import { fileScene } from '../../src/index.js';
import { workspace } from '../support/cli.js';
import { dataOf, drawImage } from '../support/pictures.js';

function withCases() {
  const space = workspace();
  cpSync('fixtures/cases', space.path(), { recursive: true });
  return space;
}

function assertExit({ status, stdout, stderr }, expected, pattern = /^/) {
  assert.equal(status, expected, stdout + stderr);
  assert.match(stdout + stderr, pattern);
}

const SMALL = '-r cpu -s 16';

test('diff goes into subfolders', () => {
  const { render, path } = withCases();
  assertExit(render('diff nested/base nested/new --out d'), 1, /login\.spec\/form\.png/);
  assert.equal(readdirSync(path('d/login.spec')).length, 3);
  rmSync(path('nested/new/login.spec'), { recursive: true });
  assertExit(render('diff nested/base nested/new'), 1, /login\.spec\/form\.png/);
});

test('output that cannot be written is a failure', { skip: process.platform !== 'linux' && 'needs /dev/full' }, () => {
  const { shell } = withCases();
  for (const command of ['inspect noise.csv --json', 'scenes', `rgb ${SMALL} --out -`])
    assertExit(shell(`render ${command} >/dev/full`), 3, /stdout/);
});

test("a Parquet page's checksum is checked", () => {
  assertExit(withCases().render('inspect damaged.parquet'), 2, /checksum is wrong/);
});

test('merge refuses shards of different inputs', () => {
  for (const change of [
    (path) => cpSync(path('t40.xyz'), path('a.xyz')),
    (path) => writeFileSync(path('a.xyz'), `${readFileSync(path('a.xyz'))}\n`),
  ]) {
    const { render, path } = withCases();
    cpSync(path('t20.xyz'), path('a.xyz'));
    assertExit(render(`-i a.xyz ${SMALL} --shard 1/2`), 0);
    change(path);
    assertExit(render(`-i a.xyz ${SMALL} --shard 2/2`), 0);
    assertExit(render('merge out'), 2, /the input changed/);
  }
});

test('merge refuses a gap, an empty frame, and a frame of another run', () => {
  const { render, path, json } = workspace();
  for (const shard of ['1/2', '2/2']) render(`--scene fireworks --frames 4 ${SMALL} --shard ${shard}`);
  cpSync(path('out'), path('good'), { recursive: true });
  const faults = [
    [() => truncateSync(path('out/frame_0001.png')), /empty or damaged/],
    [() => cpSync(path('out/frame_0002.png'), path('out/frame_0001.png')), /another run/],
    [() => render(`--scene fireworks --seed 5 --start 1 ${SMALL} --report other.json`), /another run/],
    [
      () =>
        writeFileSync(
          path('out/report.2-of-2.json'),
          JSON.stringify({ ...json('out/report.2-of-2.json'), start: 3, frames: 1 }),
        ),
      /leaves off at 2/,
    ],
  ];
  for (const [damage, message] of faults) {
    damage();
    assertExit(render('merge out'), 2, message);
    cpSync(path('good'), path('out'), { recursive: true });
  }
  assertExit(render('merge out'), 0);
});

test('resume refuses a single frame of other settings, wherever it is', () => {
  const { render, path } = workspace();
  const run = `--scene fireworks --frames 30 ${SMALL}`;
  render(run);
  render(`${run} --seed 2 --out other`);
  cpSync(path('other/frame_0007.png'), path('out/frame_0007.png'));
  assertExit(render(`${run} --resume`), 2, /frame_0007/);
});

test('frames of another run in the folder get a warning, and a resumed page has all frames', () => {
  const { render, path } = workspace();
  render(`--scene rgb ${SMALL}`);
  const run = `--scene fireworks --start 1 --frames 4 ${SMALL}`;
  assertExit(render(run), 0, /1 frame from another run/);
  rmSync(path('out/frame_0002.png'));
  assertExit(render(`${run} --resume --html`), 0);
  assert.equal(readFileSync(path('out/index.html'), 'utf8').match(/data:image\/png/g).length, 4);
});

test('an input that is rewritten while it is in use is an error', async () => {
  const { path } = withCases();
  const scene = await fileScene(path('t20.xyz'), { style: 'discs' });
  dataOf(scene).particles.kept.clear();
  writeFileSync(path('t20.xyz'), readFileSync(path('t20.xyz'), 'utf8').replaceAll('1', '2').slice(0, -3));
  await assert.rejects(drawImage(undefined, scene, { width: 8, start: 3 }), /has changed/);
});

test('a picture goes to stdout, a long name is written, and -q is quiet', () => {
  const { shell, render, path } = workspace();
  const name = `${'n'.repeat(240)}.png`;
  assertExit(shell(`render --scene rgb ${SMALL} --out - >piped.png`), 0);
  assertExit(render(`--scene rgb ${SMALL} --out ${name}`), 0);
  assert.deepEqual(readFileSync(path('piped.png')), readFileSync(path(name)));
  assert.deepEqual(readdirSync(path()).sort(), [name, 'piped.png']);
  const { stdout, stderr } = render('--scene rgb -s 16 -r gpu -q');
  assert.equal(stdout + stderr, '');
});

test('a driver whose subgroups are not runs of threads gives the right pixels', () => {
  assertExit(
    workspace().render('--scene rand10k -s 64 --check', { env: { LP_NATIVE_VECTOR_WIDTH: '1024' } }),
    0,
    /check passed/,
  );
});

test('merge misses the frames of a shard that has lost them all, and a new shard outdates its report', () => {
  const { render, path } = workspace();
  const draw = (shard, out) => render(`--scene fireworks --frames 2 ${SMALL} --shard ${shard} --out ${out}`);
  draw('1/2', 'a');
  draw('2/2', 'b');
  assertExit(render('merge a b'), 0);
  draw('1/2', 'a');
  assert.ok(!readdirSync(path('a')).includes('report.json'));
  rmSync(path('b/frame_0001.png'));
  assertExit(render('merge a b'), 2, /frames that b.report\.2-of-2\.json counts are missing/);
  rmSync(path('a/frame_0000.png'));
  assertExit(render('merge a b'), 0, /none was checked/);
});

test("a partition's value is part of what a frame was made from", () => {
  const { render, shell, json } = workspace();
  shell('mkdir -p t/level=0.5 && printf "x,y\\n1,2\\n3,4\\n" >t/level=0.5/a.csv');
  const runOf = () => {
    assertExit(render(`-i t --concat --y level --view 0,0,4,4 ${SMALL}`), 0);
    return json('out/report.json').run;
  };
  const before = runOf();
  shell('mv t/level=0.5 t/level=2.5');
  assert.notEqual(runOf(), before);
});
