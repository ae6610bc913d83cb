import assert from 'node:assert/strict';
import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { test } from 'node:test';
import { encodePpm } from '../../src/formats/pictures/ppm.js';
import { compareImages } from '../../src/index.js';
import { encodePng } from '../../src/render/png/zlib-encoder.js';
import { workspace } from '../support/cli.js';
import { pixelAt } from '../support/pictures.js';

const { render, path, picture } = workspace();

/** Mid grey, with the green of pixel (3, 2) raised by `error`. */
function save(name, error = 0, width = 8) {
  const image = { width, height: 6, pixels: new Uint8Array(4 * width * 6).map((_, i) => (i % 4 === 3 ? 255 : 128)) };
  image.pixels[4 * (2 * width + 3) + 1] += error;
  mkdirSync(dirname(path(name)), { recursive: true });
  writeFileSync(path(name), name.endsWith('ppm') ? encodePpm(image) : encodePng(image, false));
}

save('a.png');
save('a.ppm');
save('near.png', 2);
save('far.png', 120);

test('exact by default, within a tolerance or perceptually on request', () => {
  const cases = {
    'a.ppm': 0,
    'near.png': 1,
    'near.png --tolerance 1': 1,
    'near.png --tolerance 2': 0,
    'near.png --perceptual': 0,
    'near.png --perceptual --threshold 0': 1,
    'near.png --threshold 0.5': 2,
    'far.png --perceptual': 1,
  };
  for (const [rest, status] of Object.entries(cases)) assert.equal(render(`diff a.png ${rest}`).status, status, rest);
});

test('a difference names the worst pixel and both values, and can be pictured', () => {
  const { stdout } = render('diff a.png near.png --out shown');
  assert.match(
    stdout,
    /1 pixel differs; the worst, at \(3, 2\), is off by 2: expected RGBA 128 128 128 255, actual 128 130 128 255/,
  );
  assert.deepEqual(readdirSync(path('shown')), ['near.actual.png', 'near.difference.png', 'near.expected.png']);
  assert.deepEqual(pixelAt(picture('shown/near.difference.png'), 3, 2), [255, 0, 0, 255]);
});

test('in folders, a missing frame or another size is a difference', () => {
  for (const name of ['x/0.png', 'y/0.ppm', 'x/1.png', 'x/2.png', 'x/3.png', 'y/4.PNG']) save(name);
  save('y/1.png', 5);
  save('y/2.png', 0, 9);
  writeFileSync(path('x/report.json'), '{}');
  const { status, stdout } = render('diff x y --json');
  const report = JSON.parse(stdout);
  assert.deepEqual([status, report.passed, report.maxError], [1, false, 5]);
  assert.deepEqual(
    report.frames.map((frame) => frame.status),
    ['same', 'different', 'size', 'missing', 'missing'],
  );
  assert.equal(render('diff x x').status, 0);
});

test('what cannot be compared is bad input, never a pass', () => {
  mkdirSync(path('empty'));
  for (const rest of ['a.png nothing.png', 'a.png empty', 'empty empty', 'a.png a.png --tolerance -1', 'a.png']) {
    assert.equal(render(`diff ${rest}`).status, 2, rest);
  }
});

test('other kinds of picture are compared by their bytes, whatever the tolerance', () => {
  for (const side of ['p', 'q']) {
    save(`${side}/a.png`);
    writeFileSync(path(`${side}/same.pdf`), '%PDF');
    writeFileSync(path(`${side}/figure.svg`), `<svg id="${side}"/>`);
  }
  const { status, stdout } = render('diff p q');
  assert.equal(status, 1);
  assert.match(stdout, /figure\.svg: its bytes differ.*\n3 pictures compared: 1 failed/);
  assert.equal(render('diff p q --tolerance 1').stdout, stdout);
});

test('a tolerance that is no number does not pass everything', () => {
  assert.throws(() => compareImages(picture('a.png'), picture('far.png'), { tolerance: NaN }), /tolerance/);
});
