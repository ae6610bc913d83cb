// Runs a scene on the kernels and on the reference, against a known answer. FLURRY_PHOTONS sets how many photons.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { opticalScene } from '../../src/compute/photons/optical-scene.js';
import { simulatePhotons } from '../../src/compute/photons/simulate.js';
import { rendererOn } from '../../src/render/renderer.js';
import { testGpu } from './gpu.js';
import { ABSORB, DETECT } from './optics.js';

export const onGpu = rendererOn(await testGpu());
export const RUNS = [[onGpu, Number(process.env.FLURRY_PHOTONS ?? 200_000)], [rendererOn(undefined), 4000]].slice(0, process.env.FLURRY_PHOTONS ? 1 : 2); // prettier-ignore
/** The expected values are given to six places. */
const ROUNDING = 5e-7;

/** Runs `body` on the kernels and on the reference. `run` gives fractions, and means of `moments` with their errors. */
export function known(name, body) {
  for (const [renderer, photons] of RUNS) {
    const run = async (file, { moments = {}, share = 1, ...options } = {}) => {
      const sums = Object.values(moments).map(() => [0, 0, 0]);
      const onRecords = (records) =>
        Object.values(moments).forEach((moment, m) => {
          for (let i = 0; i < records.flags.length; i++) {
            const value = moment(records, i);
            if (value === undefined) continue;
            sums[m][0]++;
            sums[m][1] += value;
            sums[m][2] += value * value;
          }
        });
      const scene = await opticalScene({ version: 1, ...file, surfaces: { DETECT, ABSORB, ...file.surfaces } });
      const results = await simulatePhotons(renderer, scene, {
        photons: share * photons,
        keep: 'all',
        onRecords: sums.length > 0 ? onRecords : undefined,
        ...options,
      });
      const { emitted, outcomes, events, efficiency, interval } = results;
      assert.equal(
        Object.values(outcomes).reduce((a, b) => a + b),
        options.photons ?? share * photons,
      );
      assert.equal(outcomes.failed, 0);
      const means = sums.map(([n, sum, squares]) => ({
        value: sum / n,
        error: Math.sqrt(Math.max(0, squares / n - (sum / n) ** 2) / n),
      }));
      return {
        ...Object.fromEntries(
          Object.entries({ ...outcomes, ...events }).map(([key, count]) => [
            key,
            { value: count / emitted, n: emitted },
          ]),
        ),
        ...Object.fromEntries(Object.keys(moments).map((key, m) => [key, means[m]])),
        efficiency: { value: efficiency, error: (interval[1] - interval[0]) / 2 / 1.959964 },
      };
    };
    test(`${name}, on the ${renderer.kind}`, () => body(run));
  }
}

/** Within five standard errors. A fraction of 0 or 1 must be met exactly. */
export function expect(found, expected) {
  for (const [name, value] of Object.entries(expected)) {
    const { value: actual, n, error = Math.sqrt((value * (1 - value)) / n) } = found[name];
    assert.ok(
      Math.abs(actual - value) <= 5 * error + (error > 0 ? ROUNDING : 0),
      `${name} is ${actual}, not ${value} ± ${error}`,
    );
  }
}
