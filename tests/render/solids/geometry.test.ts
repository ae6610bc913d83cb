// Pictures of solids against closed forms, on the GPU and on the CPU.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { particleScene } from '../../../src/scene/particles/particle-scene.js';
import { testGpu } from '../../support/gpu.js';
import { assertWithin, drawImage, pixelAt } from '../../support/pictures.js';

const gpu = await testGpu();
const SIDE = 96;
const FLAT = {
  style: 'solid',
  shading: 'flat',
  antialias: false,
  camera: 'xy',
  view: [-3, -3, 3, 3],
  background: 'white',
};
const [RED, BLUE, WHITE] = ['255,0,0,255', '0,0,255,255', '255,255,255,255'];

/** Rows are [x, y, z, radius, whether it is blue]. The renderers must agree as promised. */
async function picture(rows, options, { width = SIDE, ...drawing } = {}) {
  const [x, y, z, radius] = [0, 1, 2, 3].map((i) => rows.map((row) => row[i]));
  const kind = rows.map((row) => (row[4] ? 'b' : 'a'));
  const scene = await particleScene(
    { x, y, z, radius, kind },
    { radius: 'radius', color: 'kind', palette: 'a=#f00,b=#00f', ...options },
  );
  const image = await drawImage(gpu, scene, { width, height: width, ...drawing });
  await assertWithin(1, await drawImage(undefined, scene, { width, height: width, ...drawing }), image, 'solids');
  return image;
}

/** `expected` is given a pixel's centre in the window from -3 to 3. Pixels within rounding of an edge are let off. */
function assertPixels(image, expected) {
  const seen = new Set();
  for (let i = 0; i < SIDE * SIDE; i++) {
    const [column, row] = [i % SIDE, Math.floor(i / SIDE)];
    const [x, y] = [(6 * (column + 0.5)) / SIDE - 3, 3 - (6 * (row + 0.5)) / SIDE];
    const near = [-1e-4, 0, 1e-4].flatMap((dx) => [-1e-4, 0, 1e-4].map((dy) => expected(x + dx, y + dy)));
    const actual = String(pixelAt(image, column, row));
    assert.ok(near.includes(actual), `at ${x}, ${y}: ${actual}, not ${near[4]}`);
    seen.add(actual);
  }
  assert.ok(seen.size > 1);
}

const top = ([cx, cy, cz, radius], x, y) => cz + Math.sqrt(radius ** 2 - (x - cx) ** 2 - (y - cy) ** 2);

test('two spheres meet in the circle where their heights are equal, and one inside another is hidden', async () => {
  const [a, b] = [[-0.6, 0, 0, 1.9, 0], [0.9, 0.4, 0.5, 1.5, 1]]; // prettier-ignore
  assertPixels(await picture([a, b, [-0.6, 0, 1, 0.8, 1]], FLAT), (x, y) => {
    const [first, second] = [top(a, x, y), top(b, x, y)];
    return Number.isNaN(first) ? (Number.isNaN(second) ? WHITE : BLUE) : second > first ? BLUE : RED;
  });
});

test('a bond has the outline of a cylinder, coloured by halves', async () => {
  const [a, b] = [[-2, -1, 0, 0.8, 0], [2, 1, 0, 0.8, 1]]; // prettier-ignore
  assertPixels(await picture([a, b], { ...FLAT, bonds: 5 }), (x, y) => {
    const [along, across] = [(2 * x + y) / Math.sqrt(5), (2 * y - x) / Math.sqrt(5)];
    const isCovered =
      top(a, x, y) >= 0 || top(b, x, y) >= 0 || (Math.abs(along) < Math.sqrt(5) && Math.abs(across) < 0.35 * 0.8);
    return isCovered ? (along < 0 ? RED : BLUE) : WHITE;
  });
});

test('a sphere off the axis is an ellipse in perspective', async () => {
  const rows = [[1.5, 1, 0, 1, 0], [-1.5, -1, 0, 1, 0]]; // prettier-ignore
  const eye = 3 / Math.tan(Math.PI / 6);
  assertPixels(await picture(rows, { ...FLAT, perspective: 60 }), (x, y) => {
    const misses = ([cx, cy]) =>
      cx ** 2 + cy ** 2 + eye ** 2 - (cx * x + cy * y + eye ** 2) ** 2 / (x ** 2 + y ** 2 + eye ** 2) > 1;
    return rows.every(misses) ? WHITE : RED;
  });
});

test('translucent spheres blend in their order along each ray', async () => {
  const [a, b] = [[-0.6, 0, 0, 1.9, 0], [0.9, 0.4, 0.5, 1.5, 1]]; // prettier-ignore
  assertPixels(await picture([a, b], { ...FLAT, alpha: 0.6, background: 'black' }), (x, y) => {
    const [first, second] = [top(a, x, y), top(b, x, y)];
    const level = (own, other) => (Number.isNaN(own) ? 0 : other > own ? 61 : 153);
    return `${level(first, second)},0,${level(second, first)},255`;
  });
});

const LIT = { ...FLAT, shading: undefined, antialias: true };

test('nothing shades a lone sphere', async () => {
  const rows = [[0, 0, 0, 2.5, 0]];
  await assertWithin(0, await picture(rows, { ...LIT, occlusion: false }), await picture(rows, LIT), 'lone sphere');
});

test('a sphere hides cos θ · (r/d)² of the sky from a point', async () => {
  // The top of a sphere so large that it is flat, with another sphere 45° from its normal.
  const rows = [[0, 0, -20, 20, 0], [1.3, 0, 1.3, 1.2, 1]]; // prettier-ignore
  const options = { ...LIT, quality: 'high', view: [-1e-2, -1e-2, 1e-2, 1e-2] };
  const open = 1 - (Math.SQRT1_2 * 1.2 ** 2) / (2 * 1.3 ** 2);
  const { pixels } = await picture(rows, { ...options, palette: 'a=#800000,b=#00f' }, { width: 8 });
  const [facing, glint] = [0.66 / Math.hypot(0.45, 0.6, 0.66), (own) => 0.3 * Math.sqrt((1 + own) / 2) ** 64];
  const sun = 0.2 + 0.8 * open;
  const expected =
    255 * Math.sqrt((128 / 255) ** 2 * (0.56 * open * (0.4 + 0.6 * open) + 0.62 * facing * sun) + glint(facing) * sun);
  const mean = pixels.reduce((total, level, i) => total + (i % 4 ? 0 : level), 0) / 64;
  assert.ok(Math.abs(mean - expected) < 1, `${mean}, not ${expected}`);
});
