import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  builtInOpticalScene,
  opticalScene,
  photonPicture,
  readOpticalScene,
  simulatePhotons,
} from '../../../src/index.js';
import { rendererOn } from '../../../src/render/renderer.js';
import { testGpu } from '../../support/gpu.js';
import { ABSORB, beamAt, box, DETECT, sheet } from '../../support/optics.js';
import { drawImage, pixelAt } from '../../support/pictures.js';
import { fileOf } from '../../support/tables.js';

const gpu = await testGpu();
const sceneOf = (solids, sources = [beamAt(0, { from: -30 })]) =>
  opticalScene({
    version: 1,
    materials: { ink: { absorptionLength: 20 } },
    surfaces: { sensor: DETECT, black: ABSORB },
    solids,
    sources,
  });

async function assertEfficiency(scene, expected) {
  for (const renderer of [rendererOn(gpu), rendererOn(undefined)]) {
    const { efficiency } = await simulatePhotons(renderer, scene, { photons: 4000 });
    assert.ok(Math.abs(efficiency - expected) < 0.04, `${efficiency} on the ${renderer.kind}`);
  }
}

test('a closed mesh holds its material whichever way it is wound, unless it is wound both ways', async () => {
  const corners = [...Array(8).keys()].map((i) => `v ${[1, 2, 4].map((bit) => (i & bit ? 10 : -10)).join(' ')}`);
  const faces = ['1342', '5687', '1265', '3784', '1573', '2486'].map((face) => [...face]);
  const cube = (isTurned) => {
    const lines = faces.map((face, i) => `f ${(isTurned(i) ? face.toReversed() : face).join(' ')}`);
    const shape = { type: 'mesh', file: fileOf('cube.obj', [...corners, ...lines].join('\n')) };
    return sceneOf([{ shape, inside: 'ink', outside: 'vacuum' }, sheet(50, { surface: 'sensor' })]);
  };
  for (const isTurned of [false, true]) await assertEfficiency(await cube(() => isTurned), Math.exp(-1));
  await assert.rejects(
    cube((i) => i === 2),
    /solids\[0\]\.shape\.file: some faces .* are wound the wrong way/,
  );
});

test('a solid that does not say what it stands in is in what holds it', async () => {
  const inTank = (more) =>
    sceneOf([box([100, 100, 100], { inside: 'ink', surface: 'black' }), sheet(-10, { surface: 'sensor', ...more }, 4)]);
  for (const scene of [await inTank({}), await inTank({ outside: 'ink' })]) {
    assert.deepEqual(scene.warnings, []);
    await assertEfficiency(scene, Math.exp(-1));
  }
});

test('a detector with no channel and columns that go unused are pointed out', async () => {
  const sensors = [sheet(0, { surface: 'sensor', channel: 0 }), sheet(9, { surface: 'sensor' })];
  const file = fileOf('photons.csv', 'x,y,z,dx,dy,dz,wavelength,energy\n0,0,-1,0,0,1,400,2\n');
  const { warnings } = await sceneOf(sensors, [{ type: 'file', file }]);
  assert.match(warnings.join(), /not used: energy,solids\[1\] detects but has no channel/);
});

test('the scenes that come with Flurry raise no doubt', async () => {
  const scenes = [
    ...['prism', 'caustic', 'integrating-sphere', 'detector'].map(builtInOpticalScene),
    readOpticalScene('examples/scintillator.json'),
  ];
  for (const { name, warnings } of await Promise.all(scenes)) assert.deepEqual(warnings, [], name);
});

test('a pencil beam shows as a spot on its target', async () => {
  const scene = await sceneOf([sheet(0, { surface: 'sensor' }, 20)]);
  const picture = await drawImage(gpu, await photonPicture(rendererOn(gpu), scene, { photons: 10_000 }), { width: 64 });
  const [spot, target, beyond] = [31, 20, 0].map((x) => pixelAt(picture, x, 31)[2]);
  assert.ok(spot > 128 && spot > 4 * target && target > beyond, `${[spot, target, beyond]}`);
});
