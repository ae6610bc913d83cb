import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  rmSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { test } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { Gpu } from '../../src/gpu/device.js';
import { builtInScene } from '../../src/index.js';
import { pictureSink } from '../../src/output/pictures.js';
import { writeFrames } from '../../src/output/write-frames.js';
import { rendererOn } from '../../src/render/renderer.js';
import { BIN, workspace } from '../support/cli.js';
import { decode } from '../support/pictures.js';

const FIREWORKS = '--scene fireworks --renderer gpu --size 96';
const contents = (folder) =>
  Object.fromEntries(
    readdirSync(folder)
      .filter((name) => name !== 'report.json')
      .map((name) => [name, readFileSync(`${folder}/${name}`)]),
  );

/** Sends `signal` once `isUnderWay`. */
async function interrupt(path, args, signal, isUnderWay) {
  const child = spawn(process.execPath, [BIN, ...args.split(' ')], { cwd: path() });
  let stderr = '';
  child.stderr.on('data', (text) => (stderr += text));
  while (child.exitCode === null && !isUnderWay()) await setTimeout(10);
  child.kill(signal);
  const deaf = globalThis.setTimeout(() => child.kill('SIGKILL'), 30_000);
  const [status, endedBy] = await once(child, 'close').finally(() => clearTimeout(deaf));
  // A shell gives the same status for both ways to end.
  return { status: endedBy === 'SIGINT' ? 130 : status, stderr };
}

for (const signal of ['SIGINT', 'SIGKILL']) {
  test(`after ${signal} every frame is whole, and --resume gives the bytes of an unbroken run`, async () => {
    const { render, path, json } = workspace();
    const { status, stderr } = await interrupt(path, `${FIREWORKS} --frames 100000`, signal, () =>
      existsSync(path('out/frame_0005.png')),
    );
    assert.deepEqual([status, /interrupted/.test(stderr)], signal === 'SIGINT' ? [130, true] : [null, false]);
    const names = readdirSync(path('out')).filter((name) => signal === 'SIGINT' || !name.startsWith('.'));
    for (const name of names) decode(readFileSync(path('out', name)));

    const frames = `--frames ${names.length + 20}`;
    truncateSync(path('out/frame_0002.png'), 50);
    writeFileSync(path('out/frame_0001.png'), readFileSync(path('out/frame_0001.png')).fill(7, 60, 64));
    const resumed = render(`${FIREWORKS} ${frames} --resume --check`);
    assert.match(resumed.stdout, /check passed: 22 frames.* from an earlier run went unchecked/);
    assert.deepEqual([resumed.status, json('out/report.json').resumed], [0, names.length - 2]);
    render(`${FIREWORKS} ${frames} --out whole`);
    assert.deepEqual(contents(path('out')), contents(path('whole')));
  });
}

test('--resume refuses frames of other settings, and a shorter run points out what it leaves', () => {
  const { render, path } = workspace();
  const cpu = '--scene fireworks --renderer cpu --size 32';
  render(`${cpu} --frames 4`);
  writeFileSync(path('out/notes.txt'), 'mine');
  const before = contents(path('out'));
  for (const other of [`${cpu} --seed 5`, cpu.replace('32', '33')]) {
    const { status, stderr } = render(`${other} --frames 6 --resume`);
    assert.deepEqual([status, /frame_0000\.png was made with other settings/.test(stderr)], [2, true]);
  }
  assert.match(
    render(`${cpu} --frames 2`).stderr,
    /also holds 2 frames from an earlier, longer run, starting at frame_0002\.png/,
  );
  assert.deepEqual(contents(path('out')), before);
});

test('--resume notices one changed file in the middle of a series', () => {
  const { render, path } = workspace();
  const write = (frame, x) => writeFileSync(path(`p${frame}.csv`), `x,y\n0,0\n9,9\n${x},5\n`);
  for (let frame = 0; frame < 20; frame++) write(frame, 2);
  const command = '--input p*.csv --renderer cpu --size 32 --resume';
  assert.equal(render(command).status, 0);
  write(9, 2);
  assert.equal(render(command).status, 0);
  write(9, 7);
  const { status, stderr } = render(command);
  assert.deepEqual([status, /frame_0009\.png was made with other settings or input/.test(stderr)], [2, true]);
});

test('a refused --resume leaves the mesh and the hits as they were', () => {
  const { render, path } = workspace();
  copyFileSync('examples/scintillator.json', path('scene.json'));
  for (const [folder, command, change] of [
    ['a', 'isosurface --scene gyroid --resolution 12 --mesh a/mesh.stl', '--iso 0.7'],
    ['b', 'photons --input scene.json -n 300 --hits b/hits.csv --channels b/channels.csv', '--seed 2'],
  ]) {
    const whole = `${command} --renderer cpu --size 32 --out ${folder}`;
    assert.equal(render(whole).status, 0);
    const before = contents(path(folder));
    assert.equal(render(`${whole} --resume ${change}`).status, 2);
    assert.deepEqual(contents(path(folder)), before);
  }
});

test("a report that is not Flurry's stays, and Flurry's own goes once its frames are being replaced", async () => {
  const { render, path } = workspace();
  for (const name of ['report.json', 'index.html']) {
    writeFileSync(path(name), '{"mine": true}');
    const { status, stderr } = render('--scene rgb --renderer cpu --size 8 --out . --html');
    assert.deepEqual([status, stderr.includes(`${name} is not Flurry's`), readdirSync(path())], [2, true, [name]]);
    rmSync(path(name));
  }
  for (let again = 0; again < 2; again++) assert.equal(render(`${FIREWORKS} --html`).status, 0);
  await interrupt(path, `${FIREWORKS} --seed 1 --frames 100000`, 'SIGKILL', () =>
    existsSync(path('out/frame_0003.png')),
  );
  assert.ok(!existsSync(path('out/report.json')));
});

test('Ctrl-C is heard while the CPU works its way to a late frame', async () => {
  const { path } = workspace();
  let waited = 0;
  const { status } = await interrupt(
    path,
    '--scene snow --renderer cpu --start 100000000',
    'SIGINT',
    () => existsSync(path('out')) && ++waited > 50,
  );
  assert.equal(status, 130);
});

test('Ctrl-C during a movie leaves nothing', async () => {
  const { path } = workspace();
  const { status } = await interrupt(
    path,
    '--scene fireworks --renderer cpu --size 64 --frames 100000 --out a.mp4',
    'SIGINT',
    () => readdirSync(path()).some((name) => readFileSync(path(name)).length > 0),
  );
  assert.deepEqual([status, readdirSync(path())], [130, []]);
});

test('a disk that fills up, and a folder that cannot be written', () => {
  const { shell, path } = workspace();
  for (const out of ['out', 'out/a.apng', 'out/a.mp4']) {
    const { status, stderr } = shell(
      `ulimit -f 8; render --scene rand10k --renderer cpu --size 256 --frames 2 --out ${out}`,
    );
    assert.equal(status, 3, stderr);
    assert.match(stderr, /cannot write .*: file too large|ffmpeg failed/);
    assert.deepEqual(readdirSync(path('out')), []);
  }
  // The photons would take days, so their folder must be tried first.
  for (const command of ['--scene rgb', 'photons --scene prism --photons 1e12 --picture none']) {
    const { status, stderr } = shell(`touch file; render ${command} --renderer cpu --out file/frames`);
    assert.deepEqual([status, /cannot write file\/frames: not a directory/.test(stderr)], [3, true]);
  }
});

test('a reader that leaves early does not stop the work', () => {
  const { shell, path } = workspace();
  assert.equal(shell('set -o pipefail; render --scene rgb --renderer cpu --size 16 2>&1 | true').status, 0);
  assert.deepEqual(readdirSync(path('out')), ['frame_0000.png', 'report.json']);
});

test('an ffmpeg that dies has its say, and leaves no movie', () => {
  const { render, path } = workspace();
  mkdirSync(path('bin'));
  const script =
    '#!/bin/sh\ncase "$*" in *-encoders*) echo " V libx264 x"; exit;; esac\nhead -c 99999 >/dev/null; echo "the encoder is on fire" >&2; exit 7\n';
  writeFileSync(path('bin/ffmpeg'), script, { mode: 0o755 });
  const { status, stderr } = render('--scene rgb --renderer cpu --size 256 --frames 500 --out a.mp4', {
    env: { PATH: `${path('bin')}:${process.env.PATH}` },
  });
  assert.deepEqual([status, readdirSync(path())], [3, ['bin']]);
  assert.match(stderr, /ffmpeg failed \(exit status 7\):\nthe encoder is on fire/);
});

test('a device that is lost in a run ends it, with only whole frames written', async () => {
  const { path } = workspace();
  const gpu = await Gpu.openAny();
  const sink = await pictureSink('png', (index) => path(`${index}.png`));
  const onFrame = ({ index }) => index === 3 && gpu.device.destroy();
  await assert.rejects(
    writeFrames(rendererOn(gpu), builtInScene('fireworks'), sink, { width: 64, frames: 500, onFrame }),
    {
      kind: 'system',
      message: /GPU/,
    },
  );
  assert.ok(readdirSync(path()).length < 20);
  for (const name of readdirSync(path()))
    assert.ok(decode(readFileSync(path(name))).pixels.some((level) => level < 255));
});

test('GPU memory that runs out is an error, not a blank frame', () => {
  const { stdout, stderr } = spawnSync(process.execPath, ['--import', 'tsx', 'tests/support/exhausted-memory.ts'], {
    encoding: 'utf8',
  });
  assert.match(stdout, /^system the GPU ran out of memory with \d{4,} MB asked for/, stderr);
});

test('no output replaces an input, under any name', () => {
  const { render, path } = workspace();
  const table = 'x,y\n1,2\n3,4\n5,7\n';
  writeFileSync(path('a.csv'), table);
  symlinkSync('.', path('here'));
  for (const args of [
    'neighbors --input a.csv --k 1 --out here/a.csv',
    '--input a.csv --report ./a.csv',
    '--input a.csv --html a.csv',
  ]) {
    const { status, stderr } = render(`${args} --renderer cpu`);
    assert.deepEqual([status, /is an input, and will not be replaced/.test(stderr)], [2, true], args);
  }
  assert.deepEqual([readFileSync(path('a.csv'), 'utf8'), readdirSync(path())], [table, ['a.csv', 'here']]);
});

test('an output replaces no pipe, folder, link or other output', () => {
  const { render, shell, path, json } = workspace();
  shell('mkfifo pipe; mkdir folder.png; echo old >real.json; ln -s real.json link.json');
  for (const [args, message] of [
    ['--scene rgb --report pipe', /pipe is a device or a pipe/],
    ['--scene rgb --out folder.png', /folder\.png is a folder/],
    ['--scene rgb --out a.png --report ./a.png', /two outputs are both called/],
    ['--scene rgb --report link.json --html real.json', /two outputs are both called/],
    ['photons --scene integrating-sphere --hits a.csv --channels a.csv', /two outputs are both called/],
  ]) {
    const { status, stderr } = render(`${args} --renderer cpu`);
    assert.deepEqual([status, message.test(stderr)], [2, true], stderr);
  }
  assert.deepEqual(readdirSync(path()), ['folder.png', 'link.json', 'pipe', 'real.json']);
  for (let again = 0; again < 2; again++) render('--scene rgb --renderer cpu --size 8 --report link.json');
  assert.deepEqual([readlinkSync(path('link.json')), json('real.json').scene], ['real.json', 'rgb']);
});
