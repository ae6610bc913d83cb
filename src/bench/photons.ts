/** A benchmark of photons in the detector, whose scene is already on the GPU. */
import { disagreements } from '../compute/photons/agreement.js';
import { builtInOpticalScene } from '../compute/photons/optical-scene.js';
import { resultsOf, type PhotonResults } from '../compute/photons/results.js';
import { countPhotons, simulatePhotons, transportOn } from '../compute/photons/simulate.js';
import type { Gpu } from '../gpu/device.js';
import { rendererOn } from '../render/renderer.js';
import { elapsed, repeat, WrongResult, type Benchmark } from './benchmark.js';

export const detectorPhotons = ({ info }: Gpu) => (info.software ? 5e4 : 1e7);

/**
 * Lists the ways in which the detector's results disagree with those of a hundredth as many photons of the reference.
 */
export async function photonProblems(results: PhotonResults): Promise<string[]> {
  const scene = await builtInOpticalScene('detector');
  return disagreements(
    results,
    await simulatePhotons(rendererOn(undefined), scene, { photons: results.emitted / 100 }),
  );
}

export const PHOTONS: Benchmark = {
  name: 'photons',
  async measure({ gpu }) {
    const scene = await builtInOpticalScene('detector');
    const transport = await transportOn(rendererOn(gpu), scene);
    try {
      const run = () => countPhotons(transport, scene, { photons: detectorPhotons(gpu) });
      const problems = await photonProblems(resultsOf(await run()));
      if (problems.length > 0) throw new WrongResult(problems.join('; '));
      return { samples: await repeat(5, () => elapsed(run)) };
    } finally {
      transport.dispose();
    }
  },
};
