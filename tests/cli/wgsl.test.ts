// A user's WGSL, light and trails, through the command.
import assert from 'node:assert/strict';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { test } from 'node:test';
import { workspace } from '../support/cli.js';
import { decode, pixelAt } from '../support/pictures.js';

const { path, render } = workspace();
cpSync('fixtures/cases/wgsl', path('.'), { recursive: true });
cpSync('examples', path('examples'), { recursive: true });

const STILL = 'fn advance(before: Particle, index: u32) -> Particle { return before; }';
const image = (name) => decode(readFileSync(path(name)));

function draws(flags) {
  const { status, stderr, stdout } = render(flags);
  assert.equal(status, 0, `${flags}: ${stderr}${stdout}`);
  return stdout;
}

function refuses(flags, message) {
  const { status, stderr } = render(`${flags} --size 16`);
  assert.equal(status, 2, flags);
  assert.match(stderr, message);
}

const pickedAt = (flags, at) => JSON.parse(draws(`pick ${flags} --at ${at} --json`)).particles;

test("Flurry's own names are hidden: none clashes, and none can be reached", () => {
  refuses('--scene nbody.wgsl', /nbody\.wgsl:9:\d+: unresolved value 'job'[^]*particleAt\(j\) and particleCount/);
  writeFileSync(
    path('own.wgsl'),
    `fn main() {} fn hash() {} fn neighbors() {} const time = 1; var<private> job: f32;\n${STILL}`,
  );
  for (const name of ['names', 'step_diagnostic', 'own']) draws(`--scene ${name}.wgsl --size 16 --out ${name}.png`);
  writeFileSync(path('bound.wgsl'), `${STILL}\n@group(0) @binding(1) var<storage, read_write> mine: array<f32>;`);
  refuses('--scene bound.wgsl', /bound\.wgsl:2: a step has no buffers/);
  writeFileSync(
    path('open.wgsl'),
    `/* a /* nested */ fn spawn */ diagnostic(off, derivative_uniformity);\n${STILL}\nfn f() {`,
  );
  refuses('--scene open.wgsl', /open\.wgsl:3:/);
});

test('indices stay in their arrays, and workgroup memory starts at zero in every step', () => {
  const flags = '--count 20000 --size 32 --start 3';
  writeFileSync(
    path('clamped.wgsl'),
    readFileSync(path('step_index.wgsl'), 'utf8').replace('speeds[index]', 'speeds[min(index, 3u)]'),
  );
  for (const name of ['step_index', 'clamped', 'step_workgroup', 'step_still'])
    draws(`--scene ${name}.wgsl ${flags} --out ${name}.png`);
  draws('diff step_workgroup.png step_still.png');
  draws('diff step_index.png clamped.png');
});

test('parameters are set, checked and saved', () => {
  const topOf = (name) => Math.floor(image(name).pixels.findIndex((level) => level < 250) / 4 / 100);
  const flags = '--scene fountain.wgsl --count 500 --size 100 --start 150';
  draws(`${flags} --out high.png`);
  draws(`${flags} --param GRAVITY=2 --out low.png --save-scene low.json`);
  assert.ok(topOf('low.png') > topOf('high.png') + 30);
  draws('--scene low.json --out saved.png');
  draws('diff low.png saved.png');
  refuses('--scene fountain.wgsl --param GRAVTY=2', /no parameter "GRAVTY"\. Did you mean GRAVITY\? It has GRAVITY/);
  refuses('--scene fountain.wgsl --param GRAVITY=much', /type f32, and cannot be "much"/);
  refuses('--scene flock --param REACH=1', /--param does not apply to flock/);
  writeFileSync(path('unset.wgsl'), `@id(3) override N: u32;\n${STILL}`);
  refuses('--scene unset.wgsl', /give --param N=VALUE/);
  refuses('--scene unset.wgsl --param N=-1', /type u32/);
  draws('--scene unset.wgsl --param N=1 --size 16 --out n.png');
});

test("velocities come from a file's columns, in its units, with any substeps and view", () => {
  const flags = '-i moving.csv --step velocity.wgsl --radius 2px --size 1000 --start 40';
  assert.deepEqual(
    pickedAt(`${flags} --view 0,0,1,1`, '542,458').map(({ row }) => row),
    [0],
  );
  assert.deepEqual(
    pickedAt(`${flags} --view 0,0,2,4 --aspect stretch --substeps 7`, '229,891').map(({ row }) => row),
    [1],
  );
  assert.deepEqual(
    pickedAt(`${flags} --view 0,0,1,1 --zoom 1:2 --frames 1`, '583,416').map(({ row }) => row),
    [0],
  );
});

test('light adds up, on black or on nothing, alone and in layers, on both renderers', () => {
  writeFileSync(path('lamps.csv'), 'x,y,color\n0,0,#800000\n0,0,#004000\n0,0,#400000\n');
  const flags = '-i lamps.csv --view -1,-1,1,1 --radius 9px --alpha 1 --size 32 --check';
  for (const renderer of ['gpu', 'cpu']) {
    for (const [more, expected] of [
      ['--blend add', [192, 64, 0, 255]],
      ['--blend add --background transparent', [255, 85, 0, 192]],
      ['--layer --color #0000ff --layer --blend add', [192, 64, 255, 255]],
      ['--background transparent --layer --blend add --layer --blend add', [255, 128, 0, 255]],
    ]) {
      draws(`--renderer ${renderer} --out lamps.png ${flags} ${more}`);
      assert.deepEqual(pixelAt(image('lamps.png'), 16, 16), expected, more);
    }
  }
});

test("a trajectory's trails fade by equal steps, whatever the stride", () => {
  writeFileSync(path('walk.csv'), `t,x,y\n${[0, 1, 2, 3, 4, 5].map((t) => `${t},${10 * t + 5},5`).join('\n')}`);
  for (const renderer of ['gpu', 'cpu']) {
    draws(
      `-i walk.csv --frame-by t --view 0,0,60,10 --size 60x10 --radius 3px --color black --alpha 1 --trails 4 --stride 2 --check -r ${renderer} -o walk`,
    );
    const reds = (name) => [5, 15, 25, 35, 45, 55].map((x) => pixelAt(image(`walk/frame_000${name}.png`), x, 5)[0]);
    assert.deepEqual(
      reds(4).map((red) => Math.round(red / 63.75)),
      [4, 3, 2, 1, 0, 4],
    );
    assert.deepEqual(reds(0), [0, 255, 255, 255, 255, 255]);
  }
  refuses('--scene dust10M --trails 9', /over the 33554432 that trails can hold/);
});

test('with light, trails and a moving view, shards, a late start and the CPU give the frames of one run', () => {
  for (const [i, scene] of [
    'flock --zoom 1:3',
    'examples/flock.wgsl --count 900 --substeps 2 --blend add --trails 4',
  ].entries()) {
    const flags = `--scene ${scene} --size 96x64 --frames 12`;
    draws(`${flags} --check --out whole${i}`);
    for (const shard of [1, 2, 3])
      draws(`${flags} --shard ${shard}/3 ${i === 0 ? '-r cpu' : '-r gpu'} --out parts${i}`);
    draws(`diff whole${i} parts${i}`);
  }
  draws(
    '--scene examples/flock.wgsl --count 900 --substeps 2 --blend add --trails 4 --size 96x64 --start 11 --out late.png',
  );
  draws('diff whole1/frame_0011.png late.png');
});

test("300 frames of a user's flock are the same twice", () => {
  for (const out of ['first', 'second'])
    draws(`--scene examples/flock.wgsl --count 2000 --size 32 --frames 300 -o ${out}`);
  draws('diff first second');
  assert.equal(render('diff first/frame_0298.png first/frame_0299.png').status, 1);
});

test('a built-in scene takes a view, and keeps it in a saved scene', () => {
  draws('--scene rgb --size 200 -o all.png');
  draws('--scene rgb --size 100 --view 0.5,0.25,1,0.75 --check -o part.png --save-scene part.json');
  for (const x of [2, 20, 50, 90])
    assert.deepEqual(pixelAt(image('part.png'), x, 50), pixelAt(image('all.png'), 100 + x, 100));
  draws('--scene part.json -o again.png');
  draws('diff part.png again.png');
  refuses('--scene rgb --camera xz', /needs 3-D data/);
});

test("a file that is named as the argument gets the usual summary, and not the course's total", () => {
  writeFileSync(path('mine.wgsl'), STILL);
  writeFileSync(path('mine.json'), JSON.stringify({ version: 1, scene: 'rgb' }));
  for (const name of ['mine.wgsl', 'mine.json']) {
    const stdout = draws(`${name} --size 16 --out mine.png`);
    assert.match(stdout, /1 frame of 16×16/);
    assert.doesNotMatch(stdout, /Total:/);
  }
  assert.match(draws('mine.wgsl --size 16 -b 0:1 -f mine'), /^Total: [\d.]+ ms\n$/);
});
