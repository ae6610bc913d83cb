// Pictures of solids against closed forms: from the GPU, from the tuned CPU renderer, and from the plain tracer.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { test } from 'node:test';
import { referenceBackend } from '../../../src/gpu/backend.js';
import { solidSource } from '../../../src/render/solids/cpu-pass.js';
import { raysOf, sampleTable } from '../../../src/render/solids/rays.js';
import { solidList } from '../../../src/render/solids/reference-pass.js';
import { tracePlainly } from '../../../src/render/solids/reference.js';
import { particleScene } from '../../../src/resolve/library.js';
import { workspace } from '../../support/cli.js';
import { testGpu } from '../../support/gpu.js';
import { assertWithin, drawImage, layoutOf, pixelAt, traceIn } from '../../support/pictures.js';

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
const RED = '255,0,0,255';
const BLUE = '0,0,255,255';
const WHITE = '255,255,255,255';

/** Every pixel, by the plain tracer alone. */
async function plainImage(scene, size) {
  const layer = traceIn(scene);
  const [view] = (await layoutOf(scene, size)).views;
  const { circles, shapes } = await solidSource(layer, referenceBackend(), { frameAfter: () => undefined })(0, view);
  const list = solidList(circles, shapes);
  const rays = raysOf(layer, view, 0, scene, list.spheres);
  const pixels = tracePlainly.run([...Array(size.width * size.height).keys()], list, rays, sampleTable(layer.sampling));
  return { ...size, pixels };
}

const RENDERERS = {
  'the GPU': (scene, size) => drawImage(gpu, scene, size),
  'the CPU renderer': (scene, size) => drawImage(undefined, scene, size),
  'the plain tracer': plainImage,
};

/** Runs a test once for each renderer. Its `picture` takes rows of [x, y, z, radius, whether it is blue]. */
function testEach(name, body) {
  for (const [renderer, draw] of Object.entries(RENDERERS)) {
    async function picture(rows, options, { width = SIDE } = {}) {
      const [x, y, z, radius] = [0, 1, 2, 3].map((i) => rows.map((row) => row[i]));
      const kind = rows.map((row) => (row[4] ? 'b' : 'a'));
      const look = { radius: 'radius', color: 'kind', palette: 'a=#f00,b=#00f', ...options };
      return draw(await particleScene({ x, y, z, radius, kind }, look), { width, height: width });
    }
    test(`${name}, on ${renderer}`, () => body(picture));
  }
}

/** `expected` is given a pixel's centre in the window from -3 to 3. Pixels within rounding of an edge are let off. */
function assertPixels(image, expected) {
  const seen = new Set();
  for (let i = 0; i < SIDE * SIDE; i++) {
    const column = i % SIDE;
    const row = Math.floor(i / SIDE);
    const [x, y] = [(6 * (column + 0.5)) / SIDE - 3, 3 - (6 * (row + 0.5)) / SIDE];
    const near = [-1e-4, 0, 1e-4].flatMap((dx) => [-1e-4, 0, 1e-4].map((dy) => expected(x + dx, y + dy)));
    const actual = String(pixelAt(image, column, row));
    assert.ok(near.includes(actual), `at ${x}, ${y}: ${actual}, not ${near[4]}`);
    seen.add(actual);
  }
  assert.ok(seen.size > 1);
}

const top = ([cx, cy, cz, radius], x, y) => cz + Math.sqrt(radius ** 2 - (x - cx) ** 2 - (y - cy) ** 2);

testEach(
  'two spheres meet in the circle where their heights are equal, and one inside another is hidden',
  async (picture) => {
    const [a, b] = [[-0.6, 0, 0, 1.9, 0], [0.9, 0.4, 0.5, 1.5, 1]]; // prettier-ignore
    assertPixels(await picture([a, b, [-0.6, 0, 1, 0.8, 1]], FLAT), (x, y) => {
      const first = top(a, x, y);
      const second = top(b, x, y);
      return Number.isNaN(first) ? (Number.isNaN(second) ? WHITE : BLUE) : second > first ? BLUE : RED;
    });
  },
);

testEach('a bond has the outline of a cylinder, coloured by halves', async (picture) => {
  const [a, b] = [[-2, -1, 0, 0.8, 0], [2, 1, 0, 0.8, 1]]; // prettier-ignore
  assertPixels(await picture([a, b], { ...FLAT, bonds: 5 }), (x, y) => {
    const along = (2 * x + y) / Math.sqrt(5);
    const across = (2 * y - x) / Math.sqrt(5);
    const isCovered =
      top(a, x, y) >= 0 || top(b, x, y) >= 0 || (Math.abs(along) < Math.sqrt(5) && Math.abs(across) < 0.35 * 0.8);
    return isCovered ? (along < 0 ? RED : BLUE) : WHITE;
  });
});

testEach('a sphere off the axis is an ellipse in perspective', async (picture) => {
  const rows = [[1.5, 1, 0, 1, 0], [-1.5, -1, 0, 1, 0]]; // prettier-ignore
  const eye = 3 / Math.tan(Math.PI / 6);
  assertPixels(await picture(rows, { ...FLAT, perspective: 60 }), (x, y) => {
    const misses = ([cx, cy]) =>
      cx ** 2 + cy ** 2 + eye ** 2 - (cx * x + cy * y + eye ** 2) ** 2 / (x ** 2 + y ** 2 + eye ** 2) > 1;
    return rows.every(misses) ? WHITE : RED;
  });
});

testEach('translucent spheres blend in their order along each ray', async (picture) => {
  const [a, b] = [[-0.6, 0, 0, 1.9, 0], [0.9, 0.4, 0.5, 1.5, 1]]; // prettier-ignore
  assertPixels(await picture([a, b], { ...FLAT, alpha: 0.6, background: 'black' }), (x, y) => {
    const first = top(a, x, y);
    const second = top(b, x, y);
    const level = (own, other) => (Number.isNaN(own) ? 0 : other > own ? 61 : 153);
    return `${level(first, second)},0,${level(second, first)},255`;
  });
});

const LIT = { ...FLAT, shading: undefined, antialias: true };

/** From the upper left, in the camera's axes. */
const KEY = [-0.45, 0.6, 0.66].map((part) => part / Math.hypot(0.45, 0.6, 0.66));

/** The red level of #800000 where it faces the camera, and sees these shares of the sky and of the key light. */
function levelFacingUs(open, sun = 0.2 + 0.8 * open) {
  const glint = 0.3 * Math.sqrt((1 + KEY[2]) / 2) ** 64;
  return 255 * Math.sqrt((128 / 255) ** 2 * (0.56 * open * (0.4 + 0.6 * open) + 0.62 * KEY[2] * sun) + glint * sun);
}

const meanRed = (pixels) => pixels.reduce((total, level, i) => total + (i % 4 ? 0 : level), 0) / (pixels.length / 4);

testEach('nothing shades a lone sphere', async (picture) => {
  const rows = [[0, 0, 0, 2.5, 0]];
  await assertWithin(0, await picture(rows, { ...LIT, occlusion: false }), await picture(rows, LIT), 'lone sphere');
});

testEach('a sphere hides cos θ · (r/d)² of the sky from a point', async (picture) => {
  // The top of a sphere so large that it is flat, with another sphere 45° from its normal.
  const rows = [[0, 0, -20, 20, 0], [1.3, 0, 1.3, 1.2, 1]]; // prettier-ignore
  const options = { ...LIT, quality: 'high', view: [-1e-2, -1e-2, 1e-2, 1e-2] };
  const open = 1 - (Math.SQRT1_2 * 1.2 ** 2) / (2 * 1.3 ** 2);
  const { pixels } = await picture(rows, { ...options, palette: 'a=#800000,b=#00f' }, { width: 8 });
  assert.ok(Math.abs(meanRed(pixels) - levelFacingUs(open)) < 1, `${meanRed(pixels)}, not ${levelFacingUs(open)}`);
});

/** A square mesh with these corners, as the option `with` takes it. */
function sheet(corners, color) {
  const { path } = workspace();
  writeFileSync(path('sheet.obj'), `${corners.map((corner) => `v ${corner.join(' ')}\n`).join('')}f 1 2 3 4\n`);
  return `${path('sheet.obj')}=${color}`;
}

const flatSheet = (z, half, color) =>
  sheet([[-half, -half, z], [half, -half, z], [half, half, z], [-half, half, z]], color); // prettier-ignore

testEach('a wall hides as much of the sky as lies behind it within reach', async (picture) => {
  // Two far balls make the data 20 long, so occlusion reaches 4. Of the cosine-weighted sky, the directions that meet a
  // wall d away within that reach are a segment of the unit disc, cut off at d / 4.
  const rows = [[-9.9, 0, -5, 0.1, 1], [9.9, 0, -5, 0.1, 1]]; // prettier-ignore
  for (const distance of [0.1, 1, 2.5, 4.5]) {
    const wall = sheet([[distance, -9, -1], [distance, 9, -1], [distance, 9, 9], [distance, -9, 9]], 'blue'); // prettier-ignore
    const options = {
      ...LIT,
      quality: 'high',
      view: [-1e-2, -1e-2, 1e-2, 1e-2],
      with: [flatSheet(0, 9, '#800000'), wall],
    };
    const cut = Math.min(1, distance / 4);
    const expected = levelFacingUs(1 - (Math.acos(cut) - cut * Math.sqrt(1 - cut * cut)) / Math.PI);
    const mean = meanRed((await picture(rows, options, { width: 8 })).pixels);
    assert.ok(Math.abs(mean - expected) < 1, `${mean}, not ${expected}, at ${distance}`);
  }
});

testEach("a ball's shadow falls to the lower right, with a soft edge that widens with distance", async (picture) => {
  const centre = [-1.5, 1.5, 2];
  const radius = 0.8; // prettier-ignore
  const options = { ...LIT, shadows: true, occlusion: false, with: [flatSheet(0, 4, '#800000')] };
  const image = await picture([[...centre, radius, 1]], options, { width: 48 });
  const seen = { umbra: 0, penumbra: 0, lit: 0 };
  for (let i = 0; i < 48 * 48; i++) {
    const [x, y] = [((i % 48) + 0.5) / 8 - 3, 3 - (Math.floor(i / 48) + 0.5) / 8];
    if (Math.hypot(x - centre[0], y - centre[1]) < radius + 0.1) continue;
    const toBall = [centre[0] - x, centre[1] - y, centre[2]];
    const distance = Math.hypot(...toBall);
    const offLight = Math.acos(toBall.reduce((total, part, axis) => total + part * KEY[axis], 0) / distance);
    // The light is 0.1 radians in radius, and a pixel adds 0.03.
    const beyondRim = offLight - Math.asin(radius / distance);
    const red = image.pixels[4 * i];
    const dark = levelFacingUs(1, 0);
    const bright = levelFacingUs(1, 1);
    if (beyondRim < -0.13) assert.ok(Math.abs(red - dark) < 1 && ++seen.umbra, `${red} in the shadow at ${x}, ${y}`);
    else if (beyondRim > 0.13) assert.ok(Math.abs(red - bright) < 1 && ++seen.lit, `${red} in the light at ${x}, ${y}`);
    else if (Math.abs(beyondRim) < 0.02) seen.penumbra += Number(red > dark + 4 && red < bright - 4);
  }
  assert.ok(seen.umbra > 30 && seen.penumbra > 30 && seen.lit > 1000, JSON.stringify(seen));
});

testEach('a sphere is brightest where it faces between the key light and the camera', async (picture) => {
  const { pixels } = await picture(
    [[0, 0, 0, 3, 0]],
    { ...LIT, palette: 'a=#000', background: 'black' },
    { width: 64 },
  );
  let total = 0;
  let across = 0;
  let down = 0;
  for (let i = 0; i < 64 * 64; i++) {
    const light = pixels[4 * i] ** 2;
    total += light;
    across += light * (((i % 64) + 0.5) / 32 - 1);
    down += light * ((Math.floor(i / 64) + 0.5) / 32 - 1);
  }
  const halfway = [KEY[0], KEY[1]].map((part) => part / Math.hypot(KEY[0], KEY[1], KEY[2] + 1));
  assert.ok(
    Math.hypot(across / total - halfway[0], down / total + halfway[1]) < 0.03,
    `${across / total}, ${down / total}`,
  );
});

testEach('stacked translucent sheets let through the product of what each does, in order of depth', async (picture) => {
  const layers = [[1, 'rgb(255 0 0 / 0.3)'], [3, 'rgb(0 255 0 / 0.5)'], [-2, 'rgb(0 0 255 / 0.8)'], [2, 'rgb(255 0 0 / 0.25)']]; // prettier-ignore
  const options = { ...FLAT, background: 'black', with: layers.map(([z, color]) => flatSheet(z, 4, color)) };
  const image = await picture([[9, 9, 0, 0.1, 0]], options, { width: 8 });
  const expected = [0.5 * 0.25 + 0.5 * 0.75 * 0.3, 0.5, 0.5 * 0.75 * 0.7 * 0.8, 1];
  // The sheets' diagonals pass through pixels' centres, so those pixels are left out.
  for (const [x, y] of [
    [1, 3],
    [6, 4],
    [3, 0],
  ])
    // prettier-ignore
    pixelAt(image, x, y).forEach((level, channel) => assert.ok(Math.abs(level - 255 * expected[channel]) <= 0.51));
});
