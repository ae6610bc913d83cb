// Layers, panels and keyframes: their pixels against closed forms, their check, and their saved scenes.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs, { cpSync, readFileSync } from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { mock, test } from 'node:test';
import { createScene, writeScene } from '../../src/index.js';
import { rendererOn } from '../../src/render/renderer.js';
import { warningsOf } from '../../src/resolve/choices.js';
import { FOLDER } from '../release/cases.js';
import { workspace } from '../support/cli.js';
import { testGpu, withLimits } from '../support/gpu.js';
import { assertWithin, decode, drawImage, layoutOf, pixelAt } from '../support/pictures.js';

const gpu = await testGpu();
const input = `${FOLDER}inputs/cloud.csv`;
const dot = (x, y, z) => ({ x: [x], y: [y], ...(z !== undefined && { z: [z] }) });
const close = (actual, expected) =>
  assert.ok(
    actual.every((level, i) => Math.abs(level - expected[i]) <= 1),
    `${actual} is not ${expected}`,
  );

test('flat layers stack in order, and pick gives each its share', async () => {
  const layers = [{ color: '#f00' }, { color: '#00f', input: dot(0.2, 0) }];
  const scene = await createScene({ input: dot(0, 0), radius: 1, alpha: 0.5, view: [-2, -2, 2, 2], layers });
  for (const on of [gpu, undefined])
    close(pixelAt(await drawImage(on, scene, { width: 16 }), 8, 8), [128, 64, 191, 255]);
  const { particles, background } = await rendererOn(undefined).pick(scene, { width: 16, at: [8, 8] });
  assert.deepEqual([...particles.map(({ layer, weight }) => [layer, weight]), background], [[1, 0.5], [0, 0.25], 0.25]);
});

test('3-D layers hide each other by depth and not by their order, and a clip takes the nearer away', async () => {
  const layers = [
    { color: '#f00', input: dot(0, 0, 2) },
    { color: '#00f', input: dot(0, 0, -2) },
  ];
  const description = { radius: 1, shading: 'flat', camera: 'xy', layers };
  const middle = async (more) =>
    pixelAt(await drawImage(gpu, await createScene({ ...description, ...more }), { width: 16 }), 8, 8);
  close(await middle({}), [255, 0, 0, 255]);
  close(await middle({ clip: [0, 3] }), [0, 0, 255, 255]);
});

test('one layer casts its shadow on another', async () => {
  const floor = { input: dot(0, 0, -20), radius: 19 };
  const draw = async (layers) =>
    drawImage(
      undefined,
      await createScene({
        color: 'white',
        camera: 'xy',
        view: [-4, -4, 4, 4],
        shadows: true,
        occlusion: false,
        layers,
      }),
      { width: 32 },
    );
  const bare = await draw([floor]);
  const shaded = await draw([floor, { input: dot(-1.4, 1.8, 1), radius: 0.8 }]);
  assert.ok(pixelAt(shaded, 16, 16)[0] < pixelAt(bare, 16, 16)[0] - 30);
  close(pixelAt(shaded, 30, 2), pixelAt(bare, 30, 2));
});

test('bounds cover all layers, and panels share a view and a colour scale unless they give their own', async () => {
  const near = { x: [0, 1], y: [0, 1], v: [0.5, 1.5] };
  const far = { x: [9, 10], y: [9, 10], v: [1.5, 4.5] };
  const size = { width: 400, height: 200 };
  const scene = await createScene({
    color: 'v',
    panels: [{ input: near }, { input: far }, { input: far, view: [8, 8, 11, 11] }],
  });
  const layout = await layoutOf(scene, size);
  const [first, second, own] = layout.views.map(({ window }) => window);
  assert.deepEqual(first, second);
  assert.ok(first[0] < 0 && first[2] > 10 && own[1] > 5);
  assert.deepEqual(
    scene.panels.map(({ layers }, i) => layers[0].layer.settled(layout.views[i]).colorRange),
    Array(3).fill([0.5, 4.5]),
  );
});

test('facets are titled in order, and hold their own rows', async () => {
  const kinds = ['Mar', 'Jan', 'Jan', 'Feb', 'Jan', 'Mar'];
  const table = {
    x: [0, 1, 2, 3, 4, 5],
    y: [0, 1, 2, 3, 4, 5],
    month: kinds,
  };
  const scene = await createScene({
    input: table,
    layers: [{ color: 'grey' }, { facet: 'month', aggregate: 'count' }],
  });
  assert.deepEqual(
    scene.panels.map(({ options }) => options.title),
    ['Jan', 'Feb', 'Mar'],
  );
  assert.deepEqual(
    scene.panels.map(({ passes }) => passes[1].pass.owner.source.summary.allParticles),
    [3, 1, 2],
  );
  assert.ok(scene.panels.every(({ layers }) => layers[0].layer === scene.panels[0].layers[0].layer));
});

test('a warning names every panel that gives it, and an empty or flat selection leaves the camera alone', async () => {
  const table = { x: [0, NaN, 1, NaN, 2], y: [0, 1, 2, 3, 4], z: [1, 0, 3, 2, 5], kind: [...'aabbc'] };
  const facets = await createScene({ input: table, facet: 'kind' });
  assert.match(
    warningsOf(facets, await layoutOf(facets, { width: 300, height: 300 })).join(),
    /in panel a and in panel b, 1 row/,
  );
  for (const where of ['y > 9', 'y == 4']) {
    const scene = await createScene({ style: 'solid', layers: [{ input }, { input: table, where }] });
    assert.equal((await layoutOf(scene, { width: 300, height: 300 })).views[0].camera.azimuth, 30);
  }
});

test('facets and layers read their file once', async () => {
  const readsFor = async (keys) => {
    const spy = mock.method(fs, 'readSync');
    syncBuiltinESMExports();
    await createScene({ input, ...keys });
    spy.mock.restore();
    syncBuiltinESMExports();
    return spy.mock.calls.reduce((bytes, { result }) => bytes + result, 0);
  };
  const once = await readsFor({ color: 'group' });
  assert.ok(once >= readFileSync(input).length);
  assert.ok((await readsFor({ facet: 'group', layers: [{ color: 'mass' }, { where: 'size > 0.1' }] })) <= once);
});

test("a facet's text stays text, and its numbers are exact", async () => {
  const names = ['a"b', 'c\\d', '1 || 1', '`'];
  for (const k of [names, Float32Array.of(0.1, 0.2, 1e-9, -3)]) {
    const scene = await createScene({ input: { x: [0, 1, 2, 3], y: [0, 1, 2, 3], 'the k': k }, facet: 'the k' });
    assert.deepEqual(
      scene.panels.map(({ passes }) => passes[0].pass.owner.summary.allParticles),
      [1, 1, 1, 1],
    );
  }
});

test('a keyframe gives the picture that its values give', async () => {
  const keyframes = [
    { frame: 0, zoom: 1, alpha: 1 },
    { frame: 4, zoom: 4, alpha: 0.2 },
  ];
  const base = { input, z: 'none', radius: '3px', view: [996, -3, 1003, 2] };
  const scene = await createScene({ ...base, keyframes });
  assert.equal(scene.frameCount, 5);
  for (const [start, zoom, alpha] of [
    [2, 2, 0.6],
    [4, 4, 0.2],
  ])
    await assertWithin(
      1,
      await drawImage(gpu, await createScene({ ...base, zoom, alpha }), { width: 48 }),
      await drawImage(gpu, scene, { width: 48, start }),
      'keyframe',
    );
});

test('bands change no pixel of a stack', async () => {
  const scene = await createScene({
    input,
    z: 'none',
    facet: 'group',
    layers: [{ aggregate: 'count', spread: 2 }, { color: 'mass' }],
  });
  const size = { width: 300, height: 260 };
  const whole = await drawImage(gpu, scene, size);
  await assertWithin(
    0,
    whole,
    await withLimits(gpu, { bindingBytes: 2 ** 17 }, () => drawImage(gpu, scene, size)),
    'stack in bands',
  );
});

const CLOUD = '-i inputs/cloud.csv';
const DRAFT = '--quality draft -s 200x160';
const COMMANDS = [
  `${CLOUD} --z none --color group --legend --axes -s 240x160`,
  `${CLOUD} --z none --legend -s 240x160 --layer --color lightgrey --layer --where mass>2 --color mass`,
  `${CLOUD} --x day --y mass --y-scale log --facet group --aggregate mean:size --legend --axes -s 400x300`,
  `${CLOUD} --z none --facet-color mass,group --area size --legend --print-size 100x40mm --dpi 120`,
  `${CLOUD} --z none --background transparent -s 96 --layer --aggregate by:group --smoothing 3px --layer --radius 1px:3px --frames 3`,
  `${CLOUD} --radius size --color density --camera 0,0:90,30 --zoom 1:2 --frames 3 --label {frame:02d} --scale-bar --tripod -s 200`,
  `-i inputs/crystal.dump --clip -2,3 --perspective --orbit --legend ${DRAFT} --layer --where type==1 --layer --where type==2 --radius 0.4`,
  `${DRAFT} --layer -i inputs/water.xyz --style licorice --layer -i inputs/ring.nrrd --alpha 0.3 --frames 1`,
  `isosurface -i inputs/ring.nrrd --iso 100:160 --frames 3 --label {iso} ${DRAFT}`,
  '--scene fireworks --frames 2 --seed 3 --label -s 128',
];

for (const command of COMMANDS) {
  test(`${command} passes its check, and its saved scene gives the same pixels and guesses nothing`, () => {
    const { path, render, json } = workspace();
    cpSync(`${FOLDER}inputs`, path('inputs'), { recursive: true });
    for (const args of [
      `${command} --check -o a --save-scene s/a.json`,
      '--scene s/a.json -r gpu -o b --save-scene s/b.json',
      'diff a b',
    ]) {
      const { status, stdout, stderr } = render(args);
      assert.equal(status, 0, stdout + stderr);
    }
    assert.deepEqual(json('s/b.json'), json('s/a.json'));
    assert.equal(json('b/report.json').run, json('a/report.json').run);
  });
}

test('shards of a composition make the frames of one run, and its figures open in another program', () => {
  const { path, render, picture } = workspace();
  const scene = `-i ${input} --z none --facet group --color mass --legend --axes -s 400x300 -r cpu --alpha 0.8`;
  for (const more of ['-o a', '-o b --shard 1/2', '-o b --shard 2/2'])
    assert.equal(render(`${scene} --zoom 1:2 --frames 4 ${more}`).status, 0);
  assert.deepEqual([render('merge b').status, render('diff a b').status], [0, 0]);
  for (const name of ['a.svg', 'a.pdf', 'a.png']) assert.equal(render(`${scene} -o ${name}`).status, 0);
  assert.equal(readFileSync(path('a.svg'), 'utf8').match(/<image/g).length, 4);
  const shown = decode(spawnSync('rsvg-convert', ['-w', '400', path('a.svg')]).stdout).pixels;
  const different = picture('a.png').pixels.filter((level, i) => Math.abs(level - shown[i]) > 64).length;
  assert.ok(different < 0.02 * shown.length, `${different} levels differ`);
});

test('the library writes what the command writes', async () => {
  const { path, render, picture } = workspace();
  const scene = await createScene({ input, color: 'group', legend: true, size: '200x120' });
  const report = await writeScene(rendererOn(gpu), scene, path('a.png'), { check: true, saveScene: path('a.json') });
  assert.deepEqual([report.check.passed, report.width, report.choices.position], [true, 200, 'x, y, z']);
  assert.equal(render('--scene a.json -r gpu -o b.png').status, 0);
  await assertWithin(0, picture('a.png'), picture('b.png'), 'library');
  await assert.rejects(
    writeScene(rendererOn(gpu), await createScene({ input: dot(0, 0) }), path('c'), { saveScene: path('c.json') }),
    /in memory/,
  );
});

test('scenes of version 1 open', async () => {
  for (const name of ['layers', 'panels']) {
    const scene = await createScene(`fixtures/scenes-1/${name}.json`);
    await assertWithin(
      1,
      decode(readFileSync(`fixtures/scenes-1/${name}.png`)),
      await drawImage(undefined, scene, { start: 1 }),
      name,
    );
  }
});
