// Slices, projections and lit volumes.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { Random } from '../../src/core/random.js';
import { createScene, extractParts, readVolume } from '../../src/index.js';
import { rendererOn } from '../../src/render/renderer.js';
import { workspace } from '../support/cli.js';
import { testGpu, withLimits } from '../support/gpu.js';
import { pixelAt } from '../support/pictures.js';
import { proved } from '../support/proof.js';
import { fileOf } from '../support/tables.js';

const gpu = await testGpu();
const GREYS = { colorRange: [0, 255] };

function volumeOf(size, valueAt, more = {}) {
  const [width, height, depth] = size;
  const voxel = (i) => [i % width, Math.floor(i / width) % height, Math.floor(i / width / height)];
  return { size, samples: new Float32Array(width * height * depth).map((_, i) => valueAt(...voxel(i))), ...more };
}

const greys = ({ image }) => image.pixels.filter((_, i) => i % 4 === 0);
const BALL = volumeOf([24, 24, 40], (i, j, k) => 255 - 22 * Math.hypot(i - 12, j - 11, (k - 20) / 2));

test('a slice of an oblique volume has the values of the world', async () => {
  const axes = [[0.8, 0.6, 0], [-0.6, 0.8, 0.3], [0, -0.2, 2]]; // prettier-ignore
  const field = (x, y, z) => 100 + 4 * x - 3 * y + 2 * z;
  const world = (voxel) => [0, 1, 2].map((axis) => voxel.reduce((sum, at, own) => sum + at * axes[own][axis], 0));
  const input = volumeOf([30, 30, 12], (...voxel) => field(...world(voxel)), { axes });
  const drawn = await proved(gpu, { input, slice: 'z=14', view: [-1, 14, 7, 22], ...GREYS }, { width: 8 });
  greys(drawn).forEach((grey, i) =>
    assert.ok(Math.abs(grey - field((i % 8) - 0.5, 21.5 - Math.floor(i / 8), 14)) < 0.6),
  );
  await assert.rejects(createScene({ input, slice: 'z=99' }), /the slice z=99 misses volume, whose z runs from/);
});

test("a scan has the patient's left on the right and the front at the top, however it is stored", async () => {
  const lit = (space, sign) => volumeOf([2, 2, 2], (i, j, k) => 255 * Number(i === 1 && j === 0 && k === 1), { space, axes: [[sign, 0, 0], [0, sign, 0], [0, 0, 1]] }); // prettier-ignore
  // The one bright voxel is on the left, at the front and at the top.
  for (const input of [lit('LPS', 1), lit('RAS', -1)]) {
    const sign = input.axes[0][0];
    const seen = async (slice) => [...greys(await proved(gpu, { input, slice, ...GREYS }, { width: 2 }))];
    assert.deepEqual([await seen('axial=1'), await seen('coronal=0'), await seen(`x=${sign}`)], [[0, 255, 0, 0], [0, 255, 0, 0], [255, 0, 0, 0]]); // prettier-ignore
  }
});

test('labels are never interpolated, lie over their scan, and are picked', async () => {
  const labels = volumeOf([12, 12, 4], (i) => [0, 1, 9][Math.floor(i / 4)]);
  const layers = [
    { input: volumeOf([12, 12, 4], () => 100), ...GREYS },
    { input: labels, palette: '1=red,9=blue' },
  ];
  const { image, pick } = await proved(gpu, { slice: 'z=1.5', layers }, { width: 50 });
  const colors = new Set(Array.from({ length: 50 }, (_, x) => pixelAt(image, x, 20).join()));
  assert.deepEqual([...colors], ['100,100,100,255', '178,50,50,255', '50,50,178,255']);
  assert.deepEqual((await pick([45, 2])).particles.map(({ layer, values }) => [layer, values.i, values.j, values.value]), [[1, 10, 11, 9], [0, 10, 11, 100]]); // prettier-ignore
});

test('a preset warns of a scan that is not in Hounsfield units', async () => {
  for (const [least, count] of [
    [0, 1],
    [-1000, 0],
  ]) {
    const samples = Int16Array.from({ length: 27 }, (_, i) => least + 9 * i);
    const scene = await createScene({ input: { size: [3, 3, 3], samples }, slice: 'z', preset: 'bone' });
    assert.equal(scene.panels[0].layers[0].layer.warnings().length, count);
  }
});

test('a projection is the greatest value along each ray, and a clip limits it', async () => {
  const random = new Random(1);
  const input = volumeOf([8, 8, 20], () => random.draw() % 256);
  const view = { style: 'mip', camera: 'xy', view: [-4, -4, 4, 4], focus: [3.5, 3.5, 10], ...GREYS };
  const greatest = (pixel, from, to) =>
    Math.max(
      ...Array.from(
        { length: to - from + 1 },
        (_, k) => input.samples[64 * (from + k) + 8 * (7 - (pixel >> 3)) + (pixel % 8)],
      ),
    );
  for (const [clip, from, to] of [
    [undefined, 0, 19],
    [[-2, 3], 7, 12],
  ])
    // prettier-ignore
    greys(await proved(gpu, { input, ...view, clip }, { width: 8 })).forEach((grey, pixel) => assert.equal(grey, greatest(pixel, from, to)));
});

test('an even medium lets through what its thickness says, and a solid hides what is behind it', async () => {
  const fog = {
    input: volumeOf([16, 16, 16], () => 1),
    style: 'volume',
    colorRange: [0, 1],
    color: 'black',
    alpha: 0.01,
  };
  const view = { camera: 'xy', view: [-8, -8, 8, 8], focus: [7.5, 7.5, 7.5], quality: 'draft' };
  const ball = { input: { x: [7.5], y: [7.5], z: [3.5] }, style: 'solid', radius: 4, color: 'white', shading: 'flat' };
  const { image } = await proved(gpu, { ...view, layers: [fog, ball] }, { width: 33 });
  const through = (share) => 255 * (1 - 0.009) ** (256 * share);
  assert.ok(
    Math.abs(pixelAt(image, 1, 1)[0] - through(1)) < 1.5 && Math.abs(pixelAt(image, 16, 16)[0] - through(0.5)) < 4,
  );
});

test('any view has the same pixels on the CPU, and when the volume is drawn in parts', async () => {
  const gapped = { ...BALL, samples: BALL.samples.map((value, i) => (i % 97 === 0 ? NaN : value)) };
  const labelled = { ...BALL, samples: BALL.samples.map((value) => Math.max(0, Math.floor(value / 70))) };
  for (const keys of [
    { input: BALL, style: 'volume', camera: [30, 0], perspective: 70 },
    { input: BALL, style: 'mip', camera: [200, -50] },
    { input: gapped, style: 'volume', camera: [75, 40], alpha: 0.1, background: 'none' },
    { input: labelled, style: 'volume', colorScale: 'category', alpha: 0.2, zoom: 3 },
  ]) {
    const { image, onCpu } = await proved(gpu, keys, { width: 30 });
    assert.ok(new Set(image.pixels).size > 20);
    assert.deepEqual((await onCpu()).pixels, image.pixels);
    const inParts = await withLimits(gpu, { bindingBytes: 2 ** 14 }, () => proved(gpu, keys, { width: 30 }));
    assert.deepEqual(inParts.image.pixels, image.pixels);
  }
});

test('a slice stands in its isosurface, sweeps, and is saved with its guesses', async () => {
  const layers = [{ slice: 'z=20' }, { style: 'isosurface', iso: 180 }];
  const { pick } = await proved(gpu, { input: BALL, layers, camera: 'xy', quality: 'draft' }, { width: 24 });
  assert.deepEqual([(await pick([3, 3])).particles[0].values.k, (await pick([12, 12])).count], [20, 0]);
  const { render, picture } = workspace();
  const raw = `-i ${fileOf('ball.raw', BALL.samples)} --dims 24x24x40 --type float32 -s 24`;
  assert.equal(render(`${raw} --slice y=3:11 --frames 3 --check`).status, 0);
  render(`${raw} --slice y=7 -o middle.png`);
  assert.deepEqual(picture('out/frame_0001.png'), picture('middle.png'));
  for (const style of ['slice', 'mip', 'volume']) {
    render(`${raw} --style ${style} --save-scene a.json -o a.png`);
    assert.equal(render('--scene a.json -o b.png').status, 0);
    assert.deepEqual(picture('b.png'), picture('a.png'));
  }
});

test('compressed DICOM has the values that were packed, and damage is an error', async () => {
  const expected = Int16Array.from({ length: 34 * 36 * 3 }, (_, i) => ((Math.floor(i / 5) * 37) % 3000) - 1000);
  for (const codec of ['rle', 'jpeg', 'ls', 'j2k']) {
    const path = `fixtures/cases/scans/packed_${codec}.dcm`;
    assert.deepEqual((await readVolume(path)).samples, expected, codec);
    const bytes = readFileSync(path);
    const item = Buffer.from([0xfe, 0xff, 0x00, 0xe0]);
    const start = bytes.lastIndexOf(item) + 8;
    await assert.rejects(readVolume(bytes.fill(0xff, start, start + 60)), { kind: 'input', message: /damaged/ }, codec);
  }
});

test("segments' names and colours reach the legend and the meshes", async () => {
  const header =
    'NRRD0004\ntype: uchar\ndimension: 3\nsizes: 2 2 2\nencoding: raw\nSegment0_Name:=left lung\nSegment0_LabelValue:=4\nSegment0_Color:=0 1 0.2\n\n';
  const input = fileOf('a.seg.nrrd', Buffer.concat([Buffer.from(header), Buffer.from([4, 0, 0, 0, 0, 0, 0, 4])]));
  const [mesh] = await extractParts(rendererOn(undefined), await readVolume(input));
  assert.deepEqual([mesh.name, mesh.color], ['left lung', [0, 1, 0.2, 1]]);
  const { legends } = await (await createScene({ input, style: 'slice' })).panels[0].layers[0].layer.survey({});
  assert.deepEqual(legends[0].swatches, [['left lung', [0, 1, 0.2, 1]]]);
  assert.equal((await readVolume('fixtures/cases/scans/seg_binary.dcm')).segments.get(1).name, 's1');
});
