// The sizes, colours and views that the manual promises where the user says nothing.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { test } from 'node:test';
import { fileScene, isosurfaceScene } from '../../src/index.js';
import { workspace } from '../support/cli.js';
import { drawImage, pixelAt } from '../support/pictures.js';
import { fileOf, lammpsFrame } from '../support/tables.js';
import { nifti } from '../support/volumes.js';

const CLEAR = { background: 'transparent' };
const FLAT = { shading: 'flat', antialias: false, cell: false };

async function draw(name, text, options, width = 200) {
  return drawImage(undefined, await fileScene(fileOf(name, text), options), { width });
}

/** The covered area in pixels, and its centre. */
function coverage({ width, pixels }) {
  let area = 0;
  let x = 0;
  let y = 0;
  for (let pixel = 0; 4 * pixel < pixels.length; pixel++) {
    const share = pixels[4 * pixel + 3] / 255;
    area += share;
    x += share * (pixel % width);
    y += share * Math.floor(pixel / width);
  }
  return { area, radius: Math.sqrt(area / Math.PI), x: x / area, y: y / area };
}

function assertNear(actual, expected, tolerance) {
  assert.ok(Math.abs(actual - expected) <= tolerance, `${actual} is not ${expected}`);
}

test('a column of diameters gives half as large a radius', async () => {
  const options = { ...CLEAR, ...FLAT, camera: 'xy', view: [0, 0, 10, 10] };
  const image = await draw('a.dump', lammpsFrame('x y z diameter', ['5 5 5 4']), options);
  assertNear(coverage(image).radius, 40, 0.2);
});

test('the largest bubble has 4% of the side as its radius', async () => {
  const image = await draw('a.csv', 'x,y,n\n0,0,7\n', { ...CLEAR, alpha: 1, area: 'n', view: [-1, -1, 1, 1] }, 500);
  assertNear(coverage(image).radius, 20, 0.2);
});

test('channels run to 1, 255 or 65535, whichever first holds them', async () => {
  for (const [value, level] of [
    [0.4, 102],
    [100, 100],
    [25_700, 100],
  ]) {
    const options = { alpha: 1, radius: 1, view: [-2, -2, 2, 2] };
    const image = await draw('a.csv', `x,y,r,g,b\n0,0,${value},0,0\n`, options, 16);
    assert.deepEqual(pixelAt(image, 8, 8), [level, 0, 0, 255]);
  }
});

test('a colour map whose name ends in _r runs backwards', async () => {
  const ends = async (colormap) => {
    const options = { color: 'v', colormap, alpha: 1, radius: 0.9, view: [-2, -2, 2, 2] };
    const image = await draw('a.csv', 'x,y,v\n-1,0,0.5\n1,0,1.5\n', options, 16);
    return [pixelAt(image, 4, 8), pixelAt(image, 12, 8)];
  };
  const viridis = [[0x44, 0x01, 0x54, 255], [0xfd, 0xe7, 0x25, 255]]; // prettier-ignore
  assert.deepEqual(await ends('viridis'), viridis);
  assert.deepEqual(await ends('viridis_r'), viridis.toReversed());
});

test("a plane's first axis runs to the right, and its second upwards", async () => {
  for (const [camera, right, up] of [
    ['xy', 1, 2],
    ['xz', 1, 3],
    ['yz', 2, 3],
  ]) {
    const options = { ...CLEAR, ...FLAT, camera, radius: 0.5, view: [-5, -5, 5, 5] };
    const { x, y } = coverage(await draw('a.csv', 'x,y,z\n1,2,3\n', options));
    assertNear(x, 99.5 + 20 * right, 0.1);
    assertNear(y, 99.5 - 20 * up, 0.1);
  }
});

test('the density in space is 23 points over the ball that reaches the 24th, itself included', async () => {
  // On a line of unit steps the 24th lies 12 away in the middle and 23 away at an end. One point leaves the line.
  const rows = Array.from({ length: 60 }, (_, i) => `C ${i} 0 ${i === 30 ? 1e-9 : 0}`);
  const scene = await fileScene(fileOf('a.xyz', `60\n\n${rows.join('\n')}\n`), { color: 'density' });
  const [, low, high] = /from (\S+) to (\S+)/.exec(scene.choices({ width: 64, height: 64 }).color);
  const density = (reach) => 23 / ((4 / 3) * Math.PI * reach ** 3);
  assertNear(Number(low) / density(23), 1, 0.02);
  assertNear(Number(high) / density(12), 1, 0.02);
});

test("a category's name stands at its median", () => {
  const { path, render, shell } = workspace();
  writeFileSync(path('a.csv'), `x,y,g\n${Array.from({ length: 101 }, (_, i) => `${i},${i},word`).join('\n')}\n`);
  assert.equal(render('-i a.csv --color g --names -s 400 -r cpu -o a.svg').status, 0);
  const [, x] = /<text[^>]* x="([\d.]+)"[^>]*>word</.exec(shell('cat a.svg').stdout);
  assertNear(Number(x), 200, 25);
});

test('a bond that is shorter across a periodic face is not drawn through the cell', async () => {
  const data = (x) =>
    `t\n\n2 atoms\n1 bonds\n1 atom types\n1 bond types\n0 10 xlo xhi\n0 10 ylo yhi\n0 10 zlo zhi\n\n` +
    `Atoms # atomic\n\n1 1 ${x} 5 5\n2 1 ${10 - x} 5 5.01\n\nBonds\n\n1 1 1 2\n`;
  const options = { ...CLEAR, ...FLAT, camera: 'xy', radius: 0.5, view: [0, 0, 10, 10] };
  assert.equal(pixelAt(await draw('a.data', data(3), options), 100, 100)[3], 255);
  assert.equal(pixelAt(await draw('a.data', data(2), options), 100, 100)[3], 0);
});

test('draft, normal and high quality take 1, 4 and 16 samples in a pixel', async () => {
  for (const [quality, samples] of Object.entries({ draft: 1, normal: 4, high: 16 })) {
    const options = { ...CLEAR, style: 'solid', shading: 'flat', cell: false, radius: 4, quality };
    const { pixels } = await draw('a.dump', lammpsFrame('x y z', ['5 5 5']), options);
    assert.equal(new Set(pixels.filter((_, at) => at % 4 === 3)).size, samples + 1);
  }
});

test('a sweep of isovalues ends on its last', async () => {
  const side = 17;
  const samples = Float32Array.from({ length: side ** 3 }, (_, i) =>
    -Math.hypot((i % side) - 8, (Math.floor(i / side) % side) - 8, Math.floor(i / side ** 2) - 8),
  ); // prettier-ignore
  const options = { ...CLEAR, iso: [-3, -6], frames: 3, camera: 'xy', view: [0, 0, 16, 16] };
  const scene = await isosurfaceScene({ size: [side, side, side], samples }, options);
  for (const [start, radius] of [3, 4.5, 6].entries())
    assertNear(coverage(await drawImage(undefined, scene, { width: 160, start })).radius, 10 * radius, 0.6);
});

test('a scan whose y points forwards is seen from its front', () => {
  const { path, render } = workspace();
  writeFileSync(path('a.nii'), nifti({ sform: 1 }));
  for (const [out, camera] of [
    ['usual', ''],
    ['front', ' --camera 210,20'],
    ['back', ' --camera 30,20'],
  ])
    assert.equal(render(`isosurface -i a.nii --iso 1000 --cap -s 64 -r cpu -o ${out}.png${camera}`).status, 0);
  assert.deepEqual([render('diff usual.png front.png').status, render('diff usual.png back.png').status], [0, 1]);
});

test('text on paper has 8 points', () => {
  const { path, render, shell } = workspace();
  writeFileSync(path('a.csv'), 'x,y\n0,0\n1,1\n');
  assert.equal(render('-i a.csv --axes --print-size 4in --dpi 180 -r cpu -o a.svg').status, 0);
  assert.match(shell('cat a.svg').stdout, /font-size="20"/);
});
