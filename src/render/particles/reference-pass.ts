/** Checks a layer of particles, from the numbers as they were read. */
import type { State } from '../../scene/circles/animation.js';
import { lookIn } from '../../scene/circles/look.js';
import { shownCircles } from '../../scene/circles/shown.js';
import { checkComputedColumns, type ParticleLayer } from '../../scene/particles/layer.js';
import type { ReferenceContext, ReferencePass } from '../../scene/pass.js';
import { BandRenderer } from '../circles/bands.js';
import { requireGpuState } from '../circles/cpu-animation.js';
import { drawPlainBand, PLAIN_CIRCLES, USERS_STATE } from '../circles/reference-pass.js';
import { animationMove, circleSource } from './cpu-placing.js';

export function openReference(layer: ParticleLayer, context: ReferenceContext): ReferencePass<State> {
  const renderer = new BandRenderer(drawPlainBand);
  const circlesAt = circleSource(layer, context.frameAfter);
  return {
    async draw(frame, view, image, gpuState) {
      const circles = layer.animation
        ? shownCircles(requireGpuState(gpuState), layer.look, animationMove(layer, view))
        : await circlesAt(frame, view);
      await renderer.draw(circles, lookIn(layer.look, context), image);
      return [...(await checkComputedColumns(layer, frame)), ...(layer.animation ? [USERS_STATE] : []), PLAIN_CIRCLES];
    },
    dispose: () => renderer.dispose(),
  };
}
