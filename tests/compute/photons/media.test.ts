// What lies where, when a scene does not say.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { opticalScene, readOpticalScene, simulatePhotons } from '../../../src/index.js';
import { casesIn } from '../../support/cases.js';
import { expect, known, onGpu } from '../../support/known-optics.js';
import { box, sheet } from '../../support/optics.js';

const at = casesIn('optics');
const sceneIn = (name) => JSON.parse(readFileSync(at(`${name}.json`), 'utf8'));

for (const [name, depth] of Object.entries({
  pmt_nested: 1,
  pmt_through_wall: 0.95,
  pmt_through_wall_outside: 0.95,
  pmt_flush_listed_first: 1,
})) {
  known(`${name} lets through exp(−${depth}), in either order of its solids`, async (run) => {
    const scene = sceneIn(name);
    for (const solids of [scene.solids, scene.solids.toReversed()]) {
      // The sphere's facets lie up to a fifth of a millimetre deeper.
      expect(await run({ ...scene, solids }, { share: 0.1 }), { detected: Math.exp(-depth) });
      assert.deepEqual((await opticalScene({ ...scene, solids })).warnings, []);
    }
  });
}

const MURKY = { materials: { a: { absorptionLength: 100 }, b: { absorptionLength: 25 } } };
const beam = (size) => [{ type: 'beam', wavelength: 400, position: [0, 0, -50], size }];

known('a sheet that lies partly in a solid has its medium there, and the open one elsewhere', async (run) => {
  const solids = [
    sheet(0, { surface: 'DETECT' }),
    box([20, 400, 400], { inside: 'a', place: [{ translate: [7, 0, 0] }] }),
  ];
  expect(await run({ ...MURKY, solids, sources: beam([80, 80]) }), { detected: 0.75 + 0.25 * Math.exp(-0.5) });
});

known('the innermost solid decides, and light that leaves one enters the one around it', async (run) => {
  const solids = [
    sheet(60, { surface: 'DETECT' }, 10),
    box([40, 40, 20], { inside: 'b' }),
    box([300, 300, 300], { inside: 'a' }),
  ];
  for (const order of [solids, solids.toReversed()])
    expect(await run({ ...MURKY, solids: order, sources: beam([1, 1]) }), { detected: Math.exp(-0.9 - 0.8) });
});

known('two halves of a sphere hold what lies between them', async (run) => {
  const halves = [[0, 90], [90, 180]].map((polar) => ({ shape: { type: 'sphere', radius: 200, segments: 12, polar }, inside: 'a' })); // prettier-ignore
  expect(await run({ ...MURKY, solids: [...halves, sheet(0, { surface: 'DETECT' }, 10)], sources: beam([1, 1]) }), {
    detected: Math.exp(-0.5),
  });
});

known('an open medium absorbs all the light that misses, and scatters some back', async (run) => {
  const behind = { ...MURKY, medium: 'a', solids: [sheet(-60, { surface: 'DETECT' })], sources: beam([1, 1]) };
  expect(await run(behind), { absorbedInBulk: 1 });
  const { detected } = await run(sceneIn('open_medium'), { share: 0.5 });
  assert.ok(Math.abs(detected.value - 0.039) < 5 * Math.sqrt(0.039 / detected.n), String(detected.value));
});

test('a fibre of five metres loses no light to the limit on steps', async () => {
  assert.equal(
    (await simulatePhotons(onGpu, await readOpticalScene(at('fibre_5m.json')), { photons: 300 })).efficiency,
    1,
  );
});

test('a step makes light only where it lies in a medium', async () => {
  const times = [];
  const onRecords = ({ time }) => times.push(...time);
  const { emitted } = await simulatePhotons(onGpu, await readOpticalScene(at('step_crossing.json')), {
    keep: 'all',
    onRecords,
  });
  assert.ok(Math.abs(emitted - 3796) < 310, String(emitted));
  // The particle needs half a nanosecond to reach the water, and the light 450 mm more to reach a wall.
  assert.ok(Math.min(...times) > 600 / 299.8);
});

test('time runs at the group velocity, unless the scene asks for the phase', async () => {
  for (const [velocity, expected] of [
    [undefined, 46.93],
    ['phase', 45.07],
  ]) {
    // prettier-ignore
    const { channels } = await simulatePhotons(onGpu, await opticalScene({ ...sceneIn('phase_default'), velocity }), { photons: 10 });
    assert.ok(Math.abs(channels[0].earliest - expected) < 0.01, String(channels[0].earliest));
  }
});
