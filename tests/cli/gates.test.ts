// `render diff` as a gate in CI: its rules, its reports, and approving.
import assert from 'node:assert/strict';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { test } from 'node:test';
import { PNG } from 'pngjs';
import { Random } from '../../src/core/random.js';
import { benchmark, diffPictures, readImage } from '../../src/index.js';
import { expectPicture } from '../../src/testing.js';
import { workspace } from '../support/cli.js';
import { decode, pixelAt } from '../support/pictures.js';

/** A grey picture with some red pixels. */
function png(red = [], { width = 8, height = 8, level = 90 } = {}) {
  const data = Buffer.alloc(4 * width * height, Buffer.of(level, level, level, 255));
  for (const pixel of red) data.set([255, 0, 0, 255], 4 * pixel);
  return PNG.sync.write({ width, height, data });
}

function folder(files = {}) {
  const space = workspace();
  cpSync('fixtures/cases/gates', space.path('gates'), { recursive: true });
  for (const [name, data] of Object.entries(files)) {
    mkdirSync(dirname(space.path(name)), { recursive: true });
    writeFileSync(space.path(name), data);
  }
  const contents = (root) =>
    Object.fromEntries(
      readdirSync(space.path(root), { recursive: true, withFileTypes: true })
        .filter((entry) => entry.isFile())
        .map(({ parentPath, name }) => [
          `${parentPath}/${name}`.slice(space.path(root).length + 1),
          readFileSync(`${parentPath}/${name}`).toString('base64'),
        ]),
    );
  const diffCase = (name, more = '', actual = 'actual') =>
    space.render(`diff gates/${name}/expected gates/${name}/${actual} ${more}`.trim());
  return { ...space, contents, diffCase };
}

test('PNG files of every filter are read as pngjs reads them', async () => {
  const random = new Random(4);
  for (let trial = 0; trial < 40; trial++) {
    const width = 1 + (random.draw() % 40);
    const height = 1 + (random.draw() % 9);
    const file = PNG.sync.write(
      { width, height, data: Buffer.alloc(4 * width * height).map(() => random.draw()) },
      { filterType: trial % 5, colorType: trial % 2 ? 2 : 6 },
    );
    assert.deepEqual(await readImage(file), decode(file));
  }
});

test('bytes after a PNG, a tall picture, and either spelling of an accent are no obstacle', () => {
  const { diffCase, render } = folder({ 'a/caf\u00e9.png': png(), 'b/cafe\u0301.png': png() });
  assert.equal(diffCase('png-trailing-bytes').status, 0);
  assert.match(diffCase('tall-picture', '-o d').stdout, /12 pixels differ/);
  assert.equal(render('diff a b').stdout, '1 picture compared: identical\n');
});

test('an unreadable file is named, and hides no other result', () => {
  const { status, stdout } = folder().diffCase('unreadable-picture-ends-diff', '--json');
  const { frames } = JSON.parse(stdout);
  assert.deepEqual([status, frames.map(({ differingPixels }) => differingPixels)], [2, [204, undefined, 204]]);
  assert.match(frames[1].problem, /b\.png.*Git LFS pointer/);
});

test('pictures of different sizes get three pictures, and stale ones go', () => {
  const { diffCase, contents, render, path, picture } = folder({
    'a/1.png': png(),
    'b/1.png': png([], { width: 9 }),
    'a/2.png': png(),
    'b/2.png': png([0]),
    'e/mine.difference.png': png(),
  });
  assert.equal(render('diff a b -o e').status, 1);
  assert.deepEqual(
    [7, 8].map((x) => pixelAt(picture('e/1.difference.png'), x, 0).join() === '255,0,0,255'),
    [false, true],
  );
  for (const side of ['a', 'b']) rmSync(path(side, '2.png'));
  render('diff a b -o e');
  assert.deepEqual(Object.keys(contents('e')).sort(), [
    '1.actual.png',
    '1.difference.png',
    '1.expected.png',
    'mine.difference.png',
  ]);
  diffCase('stale-difference-pictures', '-o d');
  assert.equal(Object.keys(contents('d')).length, 3);
  assert.deepEqual([diffCase('stale-difference-pictures', '-o d', 'fixed').status, contents('d')], [0, {}]);
});

test('a mask leaves out its white pixels, and --max-pixels allows so many', () => {
  const mask = PNG.sync.write({ width: 8, height: 8, data: Buffer.alloc(256).fill(255, 0, 8) });
  const { render } = folder({
    'a/1.png': png(),
    'b/1.png': png([0, 1, 2, 3]),
    'a/mask.png': mask,
    'white.png': png([], { level: 255 }),
    'wide.png': png([], { width: 9 }),
  });
  const run = (flags) => render(`diff a b --mask ${flags}`);
  assert.match(run('a/mask.png').stdout, /^1: 2 pixels differ; the worst, at \(2, 0\).*\n1 picture compared/);
  assert.deepEqual([run('a/mask.png --max-pixels 1').status, run('a/mask.png --max-pixels 2').status], [1, 0]);
  assert.match(run('white.png').stderr, /nothing would be compared/);
  assert.match(run('wide.png').stderr, /the mask is 9×8/);
});

test('--update replaces, adds and removes pictures, and touches nothing else', () => {
  const approved = {
    'a/same.png': png(),
    'a/changed.png': png(),
    'a/old/gone.png': png(),
    'a/broken.png': 'x',
    'a/notes.txt': 'mine',
  };
  const { render, contents, path } = folder({
    ...approved,
    'b/same.png': png(),
    'b/changed.png': png([1]),
    'b/new/added.png': png([2]),
    'b/broken.png': png(),
    'b/log.txt': '',
  });
  const { status, stdout } = render('diff a b --update');
  assert.deepEqual(
    [status, stdout],
    [
      0,
      'added a/new/added.png\nreplaced a/broken.png\nreplaced a/changed.png\nremoved a/old/gone.png\n1 added, 2 replaced, 1 removed\n',
    ],
  );
  assert.deepEqual(
    [render('diff a b').status, contents('a')['notes.txt'], existsSync(path('a/log.txt'))],
    [0, btoa('mine'), false],
  );
  assert.deepEqual([render('diff first b --update').status, render('diff first b').status], [0, 0]);
});

test('--update refuses a folder that is missing, empty, damaged, cut off or of two runs', () => {
  const { render, contents, path } = folder({
    'empty/notes.txt': '',
    'damaged/new.png': png().subarray(0, 50),
    'blank/movie.mp4': '',
  });
  const draw = (flags) => render(`--scene fireworks -r cpu -s 16 ${flags}`);
  for (const flags of [
    '--frames 4 -o a',
    '--frames 4 -o mixed',
    '--frames 2 --seed 2 -o mixed',
    '--frames 4 --seed 2 -o holed',
    '--frames 2 -o cut',
  ])
    draw(flags);
  for (const lost of ['holed/frame_0002.png', 'cut/report.json']) rmSync(path(lost));
  const before = contents('a');
  for (const [name, reason] of Object.entries({
    absent: /absent/,
    empty: /has no picture/,
    damaged: /cut short/,
    blank: /is empty/,
    mixed: /two runs/,
    holed: /frame_0002.png is missing/,
    cut: /cut off/,
  })) {
    const { status, stderr } = render(`diff a ${name} --update`);
    assert.deepEqual([status, reason.test(stderr), contents('a')], [2, true, before], stderr);
  }
  draw('--frames 2 -o shorter');
  assert.match(render('diff a shorter --update').stdout, /0 added, 0 replaced, 2 removed/);
});

test('names stay text in JUnit and Markdown, and the library has the result of the command', async () => {
  const name = '<b>&"|`@x\u0001.png';
  const { render, path, shell } = folder({
    [`a/${name}`]: png(),
    [`b/${name}`]: png([1]),
    'a/ok.png': png(),
    'b/ok.png': png(),
  });
  const { stdout } = render('diff a b --junit r/a.xml --summary r/a.md --json');
  assert.deepEqual(await diffPictures(path('a'), path('b')), JSON.parse(stdout));
  const xml = readFileSync(path('r/a.xml'), 'utf8');
  assert.match(
    xml,
    /tests="2" failures="1" errors="0"[^]*name="&#60;b&#62;&#38;&#34;\|`@x\ufffd.png"[^]*<failure type="different" message="1 pixel differs/,
  );
  // librsvg parses the XML before it finds that this is no SVG.
  assert.match(shell('rsvg-convert r/a.xml').stderr, /does not have <svg> root/);
  assert.match(
    readFileSync(path('r/a.md'), 'utf8'),
    /1 failed[^]*\| <code>&#60;b&#62;&#38;"&#124;&#96;&#64;x .png<\/code> \| 1 pixel differs/,
  );
});

test('expectPicture says what differs, leaves pictures, and approves only when told', async () => {
  const { path, contents } = folder();
  const expect = (actual, options) => expectPicture(actual, path('approved/a.png'), { out: path('d'), ...options });
  await assert.rejects(expect(png()), /no approved picture[^]*FLURRY_UPDATE=1/);
  await expect(png(), { update: true });
  await assert.rejects(
    expect(png([9, 10])),
    /2 pixels differ; the worst, at \(1, 1\)[^]*a\.actual\.png and .*a\.difference\.png/,
  );
  assert.equal(Object.keys(contents('d')).length, 3);
  for (const actual of [
    decode(png()),
    PNG.sync.read(png()),
    { width: 8, height: 8, data: png() },
    path('approved/a.png'),
  ])
    await expect(actual);
  assert.deepEqual(contents('d'), {});
  await assert.rejects(expect(Promise.resolve(png())), /must be awaited/);
});

test("a user's scene is timed, held to a baseline of this machine, and exported", async () => {
  const { render, path, json } = folder({ 'a.json': '{ "scene": "rgb", "size": 32 }' });
  const first = render('bench a.json --json base.json --export bencher');
  const [{ ms, relative }] = json('base.json').results;
  assert.deepEqual(
    [first.status, JSON.parse(first.stdout)['a.json'].latency.value, /Warning/.test(first.stderr)],
    [0, 1e6 * ms, false],
  );
  const withBaseline = (changes, flags = '--max-slowdown 50%') => {
    writeFileSync(path('b.json'), JSON.stringify({ ...json('base.json'), ...changes }));
    return render(`bench a.json --baseline b.json ${flags}`);
  };
  const timesAsLong = (factor) => ({
    results: [{ name: 'a.json', ms: ms * factor, spread: 0, relative: relative && relative * factor }],
  });
  const slower = withBaseline(timesAsLong(0.01), '--summary s.md --export github');
  assert.deepEqual([slower.status, withBaseline(timesAsLong(100)).status], [1, 0]);
  assert.deepEqual(Object.keys(JSON.parse(slower.stdout)[0]), ['name', 'unit', 'value', 'range', 'extra']);
  assert.match(readFileSync(path('s.md'), 'utf8'), /<code>a.json<\/code>.*❌ [\d.]+% slower/);
  const other = withBaseline({ host: { cpu: 'Abacus', cores: 64 } });
  assert.deepEqual([other.status, /64 cores of Abacus, and this is .* of /.test(other.stderr)], [2, true]);
  assert.equal((await benchmark([path('a.json')], { size: { width: 16, height: 8 } })).results[0].size, '16×8');
});

test("a trace has the CPU's stages and the GPU's passes on one clock, and no lane overlaps itself", () => {
  const { render, json } = folder();
  const { stderr } = render('--scene fireworks -s 64 --frames 3 -r gpu --trace t.json');
  assert.equal(stderr, '');
  const events = json('t.json').traceEvents.filter(({ ph }) => ph === 'X');
  const first = (name) => events.find((event) => event.name === name);
  assert.ok(
    first('open').ts < first('shade').ts &&
      first('shade').ts < first('write frame 0').ts &&
      first('shade').cat === 'GPU',
  );
  assert.ok(
    events.every(({ tid, ts }, i) =>
      events.slice(0, i).every((other) => other.tid !== tid || other.ts + other.dur <= ts),
    ),
  );
});

test('worker threads that start together all draw', () => {
  const { status, stdout } = folder().shell(`"${process.execPath}" gates/workers.mjs ${process.cwd()}/dist/index.js`);
  assert.deepEqual([status, stdout], [0, 'drew\n'.repeat(3)]);
});
