import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { test } from 'node:test';
import { Progress } from '../../src/cli/progress.js';
import { NO_DRIVER, workspace } from '../support/cli.js';
import { pixelAt } from '../support/pictures.js';

test('a checked run writes numbered frames and a report', () => {
  const { render, path, json, picture } = workspace();
  const { status, stdout } = render('--scene snowflakes --start 9 --frames 2 --size 120x80 --seed 3 --check');
  assert.equal(status, 0);
  assert.match(stdout, /check passed: 2 frames/);
  assert.deepEqual(readdirSync(path('out')), ['frame_0009.png', 'frame_0010.png', 'report.json']);
  assert.equal(picture('out/frame_0010.png').height, 80);
  const report = json('out/report.json');
  assert.deepEqual(
    [report.version, report.renderer, report.frames, report.seed, report.check.passed],
    [1, 'gpu', 2, 3, true],
  );
  assert.ok(report.adapter.name && typeof report.adapter.software === 'boolean' && report.timing.startup > 0);
  for (const stage of ['animate', 'bin', 'shade', 'encode', 'write']) {
    const { median, p95, total } = report.timing.stages[stage];
    assert.ok(median > 0 && median <= p95 && p95 <= total, stage);
  }
});

test('--check fails when two overlapping circles are swapped', () => {
  const { path, json, picture } = workspace();
  const script = ['--import', 'tsx', 'tests/support/swapped-circles.ts', path('out')];
  const { status, stdout } = spawnSync(process.execPath, script, { encoding: 'utf8' });
  assert.equal(status, 1);
  assert.match(
    stdout,
    /frame 3: .* at \(\d+, \d+\), is off by 63: expected RGBA 128 64 191 255, actual 191 64 128 255/,
  );
  assert.equal(json('out/report.json').check.passed, false);
  assert.deepEqual(pixelAt(picture('out/check/frame_0003.expected.png'), 20, 20), [128, 64, 191, 255]);
  assert.deepEqual(pixelAt(picture('out/check/frame_0003.actual.png'), 20, 20), [191, 64, 128, 255]);
  assert.deepEqual(pixelAt(picture('out/check/frame_0003.difference.png'), 20, 20), [255, 0, 0, 255]);
});

test('with no adapter, auto draws on the CPU and says so, and gpu fails', () => {
  const { render, json } = workspace();
  const auto = render('--scene rgb --size 32', NO_DRIVER);
  assert.equal(auto.status, 0);
  assert.match(auto.stderr, /^Working on the CPU: no GPU was found/m);
  assert.equal(json('out/report.json').renderer, 'cpu');
  for (const flags of ['--renderer gpu', '--check']) {
    const { status, stderr } = render(`--scene rgb ${flags}`, NO_DRIVER);
    assert.equal(status, 3);
    assert.match(stderr, /render doctor/);
  }
});

test("the course's scripts work as they are", () => {
  const { render, path } = workspace();
  for (const command of [
    '-c rand10k -s 64 -S 7 -f logs/output',
    '-r cuda -b 0:4 rgb -s 64 -f logs/output',
    '-r cpuref -b 5:6 rgb -s 64 -f logs/output',
  ]) {
    const { status, stdout } = render(command);
    assert.equal(status, 0);
    assert.match(stdout, /^Total: \d+\.\d{4} ms\n$/);
  }
  assert.deepEqual(
    readdirSync(path('logs')),
    [0, 1, 2, 3, 5].map((frame) => `output_000${frame}.ppm`),
  );
  assert.equal(readFileSync(path('logs/output_0000.ppm')).length, 'P6\n64 64\n255\n'.length + 3 * 64 * 64);
  assert.equal(render('diff logs/output_0000.ppm logs/output_0005.ppm').status, 0);
});

test('bad usage gets a message, exit 2, no stack trace and no files', () => {
  const { render, path } = workspace();
  for (const [command, message] of [
    ['--scene snowflaks', /Did you mean snowflakes\?/],
    ['--scene rgb --frmes 2', /Did you mean --frames\?/],
    ['dcotor', /Did you mean doctor\?/],
    ['--scene rgb --renderer gup', /Did you mean gpu\?/],
    ['--scene rgb --size 16385', /1 to 16384/],
    ['--scene rgb --size 0x5', /1 to 16384/],
    ['--scene rgb --frames 1.5', /whole number/],
    ['--scene rgb --seed 2147483647', /0 to 2147483646/],
    ['--scene rgb --frames 2 --out a.png', /holds one frame/],
    ['--scene rgb --out a.jpg', /cannot write .jpg/],
    ['rgb -b 4:4', /START:END/],
    ['--size 8', /say what to draw/],
    ['bench rand10', /Did you mean rand10k\?/],
  ]) {
    const { status, stderr } = render(command);
    assert.equal(status, 2, command);
    assert.match(stderr, message);
    assert.doesNotMatch(stderr, /\n\s+at /);
  }
  assert.deepEqual(readdirSync(path()), []);
});

test('NAME.png writes that one file, and an unwritable place is a system failure', () => {
  const { render, path } = workspace();
  assert.equal(render('--scene RGB --size 9 --renderer cpu --quiet --out deep/a.PNG').stdout, '');
  assert.deepEqual(readdirSync(path('deep')), ['a.PNG']);
  const { status, stderr } = render('--scene rgb --renderer cpu --out deep/a.PNG/frames');
  assert.equal(status, 3);
  assert.match(stderr, /cannot write deep.a.PNG.frames: not a directory/);
});

test('progress is a bar on a terminal, and silent elsewhere in a short run', async () => {
  const [terminal, log] = [true, false].map((isTTY) => ({
    isTTY,
    text: '',
    write(text) {
      this.text += text;
    },
  }));
  const bars = [new Progress(4, 'frames', terminal), new Progress(4, 'frames', log)];
  await new Promise((resolve) => setTimeout(resolve, 120));
  for (const bar of bars) bar.advance();
  assert.match(terminal.text, /^\r█{6}░{18} 1\/4 frames/);
  assert.equal(log.text, '');
});

test('scenes, doctor and help', () => {
  const { render } = workspace();
  assert.equal(JSON.parse(render('scenes --json').stdout).length, 20);
  assert.match(render('scenes').stdout, /cluster10M +10,000,000 +still/);
  assert.match(render('--help').stdout, /Examples:/);
  const doctor = render('doctor');
  assert.equal(doctor.status, 0);
  assert.match(doctor.stdout, /maxStorageBufferBindingSize.*check +passed/s);
});

test("bench's help names the group of large files", () => {
  assert.match(workspace().render('bench --help').stdout, /the\s+groups[^]*\slarge,/);
});

test('bench writes JSON, and fails against a faster baseline only', () => {
  const { render, json, path } = workspace();
  assert.equal(render('bench rgb --peers --json a.json').status, 0);
  const report = json('a.json');
  const [result] = report.results;
  assert.ok(result.name === 'rgb' && result.ms > 0 && result.gpuPeakBytes >= 4 * 1024 ** 2);
  assert.equal(result.floorMs > 0, !report.adapter.software);
  assert.deepEqual(Object.keys(result.peers), ['CPU reference', 'pngjs', 'Skia']);
  const against = (changes) => {
    writeFileSync(path('b.json'), JSON.stringify({ ...report, ...changes }));
    return render('bench rgb --baseline b.json').status;
  };
  assert.equal(against({ results: [{ name: 'rgb', ms: 1e9, spread: 0 }] }), 0);
  // The spread is below zero, so that no amount of noise can excuse the slowdown.
  assert.equal(against({ results: [{ name: 'rgb', ms: 1e-9, spread: -1e9 }] }), 1);
  assert.equal(against({ adapter: { name: 'another' } }), 2);
  assert.equal(against({ results: 7 }), 2);
  assert.ok(!existsSync(path('out')));
});
