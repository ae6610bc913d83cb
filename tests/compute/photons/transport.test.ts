import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { test } from 'node:test';
import { compareImages } from '../../../src/core/compare.js';
import { Random } from '../../../src/core/random.js';
import {
  builtInOpticalScene,
  extractMesh,
  opticalScene,
  photonPicture,
  readOpticalScene,
  simulatePhotons,
  writeMesh,
} from '../../../src/index.js';
import { disagreements } from '../../../src/compute/photons/agreement.js';
import { rendererOn } from '../../../src/render/renderer.js';
import { testGpu, withLimits } from '../../support/gpu.js';
import { beamAt, box, DETECT, sheet } from '../../support/optics.js';
import { drawImage, pixelAt } from '../../support/pictures.js';
import { fileOf } from '../../support/tables.js';
import { schemaText } from './schema.js';

const gpu = await testGpu();
const onGpu = rendererOn(gpu);
const onCpu = rendererOn(undefined);
const EXAMPLE = JSON.parse(readFileSync('examples/scintillator.json', 'utf8'));
const PHOTONS = Number(process.env.FLURRY_PHOTONS ?? 0);

async function withHits(renderer, scene, options) {
  const hits = [];
  const onRecords = ({ photon, channel, time, charge, flags }) =>
    photon.forEach((number, i) =>
      hits.push({ number, channel: channel[i], time: time[i], charge: charge[i], flags: flags[i] }),
    );
  return { results: await simulatePhotons(renderer, scene, { ...options, onRecords }), hits };
}

test('a scene with every kind of physics agrees with the reference, with weights or without, and a changed one does not', async () => {
  const scene = await opticalScene(EXAMPLE);
  const runs = [];
  for (const weights of [false, true]) {
    runs.push(await simulatePhotons(onGpu, scene, { photons: 60_000, weights }));
    assert.deepEqual(
      disagreements(runs.at(-1), await simulatePhotons(onCpu, scene, { photons: weights ? 2000 : 12_000, weights })),
      [],
    );
  }
  const margin = ({ interval }) => interval[1] - interval[0];
  assert.ok(
    Math.abs(runs[0].efficiency - runs[1].efficiency) < margin(runs[0]) + margin(runs[1]) &&
      margin(runs[1]) < margin(runs[0]),
  );
  assert.ok(Object.entries(runs[0].events).every(([name, count]) => count > 0 || /cherenkov|scintillation/.test(name)));
  const dimmer = structuredClone(EXAMPLE);
  dimmer.surfaces.paint = { diffuse: 0.8, absorb: 0.2 };
  assert.match(
    disagreements(runs[0], await simulatePhotons(onGpu, await opticalScene(dimmer), { photons: 20_000 })).join(),
    /efficiency/,
  );
});

test('batches change nothing, a seed changes everything, and channels sum up their hits', async () => {
  const scene = await opticalScene(EXAMPLE);
  const options = { photons: 5000, first: 2 ** 32 - 2000, weights: true, seed: 3 };
  const whole = await withHits(onGpu, scene, options);
  assert.deepEqual(await withLimits(gpu, { bindingBytes: 64 * 777 }, () => withHits(onGpu, scene, options)), whole);
  assert.notDeepEqual((await withHits(onGpu, scene, { ...options, seed: 4 })).hits, whole.hits);
  for (const { results, hits } of [whole, await withHits(onCpu, scene, { photons: 3000 })]) {
    assert.equal(results.channels.length, 4);
    for (const { channel, hits: count, earliest, charge, flags } of results.channels) {
      const own = hits.filter((hit) => hit.channel === channel);
      assert.deepEqual(
        [count, earliest, flags],
        [own.length, Math.min(...own.map(({ time }) => time)), own.reduce((all, hit) => all | hit.flags, 0)],
      );
      assert.ok(Math.abs(charge - own.reduce((total, hit) => total + hit.charge, 0)) < 1e-2);
    }
  }
});

test('negative times and sums of charge past 32 bits are kept', async () => {
  const scene = await opticalScene({
    version: 1,
    surfaces: { DETECT },
    solids: [sheet(297.792458, { surface: 'DETECT', channel: 7 })],
    sources: [{ ...beamAt(0), time: -5 }],
    readout: { charge: 2.5 },
  });
  const [{ earliest, ...reading }] = (await simulatePhotons(onGpu, scene, { photons: 100_000 })).channels;
  assert.deepEqual(reading, { channel: 7, hits: 100_000, charge: 250_000, flags: 4 });
  assert.ok(Math.abs(earliest + 4) < 1e-5);
});

test('a run goes on until it is as precise as was asked', async () => {
  const scene = await opticalScene({
    version: 1,
    surfaces: { half: { detect: 0.5 } },
    solids: [sheet(1, { surface: 'half' })],
    sources: [beamAt(0)],
  });
  const progress = [];
  const onProgress = (done, expected) => progress.push([done, expected]);
  const { emitted, interval, efficiency } = await simulatePhotons(onGpu, scene, { precision: 0.003, onProgress });
  assert.ok((interval[1] - interval[0]) / 2 <= 0.003 * efficiency && emitted < 1.2 * (1.96 / 0.003) ** 2, `${emitted}`);
  // The first round is enough to say about how long the run will be.
  const [done, expected] = progress.find(([photons]) => photons >= 1e5);
  assert.ok(done < emitted && Math.abs(expected / emitted - 1) < 0.1, `${expected} expected`);
  assert.deepEqual(progress.at(-1), [emitted, emitted]);
});

test('no photon leaks from a closed mesh: rough, far off, mirrored, sharp or thin', async (context) => {
  const random = new Random(1);
  const samples = Float32Array.from({ length: 12 ** 3 }, (_, i) => (i === 6 * 157 ? 9 : random.draw() % 3));
  const mesh = await extractMesh(onGpu, { size: [12, 12, 12], samples }, { iso: 1, cap: true });
  const folder = dirname(fileOf('empty', ''));
  const types = ['stl', 'obj', 'ply'];
  for (const type of types) await writeMesh(`${folder}/rough.${type}`, mesh);
  const rough = (type, scale, translate) => [
    { shape: { type: 'mesh', file: `rough.${type}` }, place: [{ scale, translate }] },
    scale.map((factor, axis) => 6 * factor + translate[axis]),
  ];
  const wedge = [
    {
      shape: { type: 'cylinder', radius: 1, height: 1, segments: 3 },
      place: [{ scale: [5, 1, 1], rotate: [10, 20, 30] }],
    },
    [0, 0, 0],
  ];
  const pipe = [
    { shape: { type: 'cylinder', radius: 1, height: 300, segments: 24 }, place: [{ rotate: [10, 20, 30] }] },
    [0, 0, 0],
  ];
  const knife = [
    { shape: wedge[0].shape, place: [{ scale: [1, 0.01, 1], translate: [1000, 1000, 0] }] },
    [1000.6, 1000, 0],
  ];
  for (const [solid, position] of [
    knife,
    pipe,
    rough('stl', [1, 1, 1], [0, 0, 0]),
    rough('obj', [10, 10, 10], [3000, -2000, 500]),
    rough('ply', [-1, 2, 1], [0, 0, 0]),
    wedge,
  ]) {
    const file = {
      version: 1,
      // Only a photon on the wrong side of a triangle can be absorbed or escape.
      materials: { fog: { scatteringLength: 3 }, ink: { absorptionLength: 1e-6 } },
      surfaces: { wall: { diffuse: 0.5, specular: 0.4, detect: 0.1 } },
      solids: [{ ...solid, inside: 'fog', outside: 'ink', surface: 'wall' }],
      sources: [{ type: 'point', position, wavelength: 400 }],
    };
    const { emitted, outcomes } = await simulatePhotons(onGpu, await opticalScene(file, { folder }), {
      photons: PHOTONS || 15_000,
    });
    context.diagnostic(JSON.stringify(outcomes));
    assert.ok(emitted - outcomes.detected - outcomes.stepLimit < 1e-6 * emitted, JSON.stringify(outcomes));
  }
});

test('meshes as other programs write them', async () => {
  const facet = (...corners) =>
    `facet normal 0 0 1\n outer loop\n${corners.map((corner) => `  VERTEX ${corner} 1.0e0\r\n`).join('')} endloop\nendfacet\n`;
  for (const text of [
    `solid a\n${facet('-1 -1', '1 -1', '1 1')}${facet('-1 -1', '1 1', '-1 1')}endsolid a\n`,
    '# a square\nv -1 -1 1\nv 1 -1 1 0.5 0.5 0.5\nv 1 1 1\nvn 0 0 1\nv -1 1 1\nf 1/1/1 2//1 -2 -1\n',
    'ply\nformat ascii 1.0\nelement vertex 4\nproperty float x\nproperty float y\nproperty float z\nelement face 1\nproperty list uchar int vertex_index\nend_header\n-1 -1 1\n1 -1 1\n1 1 1\n-1 1 1\n4 0 1 2 3\n',
  ]) {
    const { world } = await opticalScene({
      version: 1,
      solids: [{ shape: { type: 'mesh', file: fileOf('square', text) } }],
      sources: [beamAt(0)],
    });
    assert.deepEqual([...world.corners], [-1, -1, 1, 1, -1, 1, 1, 1, 1, -1, -1, 1, 1, 1, 1, -1, 1, 1]);
  }
});

test('photons from a file keep their own times and origins', async () => {
  const file = fileOf(
    'photons.csv',
    'Time,x,y,z,dx,dy,dz,flags\n5,0,0,0,0,0,2,1024\n6,0,0,0,0,0,-1,0\n7,3,0,0,0,0,1,2052\n',
  );
  const scene = await opticalScene({
    version: 1,
    surfaces: { DETECT },
    solids: [sheet(1e-3, { surface: 'DETECT', channel: 0 })],
    sources: [{ type: 'file', file, wavelength: 420 }],
  });
  for (const renderer of [onGpu, onCpu]) {
    assert.equal((await simulatePhotons(renderer, scene)).emitted, 3);
    const { hits } = await withHits(renderer, scene, { photons: 4 });
    assert.deepEqual(hits.map(({ number, time, flags }) => [number, Math.round(time), flags]), [[0, 5, 1028], [2, 7, 2052], [3, 5, 1028]]); // prettier-ignore
  }
});

test('a mistake names its place in the file', async () => {
  const good = { version: 1, materials: { glass: {} }, solids: [box([1, 1, 1])], sources: [beamAt(0)] };
  for (const [change, message] of [
    [{ version: 2 }, /version: this release reads version 1/],
    [{ solids: [box([1, 1, 1]), box([1, -1, 1])] }, /solids\[1\]\.shape\.size\[1\]: Too small/],
    [
      { solids: [box([1, 1, 1], { inside: 'glas' })] },
      /solids\[0\]\.inside: there is no material called "glas"\. Did you mean glass\?/,
    ],
    [{ solids: [box([1, 1, 1], { surface: 'toString' })] }, /no surface called/],
    [{ materials: { glass: { indx: 1 } } }, /materials\.glass: Unrecognized key: "indx"/],
    [{ materials: { glass: { index: [[500, 1], [400, 1]] } } }, /materials\.glass\.index: .*must not fall/], // prettier-ignore
    [{ surfaces: { wall: { absorb: -0.1 } } }, /surfaces\.wall\.absorb: Too small/],
    [{ surfaces: { wall: { absorb: 0.5, diffuse: [[400, 0.2], [500, 0.7]] } } }, /surfaces\.wall: its chances add up to 1\.200 at 500 nm/], // prettier-ignore
    [
      { solids: [{ shape: { type: 'mesh', file: 'absent.stl' } }] },
      /solids\[0\]\.shape\.file: cannot read .*absent\.stl/,
    ],
    [
      { solids: [box([1, 1, 1], { place: [{ repeat: { count: [1e6, 1e6, 1], step: [1, 1, 1] } }] })] },
      /solids\[0\]: .*over the limit/,
    ],
  ]) {
    await assert.rejects(readOpticalScene(fileOf('scene.json', JSON.stringify({ ...good, ...change }))), {
      kind: 'input',
      message,
    });
  }
  await assert.rejects(readOpticalScene(fileOf('scene.json', '{\n"version": 1,\n}')), /scene\.json: .*at line 3/);
});

test('the published JSON Schema is the one that is checked', () => {
  assert.deepEqual(
    JSON.parse(readFileSync('docs/optical-scene.schema.json', 'utf8')),
    JSON.parse(schemaText()),
    'run `npm run schema`',
  );
});

test("a prism's map has red outside violet, and both renderers draw it alike", async () => {
  const picture = await photonPicture(onGpu, await builtInOpticalScene('prism'), { photons: 100_000 });
  const actual = await drawImage(gpu, picture, { width: 128 });
  const expected = await drawImage(undefined, picture, { width: 128 });
  assert.ok(compareImages(expected, actual, { tolerance: 2 }).differingPixels < 0.005 * 128 ** 2);
  const column = Array.from({ length: 64 }, (_, y) => pixelAt(actual, 120, 64 + y));
  const rowOf = (channel) =>
    column
      .map((pixel) => 3 * pixel[channel] - pixel[0] - pixel[1] - pixel[2])
      .reduce((best, lead, y, leads) => (lead > leads[best] ? y : best), 0);
  assert.ok(rowOf(0) < rowOf(1) && rowOf(1) < rowOf(2));
});
