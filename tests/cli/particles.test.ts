import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';
import { workspace } from '../support/cli.js';
import { pixelAt } from '../support/pictures.js';
import { findProgram } from '../support/setup.js';
import { lammpsFrame } from '../support/tables.js';

const DUMP = [2, 5, 8].map((x) => lammpsFrame('id type x y', [`1 1 ${x} 5`])).join('');
const SLIDING = '--input - --view 0,0,10,10 --radius 1.4 --color #d04010 --shading flat --size 61';

/** As ffmpeg decodes them. */
function framesOf(path, side) {
  const pixels = execFileSync('ffmpeg', [
    '-v',
    'error',
    '-i',
    path,
    '-vsync',
    '0',
    '-f',
    'rawvideo',
    '-pix_fmt',
    'rgba',
    '-',
  ]);
  const bytes = 4 * side * side;
  return Array.from({ length: pixels.length / bytes }, (_, i) => ({
    width: side,
    pixels: pixels.subarray(i * bytes, (i + 1) * bytes),
  }));
}

test('a trajectory on stdin becomes frames, and the command says what it chose', () => {
  const { render, json, path } = workspace();
  const { status, stderr } = render('--input - --size 48 --check', {
    input: DUMP + DUMP.slice(0, 30),
    env: { TMPDIR: path() },
  });
  assert.equal(status, 0, stderr);
  assert.match(stderr, /color +type, as 1 categor.*warning: stdin: the last frame is cut short/s);
  assert.deepEqual([json('out/report.json').frames, json('out/report.json').check.passed], [3, true]);
  assert.deepEqual(readdirSync(path()), ['out']);
});

test('inspect reports the first frame and counts the rest', () => {
  const { render } = workspace();
  const { frames, columns, particles, dropped, bounds } = JSON.parse(
    render('inspect - --json --x B --y a', { input: 'a;b\n1,5;2\nNA;3\n4;5\n' }).stdout,
  );
  assert.deepEqual([frames, columns, particles, dropped, bounds], [1, ['a', 'b'], 2, 1, { x: [2, 5], y: [1.5, 4] }]);
  assert.match(render('inspect -', { input: DUMP }).stdout, /LAMMPS dump; positions from x y\nframes +3/);
});

for (const [type, tolerance] of Object.entries({ apng: 0, gif: 2, mp4: 6, webm: 6 })) {
  test(`.${type} holds every frame in the right colours, at an odd size and under an odd name`, () => {
    const { render, path } = workspace();
    const name = `-a:b%d;$(c).${type}`;
    const { status, stderr } = render([...SLIDING.split(' '), '--fps', '12.5', `--out=${name}`], { input: DUMP });
    assert.equal(status, 0, stderr);
    assert.deepEqual(readdirSync(path()), [name]);
    const frames = framesOf(path(name), type === 'mp4' ? 62 : 61);
    assert.equal(frames.length, 3);
    frames.forEach((frame, i) => {
      const pixel = pixelAt(frame, [12, 30, 48][i], 30);
      assert.ok(
        [0xd0, 0x40, 0x10].every((level, channel) => Math.abs(pixel[channel] - level) <= tolerance),
        String(pixel),
      );
    });
    const rate = execFileSync('ffprobe', [
      '-v',
      'error',
      '-show_entries',
      'stream=r_frame_rate',
      '-of',
      'csv=p=0',
      path(name),
    ]);
    assert.equal(String(rate).trim(), '25/2');
  });
}

test('a missing ffmpeg, or a wrong request, is found before anything is written', () => {
  const { render, path } = workspace();
  const missing = render('--scene rgb --out a/b.mp4', { env: { PATH: path() } });
  assert.deepEqual([missing.status, /need ffmpeg on the PATH/.test(missing.stderr)], [3, true]);
  for (const [args, message] of [
    ['--input - --out a.png', /holds one frame, not 3/],
    ['--input - --background transparent --out a.mp4', /cannot be transparent/],
    ['--input - --start 2 --frames 2', /has frames 0 to 2/],
    ['--input - --y hight', /no column "hight".*id, type, x, y/],
    ['--input absent.csv', /cannot read absent\.csv: no such file/],
    ['--scene rgb --radius 2px', /--radius applies to no layer here: it is for .*particles/],
    ['points.csv', /goes after --input/],
  ]) {
    const { status, stderr } = render(args, { input: DUMP });
    assert.equal(status, 2, args);
    assert.match(stderr, message);
  }
  assert.deepEqual(readdirSync(path()), []);
});

test("a user's WGSL is drawn and checked, and a mistake in it has their line number", () => {
  const { render, path, picture } = workspace();
  const code = readFileSync('examples/galaxy.wgsl', 'utf8');
  writeFileSync(path('good.wgsl'), code);
  assert.equal(render('--scene good.wgsl --count 3000 --frames 2 --size 64 --background black --check').status, 0);
  assert.notDeepEqual(picture('out/frame_0000.png'), picture('out/frame_0001.png'));

  const line = code.split('\n').findIndex((text) => text.includes('let tilt')) + 1;
  writeFileSync(path('bad.wgsl'), code.replace('0.1 * time', '0.1 * tmie'));
  const { status, stderr } = render('--input - --step bad.wgsl --out bad.png', { input: '1 2\n3 4\n' });
  assert.equal(status, 2);
  assert.match(stderr, new RegExp(`bad\\.wgsl:${line}:\\d+: unresolved value 'tmie'`));
  assert.ok(!existsSync(path('bad.png')));
});

test('the page stands alone, scrubs through its frames, and keeps names as text', async () => {
  const { render, path } = workspace();
  const column = '</script><img/src=x/onerror=document.title=1>';
  writeFileSync(path('<b>.dump'), DUMP.replaceAll('type', column));
  const { status, stderr } = render([
    '--input',
    '<b>.dump',
    '--color',
    column,
    '--size',
    '40',
    '--out',
    'a.gif',
    '--html',
    '--check',
  ]);
  assert.equal(status, 0, stderr);

  const browser = await chromium.launch({
    executablePath: findProgram('chromium'),
    args: ['--disable-background-networking'],
  });
  try {
    const page = await browser.newPage();
    const troubles = [];
    page.on('pageerror', (error) => troubles.push(error));
    page.on('request', (request) => /^data:|a\.html$/.test(request.url()) || troubles.push(request.url()));
    await page.goto(pathToFileURL(path('a.html')).href);
    const shown = () =>
      page
        .locator('#frames img:visible')
        .evaluateAll((images) => images.map((image) => [image.alt, image.naturalWidth]));
    assert.deepEqual(await shown(), [['frame 0', 40]]);
    await page.fill('#scrub', '2');
    assert.deepEqual(await shown(), [['frame 2', 40]]);
    await page.click('#play');
    await page.getByText('frame 1', { exact: true }).waitFor({ state: 'attached' });
    assert.equal(await page.title(), '<b>.dump');
    const text = await page.innerText('body');
    assert.ok(text.includes(column) && text.includes('Check passed'));
    assert.ok((await page.locator('svg polyline').count()) > 0);
    assert.deepEqual(troubles, []);
  } finally {
    await browser.close();
  }
});

test('an order that depth overrules is not taken silently', () => {
  const { render, path } = workspace();
  writeFileSync(path('a.csv'), 'x,y,z,v\n1,1,1,3\n2,3,2,1\n3,2,4,2\n');
  for (const order of ['--sort v', '--shuffle']) {
    assert.match(render(`-i a.csv ${order} -s 16 -r cpu -q -o a.png`).stderr, /drawn by depth/);
    assert.equal(render(`-i a.csv ${order} --z none -s 16 -r cpu -q -o a.png`).stderr, '');
  }
});

test('molecules that are made whole are said to be', () => {
  const { render, path } = workspace();
  writeFileSync(path('a.xyz'), '2\nLattice="10 0 0 0 10 0 0 0 10"\nO 9.6 5 5\nH 0.5 5 5\n');
  const printed = (flags) => Object.values(render(`-i a.xyz ${flags} -s 16 -r cpu -o a.png`).output).join();
  assert.match(printed('--whole'), /rows +molecules made whole/);
  assert.doesNotMatch(printed('--wrap'), /made whole/);
});
