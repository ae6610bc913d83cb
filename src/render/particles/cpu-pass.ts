/** A layer of particles on the CPU renderer. */
import { lookIn } from '../../scene/circles/look.js';
import type { ParticleLayer } from '../../scene/particles/layer.js';
import type { CpuContext, CpuPass } from '../../scene/pass.js';
import { BandRenderer } from '../circles/bands.js';
import { requireGpuState } from '../circles/cpu-animation.js';
import { shadeBand } from '../circles/cpu-band.js';
import { circleSource } from './cpu-placing.js';

export function openOnCpu(layer: ParticleLayer, context: CpuContext): CpuPass {
  const renderer = new BandRenderer(shadeBand);
  const circlesAt = circleSource(layer, context.frameAfter);
  return {
    async draw(frame, view, image) {
      const began = performance.now();
      const circles = layer.animation ? requireGpuState(undefined).circles : await circlesAt(frame, view);
      const placed = performance.now();
      await renderer.draw(circles, lookIn(layer.look, context), image);
      return { times: { place: placed - began, shade: performance.now() - placed } };
    },
    dispose: () => renderer.dispose(),
  };
}
