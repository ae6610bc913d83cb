/** Checks a layer of particles, from the numbers as they were read. */
import type { State } from '../../scene/circles/animation.js';
import { checkComputedColumns, type ParticleLayer } from '../../scene/particles/layer.js';
import { BandRenderer } from '../circles/bands.js';
import { requireGpuState } from '../circles/cpu-animation.js';
import { drawPlainBand, PLAIN_CIRCLES, USERS_STATE } from '../circles/reference-layer.js';
import type { ReferenceContext, ReferenceLayer } from '../layer.js';
import { circleSource } from './cpu-placing.js';

export function openReference(layer: ParticleLayer, { frameAfter }: ReferenceContext): ReferenceLayer<State> {
  const renderer = new BandRenderer(drawPlainBand);
  const circlesAt = circleSource(layer, frameAfter);
  return {
    async draw(frame, view, image, gpuState) {
      const circles = layer.animation ? requireGpuState(gpuState).circles : await circlesAt(frame, view);
      await renderer.draw(circles, layer.look, image);
      return [...(await checkComputedColumns(layer, frame)), ...(layer.animation ? [USERS_STATE] : []), PLAIN_CIRCLES];
    },
    dispose: () => renderer.dispose(),
  };
}
