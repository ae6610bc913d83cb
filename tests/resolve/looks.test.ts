// Default pictures of the small files in fixtures/cases/looks/.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { Random } from '../../src/core/random.js';
import { createScene, writeScene } from '../../src/index.js';
import { figureOf } from '../../src/render/overlay/patches.js';
import { rendererOn } from '../../src/render/renderer.js';
import { settleLayout } from '../../src/render/settle.js';
import { settledDescription } from '../../src/resolve/settled.js';
import { pixelOf } from '../../src/scene/view.js';
import { casesIn } from '../support/cases.js';
import { workspace } from '../support/cli.js';
import { dataOf, decode, drawImage, pixelAt } from '../support/pictures.js';

const at = casesIn('looks');
const cpu = rendererOn(undefined);

/** A scene with its layout, its settled keys and its texts. */
async function look(name, keys = {}, { width = 600, height = width, frame = 0 } = {}) {
  const scene = await createScene({ input: at(name), ...keys });
  const layout = await settleLayout(undefined, scene, { width, height });
  const marks = (await figureOf(layout, frame)).marks.filter(({ kind }) => kind === 'text');
  return {
    scene,
    layout,
    view: layout.views[0],
    marks,
    texts: marks.map(({ text }) => text),
    keys: settledDescription(scene, layout),
  };
}

test("categories are in the file's order, the calendar's, or the user's", async () => {
  assert.deepEqual((await look('categoricals.arrow', { color: 'level', legend: true })).texts, [
    'level',
    'low',
    'mid',
    'high',
  ]);
  const months = async (order) =>
    (await look('months.csv', { x: 'month', y: 'sales', axes: true, order })).texts.filter((text) =>
      /^[A-Z]/.test(text),
    );
  assert.deepEqual(await months(), ['Jan', 'Feb', 'Mar', 'Apr', 'May', 'Jun']);
  assert.deepEqual((await months('jun,Feb')).slice(0, 3), ['Jun', 'Feb', 'Jan']);
});

test('a category keeps its colour from file to file, and * colours the rest', async () => {
  assert.equal((await look('types123.lammpstrj')).keys.palette[3], (await look('types13.lammpstrj')).keys.palette[3]);
  const all = await look('groups.csv', { color: 'kind' });
  const some = await look('', { input: { x: [0], y: [0], k: ['T cell'] }, color: 'k' });
  assert.equal(all.keys.palette['T cell'], some.keys.palette['T cell']);
  const { palette } = (await look('groups.csv', { color: 'kind', palette: 'B cell=red,*=lightgrey' })).keys;
  assert.deepEqual(palette, { 'B cell': '#ff0000', NK: '#d3d3d3', 'T cell': '#d3d3d3' });
});

test('a repeated where means both', async () => {
  assert.equal(dataOf((await look('types123.lammpstrj', { where: ['type==1', 'z<4'] })).scene).summary.allParticles, 6);
});

test('molecules have sticks in any format, and two volumes are not taken for one', async () => {
  for (const [name, keys] of [['benzene.xyz'], ['chain.data'], ['chain.lammpstrj', { topology: at('chain.data') }]])
    assert.equal((await look(name, keys)).keys.style, 'ball-and-stick', name);
  await assert.rejects(
    createScene({ input: [at('mask.npy'), at('shell.npy')], style: 'isosurface' }),
    /its own --layer/,
  );
});

test("an isosurface takes its colour's opacity at any quality, unless --alpha overrules it", async () => {
  const opacities = async (keys) => {
    const { scene } = await look('orbital.cube', { iso: 0.05, color: '#ff000050', background: 'transparent', ...keys });
    const alphas = (await drawImage(undefined, scene, { width: 32 })).pixels.filter(
      (level, i) => i % 4 === 3 && level > 0,
    );
    return alphas.sort()[alphas.length >> 1];
  };
  assert.deepEqual(
    [await opacities(), await opacities({ quality: 'draft' }), await opacities({ alpha: 1 })],
    [135, 135, 255],
  );
});

test('a label shows no more digits than the file has, and takes expressions', async () => {
  const label = async (text) =>
    (await look('tip4p.xtc', { topology: at('tip4p.gro'), label: text }, { frame: 7 })).texts[0];
  assert.equal(await label('t = {time} ps'), 't = 700 ps');
  assert.equal(await label('{time/1000:.2f} ns {{{file}}}'), '0.70 ns {tip4p.xtc}');
});

test('every edge of a cell shows in a draft', async () => {
  const { scene, view } = await look('tip4p.gro', { legend: true, quality: 'draft' }, { width: 400 });
  const image = await drawImage(undefined, scene, { width: 400 });
  const { ends } = (await scene.panels[0].layers[0].layer.solids.open(cpu, () => undefined)({ frame: 0, last: 0 }))
    .outline;
  for (let edge = 0; edge < 12; edge++) {
    const [x, y] = pixelOf(
      view,
      0,
      [0, 1, 2].map((axis) => 0.6 * ends[6 * edge + axis] + 0.4 * ends[6 * edge + 3 + axis]),
    ).map(Math.floor);
    assert.ok(
      [-1, 0, 1].some((step) => Math.min(pixelAt(image, x + step, y)[0], pixelAt(image, x, y + step)[0]) < 200),
      `edge ${edge}`,
    );
  }
});

test('a series of walls has one for each frame, and VTK gives the same triangles as STL', async () => {
  const wallAt = async (name, frame) => {
    const { scene } = await look('three_frames.lammpstrj', { with: at(name), radius: 0.5 });
    return (await scene.panels[0].layers[1].layer.solids.open()({ frame, last: 2 })).meshes[0].positions;
  };
  for (const [frame, x] of [-0.054, -0.042, -0.03].entries())
    assert.ok(Math.abs((await wallAt('wall_*.stl', frame))[0] - x) < 1e-6);
  assert.equal((await wallAt('wall.vtk', 0)).length, (await wallAt('wall_0.stl', 0)).length);
});

test('a gene is a quantity with its high values on top, and three genes are channels scaled to their data', async () => {
  const { keys } = await look('counts.h5ad', { color: 'GENEA' });
  assert.deepEqual([keys.colorScale, keys.sort], ['linear', 'GENEA']);
  const { pixels } = await drawImage(
    undefined,
    (await look('counts.h5ad', { color: 'GENEA,GENEB,GENEC', background: 'black' })).scene,
    { width: 400 },
  );
  for (const channel of [0, 1, 2]) assert.ok(pixels.some((level, i) => i % 4 === channel && level > 150));
});

test('image coordinates run down, and a map keeps its shape', async () => {
  assert.ok((await look('spatial-F.h5ad', { axes: true })).view.scale[1] < 0);
  const { scale } = (await look('oslo-circle.csv', { axes: true })).view;
  assert.ok(Math.abs(scale[0] / scale[1] - Math.cos((59.9 * Math.PI) / 180)) < 1e-3);
});

test('log ticks span their axis, and lone rows show on paper', async () => {
  const keys = {
    x: 'carat',
    y: 'price',
    xScale: 'log',
    yScale: 'log',
    aggregate: 'count',
    axes: true,
    legend: true,
    printSize: '85x65mm',
  };
  const found = await look('log-ticks.csv', keys, { width: 1004, height: 768 });
  const ticks = found.marks
    .filter(({ y, text }) => y > found.view.area.y + found.view.area.height && /\d/.test(text))
    .map(({ x }) => x);
  assert.ok(Math.max(...ticks) - Math.min(...ticks) > 0.6 * found.view.area.width);
  assert.equal(found.keys.spread, 2);
});

test("a density is in the data's units, and a legend has every name", async () => {
  const [, most] = (await look('density-units.csv', { x: 'distance', y: 'delay', color: 'density' })).keys.colorRange;
  assert.ok(Math.abs(most - 0.00915) < 1e-4, String(most));
  assert.equal(
    (await look('many-categories.csv', { color: 'g', legend: true }, { height: 400 })).texts.filter((text) =>
      /^type \d+$/.test(text),
    ).length,
    60,
  );
});

test('rare rows stay visible beside a million in one blob', async () => {
  const random = new Random(3);
  const place = (_, i) => (i < 300 ? 10 + 30 * random.unit() : random.unit() + random.unit() + random.unit());
  const [x, y] = [0, 1].map(() => new Float32Array(1_000_300).map(place));
  const { scene, view } = await look(
    '',
    { input: { x, y, cluster: x.map((_, i) => Number(i < 300)) }, color: 'cluster' },
    { width: 1024 },
  );
  const image = await drawImage(undefined, scene, { width: 1024 });
  for (let i = 0; i < 300; i++)
    assert.ok(Math.min(...pixelAt(image, ...pixelOf(view, 0, [x[i], y[i], 0]).map(Math.floor))) <= 215, `row ${i}`);
});

test('an SVG of a dense picture opens', async () => {
  const random = new Random(5);
  const [x, y, v] = [0, 1, 2].map(() => new Float32Array(3e6).map(() => random.unit()));
  const { path } = workspace();
  await writeScene(
    cpu,
    await createScene({ input: { x, y, v }, color: 'v', colormap: 'turbo', radius: '1px', alpha: 1, size: 2048 }),
    path('a.svg'),
  );
  const { status, stderr } = spawnSync('rsvg-convert', ['-w', '64', path('a.svg')]);
  assert.equal(status, 0, String(stderr));
});

test('a snapshot shows its box alone, with wrapped kernels and a bar of surface density', async () => {
  const input = [0, 1].map((part) => casesIn('tables')(`snap_010.${part}.hdf5`));
  const ranges = [];
  for (const width of [40, 120]) {
    const { scene, view, keys } = await look('', { input }, { width });
    assert.deepEqual([scene.frameCount, view.window], [1, [0, 0, 100, 100]]);
    const total = (await cpu.grid(scene, { width })).values.reduce((sum, value) => sum + value);
    assert.ok(Math.abs(total / 100 ** 2 - 0.15) < 1e-3, String(total));
    ranges.push(keys.colorRange);
  }
  assert.ok(
    ranges[0][0] < 0.15 && ranges[0][1] > 0.15 && Math.abs(ranges[0][1] / ranges[1][1] - 1) < 0.02,
    String(ranges),
  );
});

test("a PNG for paper states its resolution, and its legend's title keeps its word whole", async () => {
  const { path } = workspace();
  const description = { input: { x: [0, 1], y: [0, 1], secondary: ['a', 'b'] }, color: 'secondary', legend: true };
  await writeScene(cpu, await createScene({ ...description, printSize: '60x45mm', dpi: 254 }), path('a.png'));
  const file = readFileSync(path('a.png'));
  assert.equal(file.readUInt32BE(file.indexOf('pHYs') + 4), 10_000);
  assert.equal(decode(file).width, 600);
  assert.ok((await look('', { ...description, fontSize: 30 })).texts.includes('secondary'));
});
