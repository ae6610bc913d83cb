// Cases whose answers are known in closed form.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { builtInSceneFile } from '../../../src/compute/photons/optical-scene.js';
import { summarize, wilsonInterval } from '../../../src/core/statistics.js';
import { dot, vectorAt } from '../../../src/core/vector.js';
import { opticalScene, readOpticalScene, simulatePhotons, statistics } from '../../../src/index.js';
import { expect, known, onGpu, RUNS } from '../../support/known-optics.js';
import { beamAt, box, GLASS, sheet } from '../../support/optics.js';

const FILM = { type: 'film', index: 2.7, extinction: 1.5, thickness: 20 };

const path = (material, length, more = {}) => ({
  materials: { material },
  medium: 'material',
  solids: [sheet(length, { surface: 'DETECT' })],
  sources: [beamAt(0, { from: 0 })],
  ...more,
});
/** One meeting with a face at z = 0. Only what passes through it can be detected. */
const face = (below, above, surface, degrees, polarization, wavelength?) => ({
  materials: { below, above },
  surfaces: surface && { surface },
  solids: [sheet(0, { inside: 'below', outside: 'above', surface: surface && 'surface' })],
  sources: [beamAt(degrees, { polarization, wavelength })],
});
const slab = (degrees, polarization?) => ({
  materials: { GLASS },
  solids: [box([900, 900, 1], { inside: 'GLASS' }), sheet(5, { surface: 'DETECT' })],
  sources: [beamAt(degrees, { polarization })],
});
const film = ([reflected, passed, absorbed]) => ({
  specularlyReflected: reflected,
  passedSurface: passed,
  absorbedAtSurface: absorbed,
});
const along = (field, axis) => (records, i) =>
  records[field][3 * i] * axis[0] + records[field][3 * i + 1] * axis[1] + records[field][3 * i + 2] * axis[2];
const squared = (moment) => (records, i) => moment(records, i) ** 2;
const BOUNDARIES = [[0, 's', 0.04], [56.309932, 's', 0.147929], [56.309932, 'p', 0], [45, 's', 0.092013], [45, 'p', 0.008466], [45, undefined, 0.05024]]; // prettier-ignore

known('1: Beer-Lambert', async (run) => {
  expect(await run(path({ absorptionLength: 100 }, 100)), { detected: 0.367879 });
  expect(await run(path({ absorptionLength: 100 }, 250)), { detected: 0.082085 });
});

known('2: absorption against scattering', async (run) => {
  expect(await run(path({ absorptionLength: 100, scatteringLength: 200 }, 100, { maxSteps: 1 })), {
    detected: 0.22313,
    absorbedInBulk: 0.517913,
    scattered: 0.258957,
  });
});

known('3: time of flight', async (run) => {
  const { time } = await run(path(GLASS, 1000), { photons: 100, moments: { time: ({ time }, i) => time[i] } });
  assert.ok(Math.abs(time.value - 5.003461) < 2e-6);
});

known('4, 5 and 6: Fresnel reflection at 0°, at the Brewster angle and at 45°', async (run) => {
  for (const [degrees, polarization, reflected] of BOUNDARIES)
    expect(await run(face({}, GLASS, undefined, degrees, polarization)), { specularlyReflected: reflected });
  const sine = (records, i) => (records.flags[i] === 1 ? records.direction[3 * i] : undefined);
  const refracted = await run(face({}, GLASS, undefined, 45), { photons: 100, moments: { sine } });
  assert.ok(Math.abs(refracted.sine.value - Math.sin((28.125506 * Math.PI) / 180)) < 1e-6);
});

known('4 and 7: a slab', async (run) => {
  for (const [degrees, polarization, detected] of [[0, 's', 0.923077], [45, 's', 0.831479], [45, 'p', 0.983209], [45, undefined, 0.907344]]) expect(await run(slab(degrees, polarization)), { detected }); // prettier-ignore
});

known('8: a source under one face', async (run) => {
  const scene = (source, solid) => ({
    materials: { GLASS },
    solids: [solid],
    sources: [{ type: 'point', position: [0, 0, -1], wavelength: 400, ...source }],
  });
  const cone = {
    shape: { type: 'disc', radius: Math.tan((41.810315 * Math.PI) / 180), segments: 2048 },
    surface: 'DETECT',
  };
  expect(await run(scene({}, cone)), { detected: 0.127322 });
  const open = scene({}, sheet(0, { inside: 'GLASS' }, 4));
  expect(await run({ ...open, solids: [...open.solids, sheet(1e-3, { surface: 'DETECT' }, 3.9)] }), {
    detected: 0.114833,
  });
});

known('9: light trapped in a glass cube', async (run) => {
  const cube = {
    materials: { GLASS },
    solids: [box([10, 10, 10], { inside: 'GLASS' })],
    sources: [{ type: 'point', wavelength: 400 }],
  };
  expect(await run(cube, { share: process.env.FLURRY_PHOTONS ? 1 : 0.1 }), {
    escaped: 0.763932,
    stepLimit: 1 - 0.763932,
  });
});

known('10: an integrating sphere', async (run) => {
  const sphere = builtInSceneFile('integrating-sphere');
  const share = process.env.FLURRY_PHOTONS ? 1 : 0.25;
  expect(await run(sphere, { share }), { detected: 0.091743, escaped: 0 });
  expect(await run({ ...sphere, surfaces: { ...sphere.surfaces, wall: { diffuse: 0.98, absorb: 0.02 } } }, { share }), {
    detected: 0.33557,
    escaped: 0,
  });
});

known("11: a disc's solid angle", async (run) => {
  const solids = [
    { shape: { type: 'disc', radius: 50, segments: 2048 }, surface: 'DETECT', place: [{ translate: [0, 0, 100] }] },
  ];
  expect(await run({ solids, sources: [{ type: 'point', wavelength: 400 }] }), { detected: 0.052786 });
  expect(await run({ solids, sources: [{ type: 'disc', radius: 0, wavelength: 400 }] }), { detected: 0.2 });
});

known('12: one Rayleigh scatter', async (run) => {
  const [d, e] = [[2 / 3, 1 / 3, 2 / 3], [-2 / 3, 2 / 3, 1 / 3]]; // prettier-ignore
  const scene = path({ scatteringLength: 1 }, 100, {
    maxSteps: 1,
    sources: [{ type: 'beam', direction: d, polarization: e, wavelength: 400 }],
  });
  const moments = {
    forward: along('direction', d),
    forward2: squared(along('direction', d)),
    sideways2: squared(along('direction', e)),
  };
  expect(await run(scene, { moments }), { forward: 0, forward2: 0.4, sideways2: 0.2 });
});

known('13: Lambertian reflection', async (run) => {
  const cosine = along('direction', [0, 0, -1]);
  expect(await run(face({}, {}, { diffuse: 1 }, 30), { moments: { cosine, cosine2: squared(cosine) } }), {
    cosine: 0.666667,
    cosine2: 0.5,
  });
});

known('14: a wavelength shifter', async (run) => {
  const shifter = { type: 'shifter', absorb: 0.8, reemission: 0.9, spectrum: [[420, 1], [460, 1]] }; // prettier-ignore
  const offset = ({ wavelength }, i) => (wavelength[i] > 400 ? wavelength[i] - 440 : undefined);
  const moments = {
    offset,
    offset2: (records, i) => offset(records, i) && offset(records, i) ** 2,
    back: ({ direction }, i) => Number(direction[3 * i + 2] < 0),
  };
  const expected = {
    shifted: 0.72,
    absorbedAtSurface: 0.08,
    passedSurface: 0.2,
    back: 0.36,
    offset: 0,
    offset2: 11.547005 ** 2,
  };
  expect(await run(face({}, {}, shifter, 0), { moments }), expected);
});

known('15: bulk re-emission', async (run) => {
  const scene = path({ components: [{ absorptionLength: 100, reemission: 0.8, spectrum: 450 }] }, 100, { maxSteps: 1 });
  expect(await run(scene), { reemittedInBulk: 0.505696, absorbedInBulk: 0.126424 });
});

known('16, 17 and 18: an absorbing film at 0°, at 30° and beyond the critical angle', async (run) => {
  for (const [degrees, polarization, ...chances] of [
    [0, 's', 0.185659, 0.240275, 0.574066],
    [30, 's', 0.213193, 0.17266, 0.614147],
    [30, 'p', 0.147247, 0.302502, 0.55025],
    [60, 's', 0.267484, 0, 0.732516],
    [60, 'p', 0.107166, 0, 0.892834],
  ]) {
    expect(await run(face(GLASS, {}, FILM, degrees, polarization)), film(chances));
  }
});

known('19: a quarter-wave coating, and a film with no thickness', async (run) => {
  expect(
    await run(face({}, GLASS, { type: 'film', index: Math.sqrt(1.5), thickness: 102.062073 }, 0, 's', 500)),
    film([0, 1, 0]),
  );
  for (const [degrees, polarization, reflected] of BOUNDARIES)
    expect(
      await run(face({}, GLASS, { ...FILM, thickness: 0 }, degrees, polarization)),
      film([reflected, 1 - reflected, 0]),
    );
});

known('20: frustrated total reflection', async (run) => {
  const gap = { type: 'film', index: 1, thickness: 100 };
  expect(await run(face(GLASS, GLASS, gap, 60, 's')), film([0.745557, 0.254443, 0]));
  expect(await run(face(GLASS, GLASS, gap, 60, 'p')), film([0.858254, 0.141746, 0]));
});

known('21: a thick film', async (run) => {
  expect(await run(face(GLASS, {}, { ...FILM, thickness: 5000 }, 0)), film([0.18552, 0, 0.81448]));
});

known('22 and 23: polarisation after a mirror and after a film', async (run) => {
  const isAskew = (records, i) =>
    Number(!(Math.abs(dot(vectorAt(records.direction, i), vectorAt(records.polarization, i))) < 1e-5));
  for (const degrees of [0, 45])
    expect(await run(face({}, {}, { specular: 1 }, degrees, 'p'), { photons: 5000, moments: { isAskew } }), {
      specularlyReflected: 1,
      isAskew: 0,
    });
  const isS = ({ flags, polarization }, i) =>
    flags[i] & 256 ? Number(Math.abs(polarization[3 * i + 1]) > 1 - 1e-6) : undefined;
  expect(await run(face(GLASS, {}, FILM, 30, 's'), { photons: 5000, moments: { isS } }), { isS: 1 });
});

known('24 and 25: a closed box and a detecting film, with and without weights', async (run) => {
  const closed = {
    surfaces: { wall: { detect: 0.2, absorb: 0.1, diffuse: 0.7 } },
    solids: [box([3, 4, 5], { surface: 'wall' })],
    sources: [{ type: 'point', wavelength: 400 }],
  };
  for (const weights of [false, true]) {
    expect(await run(closed, { weights }), { efficiency: 0.666667, escaped: 0 });
    expect(await run(face(GLASS, {}, { ...FILM, detect: 0.4 }, 0), { weights }), { efficiency: 0.229627 });
  }
});

known('26: Beer-Lambert as a weight', async (run) => {
  const isOff = ({ weight }, i) => Number(!(Math.abs(weight[i] - 0.367879) < 1e-6));
  expect(await run(path({ absorptionLength: 100 }, 100), { photons: 5000, weights: true, moments: { isOff } }), {
    detected: 1,
    isOff: 0,
  });
});

test('27: the mean, variance and standard error of four scores', async () => {
  for (const { mean, variance, interval } of [
    await statistics(onGpu, Float32Array.of(0, 0.25, 0.5, 1)),
    summarize(4, 1.75, 1.3125 - 1.75 ** 2 / 4, 0, 1),
  ]) {
    assert.deepEqual(
      [mean, variance, (interval[1] - mean) / 3.182446].map((value) => value.toFixed(6)),
      ['0.437500', '0.182292', '0.213478'],
    );
  }
});

test("28: Wilson's interval", async () => {
  const missing = await opticalScene({ version: 1, solids: [sheet(1)], sources: [beamAt(0)] });
  const { interval } = await simulatePhotons(onGpu, missing, { photons: 1000 });
  assert.deepEqual(
    [...interval, ...wilsonInterval(250, 1000)].map((value) => value.toFixed(6)),
    ['0.000000', '0.003827', '0.224153', '0.277760'],
  );
});

known('a table that falls a hundred million times, and weights far below the least', async (run) => {
  const steep = { absorptionLength: [[300, 1e9], [350, 10]] }; // prettier-ignore
  expect(await run(path(steep, 10)), { detected: 0.367879 });
  const { efficiency } = await run(path({ absorptionLength: 1 }, 12), { weights: true });
  assert.ok(efficiency.error > 0 && Math.abs(efficiency.value - Math.exp(-12)) < 5 * efficiency.error);
});

known('a thin coat far from the origin absorbs along all of its thickness', async (run) => {
  expect(await run(JSON.parse(readFileSync('fixtures/cases/coat.json', 'utf8')), { share: 0.25 }), {
    escaped: Math.exp(-2),
  });
});

known('a wide turbid slab reflects what adding-doubling says', async (run) => {
  // Albedo 0.9, optical thickness 200 and index 1.5. Light that is re-emitted at once scatters evenly in all directions.
  const turbid = { index: 1.5, components: [{ absorptionLength: 0.005, reemission: 0.9, spectrum: 400, delay: 0 }] };
  const found = await run(
    { materials: { turbid }, solids: [box([2000, 2000, 1], { inside: 'turbid' })], sources: [beamAt(0)] },
    { share: 0.1 },
  );
  expect(found, { escaped: 0.25994 });
});

known('two solids that touch make one boundary', async (run) => {
  const materials = { low: { index: 1.2 }, high: { index: 2.4 } };
  const block = (inside, z) => box([10, 10, 2], { inside, place: [{ translate: [0, 0, z] }] });
  const solids = [
    block('low', -1),
    block('high', 1),
    sheet(1, { surface: 'DETECT' }, 5),
    sheet(-1.5, { surface: 'ABSORB' }, 5),
  ];
  const inner = solids.map((solid) =>
    solid.surface
      ? {
          ...solid,
          inside: solid.surface === 'DETECT' ? 'high' : 'low',
          outside: solid.surface === 'DETECT' ? 'high' : 'low',
        }
      : solid,
  );
  expect(await run({ materials, solids: inner, sources: [beamAt(0, { from: -1 })] }, { share: 0.25 }), {
    detected: 8 / 9,
  });
});

test('late times keep their nanoseconds', async () => {
  for (const [renderer] of RUNS) {
    const times = [];
    await simulatePhotons(renderer, await readOpticalScene('fixtures/cases/late.json'), {
      keep: 'hits',
      onRecords: (records) => void times.push(...records.preciseTime),
    });
    assert.deepEqual(
      times.map((time) => Math.round(time - 1e9)),
      [10, 20, 30],
    );
  }
});
