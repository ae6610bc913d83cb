import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import assert from 'node:assert/strict';
import { opticalScene } from '../../src/compute/photons/optical-scene.js';
import { simulatePhotons } from '../../src/compute/photons/simulate.js';
import { expect, known, onGpu } from '../support/known-optics.js';
import { beamAt, box, sheet } from '../support/optics.js';

const rowsOf = (name) =>
  readFileSync(join(process.env.FLURRY_TEST_DATA, 'data/optics', name), 'utf8')
    .trim()
    .split('\n')
    .map((line) => line.split('\t'));

known('films reflect and pass what tmm says', async (run) => {
  const [[heading], ...rows] = rowsOf('films.tsv');
  for (const [name, reflected, passed] of rows) {
    const [kind, degrees, polarization] = name.split('_');
    const [, below, index, extinction = 0, thickness, above, wavelength] = new RegExp(
      `${kind} ([\\d.]+),([\\d.]+)(?:\\+([\\d.]+)i)?,(\\d+),([\\d.]+),(\\d+)`,
    )
      .exec(heading)
      .map((text) => text && Number(text));
    const found = await run(
      {
        materials: { below: { index: below }, above: { index: above } },
        surfaces: { film: { type: 'film', index, extinction, thickness } },
        solids: [sheet(0, { inside: 'below', outside: 'above', surface: 'film' })],
        sources: [beamAt(Number(degrees), { polarization, wavelength })],
      },
      { share: 0.25 },
    );
    // The reference's few photons cannot measure a rare fate by the normal approximation.
    const isCommon = (chance) => chance === 0 || Math.min(chance, 1 - chance) * found.escaped.n > 10;
    expect(
      found,
      Object.fromEntries(
        [
          ['specularlyReflected', Number(reflected)],
          ['passedSurface', Number(passed)],
        ].filter(([, chance]) => isCommon(chance)),
      ),
    );
  }
});

known('slabs reflect and pass what iadpython says', async (run) => {
  for (const [albedo, depth, anisotropy, index, reflected, passed] of rowsOf('slabs.tsv')
    .slice(1)
    .map((row) => row.map(Number))) {
    const turbid = { index, anisotropy, mieLength: 1 / (albedo * depth), absorptionLength: 1 / ((1 - albedo) * depth) };
    const way = (sign) => (records, i) => Number(records.flags[i] & 1 && sign * records.direction[3 * i + 2] > 0);
    const found = await run(
      { materials: { turbid }, solids: [box([2000, 2000, 1], { inside: 'turbid' })], sources: [beamAt(0)] },
      { moments: { reflected: way(-1), passed: way(1) } },
    );
    expect(found, { reflected, passed });
  }
});

test("Rayleigh scattering gives Natraj's I and Q", async () => {
  const photons = 3e6;
  const mu0 = 0.2;
  const halfMu = 0.015;
  const halfDegrees = 8;
  const [[, , ...azimuths], ...rows] = rowsOf('natraj2009.tsv');
  const scene = await opticalScene({
    version: 1,
    materials: { air: { scatteringLength: 2 } },
    solids: [box([2000, 2000, 1], { inside: 'air' })],
    sources: [{ type: 'beam', position: [0, 0, 1], direction: [Math.sqrt(1 - mu0 ** 2), 0, -mu0], wavelength: 400 }],
  });
  const leaving = [];
  const onRecords = ({ direction: d, polarization: e }) => {
    for (let at = 0; at < d.length; at += 3) {
      const across = (e[at + 1] * d[at] - e[at] * d[at + 1]) ** 2 / (1 - d[at + 2] ** 2);
      if (d[at + 2] > 0)
        leaving.push([d[at + 2], (180 / Math.PI) * Math.abs(Math.atan2(d[at + 1], d[at])), 2 * across - 1]);
    }
  };
  await simulatePhotons(onGpu, scene, { photons, keep: 'all', onRecords });
  for (const [stokes, mu, ...values] of rows.filter(([, own]) => own >= 0.1)) {
    const ring = leaving.filter(([own]) => Math.abs(own - mu) < halfMu);
    azimuths.forEach((azimuth, i) => {
      const cell = ring.filter(([, own]) => Math.abs(own - azimuth) < halfDegrees);
      const each =
        (Math.PI * mu0) / (photons * mu * 2 * halfMu * (azimuth % 180 === 0 ? 2 : 4) * halfDegrees * (Math.PI / 180));
      const value = each * cell.reduce((total, [, , q]) => total + (stokes === 'I' ? 1 : q), 0);
      assert.ok(
        Math.abs(value - values[i]) < 5 * each * Math.sqrt(cell.length),
        `${stokes} at ${mu}, ${azimuth}° is ${value}, not ${values[i]}`,
      );
    });
  }
});
