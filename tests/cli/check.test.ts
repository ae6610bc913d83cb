// What `--check` proves, what it says, and what a run does with an earlier run's failures.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { test } from 'node:test';
import { Progress } from '../../src/cli/progress.js';
import { overruleByPlainPixels } from '../../src/render/plain-pixels.js';
import { BIN, NO_DRIVER, workspace } from '../support/cli.js';
import { assertWithin } from '../support/pictures.js';

function withInputs() {
  const space = workspace();
  for (const folder of ['fixtures/cases/checks', 'fixtures/release/inputs'])
    cpSync(folder, space.path(), { recursive: true });
  return space;
}

for (const [args, stages] of [
  ['--scene snow', ['circles']],
  ['-i cloud.csv --color density', ['density', 'circles']],
  ['-i water.xyz --style licorice', ['bonds', 'tracing']],
  ['-i water.xyz --style surface --quality draft', ['surface colours', 'tracing']],
  ['-i cloud.csv --aggregate mean:y --smoothing 2px', ['smoothing']],
  ['isosurface -i ring.nrrd --iso 160', ['tracing']],
]) {
  test(`the CPU renderer passes ${args} --check with no driver, and says what was compared`, () => {
    const { render, json } = withInputs();
    const { status, stdout, stderr } = render(`${args} -s 24 --frames 1 -r cpu --check`, NO_DRIVER);
    assert.equal(status, 0, stderr + stdout);
    const { check, renderer, adapter } = json('out/report.json');
    assert.deepEqual([renderer, adapter.driver, Object.keys(check.stages)], ['cpu', 'the CPU renderer', stages]);
    for (const stage of stages) assert.ok(stdout.includes(`${stage}: ${check.stages[stage]}\n`));
  });
}

test('--check alone still needs an adapter, and photons on the CPU have nothing to be compared with', () => {
  const { render } = workspace();
  assert.equal(render('--scene rgb -s 8 --check', NO_DRIVER).status, 3);
  assert.match(render('photons --scene prism -n 100 -r cpu --check').stderr, /needs a GPU or a software driver/);
});

test('the plain tracer takes every pixel of a small scene, and a sample of a large one', () => {
  const { render } = withInputs();
  const said = (args) => /tracing: (.*)/.exec(render(`${args} --frames 1 --style solid --check`).stdout)[1];
  assert.equal(
    said('-i water.xyz -s 32'),
    'every pixel, by the plain reference; every pixel, by the tuned CPU renderer',
  );
  assert.match(
    said('-i cloud.csv -s 128 --radius 0.2'),
    /^a seeded sample of [\d,]+ pixels, by the plain reference; every pixel, by the tuned/,
  );
});

test('a tuned renderer that differs from the plain reference fails, and the plain pixel is the expected one', async () => {
  const image = { width: 2, height: 1, pixels: Uint8Array.of(9, 9, 9, 255, 50, 60, 70, 255) };
  const draw = (pixels) => Uint8Array.from(pixels.flatMap((pixel) => [[9, 9, 10, 255], [50, 62, 70, 255]][pixel])); // prettier-ignore
  const { problem } = await overruleByPlainPixels(image, 0, 'cpu', {
    stage: 'tracing',
    tests: { empty: 1, covered: 2 },
    draw,
  });
  assert.equal(problem, 'the CPU renderer has RGBA 50 60 70 255 at (1, 0), and the plain reference 50 62 70 255');
  assert.deepEqual([...image.pixels.subarray(4)], [50, 62, 70, 255]);
});

for (const [args, name] of [
  ['-i water.xyz --style surface --shadows --frames 1 -s 96', 'a molecular surface'],
  ['-i cancel.csv --aggregate sum:v -s 8', 'values that cancel'],
  ['-i cancel.csv --aggregate sum:v --smoothing 3px -s 16', 'smoothed values that cancel'],
]) {
  test(`both renderers draw ${name} alike`, async () => {
    const { render, picture } = withInputs();
    assert.equal(render(`${args} --check -o gpu.png`).status, 0);
    assert.equal(render(`${args} -r cpu -o cpu.png`).status, 0);
    await assertWithin(1, picture('cpu.png'), picture('gpu.png'), name);
  });
}

test("neighbours are those of the file's own float64 numbers", () => {
  const { render, path } = withInputs();
  for (const renderer of ['gpu', 'cpu']) {
    const { status, stderr } = render(`neighbors -i two_sites.csv -k 1 --check -o n.csv -r ${renderer} -q`);
    assert.deepEqual([status, stderr], [0, '']);
    assert.equal(readFileSync(path('n.csv'), 'utf8').trim().split('\n').join(), '2,0,0,6,3,6,3');
  }
});

test('WGSL that leaves nothing to see gets a warning with the cause', () => {
  const { render, path, json } = withInputs();
  const warningOf = (args) => /warning: (.*)/.exec(render(`${args} --size 64 -q`).stderr)?.[1];
  const withChange = (change) => {
    writeFileSync(
      path('a.wgsl'),
      `fn advance(before: Particle, index: u32) -> Particle { var p = before; ${change} return p; }`,
    );
    return '--scene a.wgsl --count 600';
  };
  assert.match(
    warningOf('--scene nan.wgsl --count 600 --check'),
    /frame 0: it has 600 particles with a position that is NaN/,
  );
  assert.match(json('out/report.json').warnings[0], /NaN/);
  assert.match(warningOf('--scene offscreen.wgsl --count 600'), /600 particles outside the picture/);
  assert.match(warningOf('-i cloud.csv --step offscreen.wgsl'), /particles outside the picture/);
  assert.match(
    warningOf(withChange('if index < 200u { p.radius = 0.0; } else { p.color.a = 0.0; }')),
    /200 particles with a radius that is 0.*, and 400 particles with an opacity of 0/,
  );
  assert.match(warningOf(`${withChange('p.position.y -= 0.6;')} --frames 4`), /frame 1, and in 2 later frames/);
  assert.equal(warningOf(`${withChange('if index > 0u { p.position.x = 7.0; }')} --frames 1 -o one.png`), undefined);
});

test("an earlier run's failed check is removed by the next run, and the user's files stay", () => {
  const { render, path } = withInputs();
  const FAILING = '--scene faint.wgsl --count 1000000 --size 8 --check --html';
  assert.equal(render(`${FAILING} -o a`).status, 1);
  assert.equal(readdirSync(path('a/check')).length, 3);
  cpSync(path('a'), path('b'), { recursive: true });
  cpSync(path('a/check'), path('c_check'), { recursive: true });
  cpSync(path('a/index.html'), path('c.html'));
  writeFileSync(path('b/check/notes.txt'), 'mine');
  writeFileSync(path('b/index.html'), '<p>mine</p>');
  assert.equal(render(`${FAILING} -o a --resume`).status, 1, 'a frame that failed is checked again');
  for (const out of ['a', 'b', 'c.png']) assert.equal(render(`--scene rgb --size 8 --check -o ${out}`).status, 0);
  assert.deepEqual(readdirSync(path('a')), ['frame_0000.png', 'report.json']);
  assert.deepEqual(readdirSync(path('b/check')), ['notes.txt']);
  assert.equal(readFileSync(path('b/index.html'), 'utf8'), '<p>mine</p>');
  assert.ok(!existsSync(path('c_check')) && !existsSync(path('c.html')));
});

test('a resumed run that has nothing left to draw still checks a frame', () => {
  const { render } = workspace();
  render('--scene fireworks --frames 3 -s 8 -r gpu');
  assert.match(
    render('--scene fireworks --frames 3 -s 8 --resume --check').stdout,
    /check passed: 1 frame, .*2 frames from an earlier run went unchecked/,
  );
});

test('the report says which stages overlap, and its peak memory is its own', () => {
  const { path, json } = workspace();
  const parent = `const held = Buffer.alloc(2 ** 30, 1);
    require('node:child_process').execFileSync(process.execPath, process.argv.slice(1), { stdio: 'inherit' });`;
  const run = spawnSync(
    process.execPath,
    ['-e', parent, '--', BIN, ...'--scene rgb -s 8 -r cpu -o'.split(' '), path('out')],
    { encoding: 'utf8' },
  );
  assert.match(run.stdout, /write .* overlaps the other stages/);
  const { timing, memory } = json('out/report.json');
  assert.deepEqual(timing.overlapping, ['encode', 'write']);
  assert.ok(memory.hostPeakBytes > 2e7 && memory.hostPeakBytes < 5e8, String(memory.hostPeakBytes));
});

test('the time left follows the recent pace, and not the time taken to start', () => {
  let now = 0;
  const lines = [];
  const progress = new Progress(1000, 'frames', { isTTY: true, write: (line) => lines.push(line) }, () => now);
  const advance = (frames, ms) => {
    for (let frame = 0; frame < frames; frame++) {
      now += ms;
      progress.advance();
    }
    return lines.at(-1);
  };
  assert.doesNotMatch(advance(1, 60_000), /left/);
  assert.match(advance(99, 100), /100\/1000 frames, 10 a second, about 90 s left/);
  assert.match(advance(100, 500), /200\/1000 frames, 2 a second, about 400 s left/);
});
