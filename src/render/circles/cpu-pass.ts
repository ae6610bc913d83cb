import type { CircleLayer } from '../../scene/circles/layer.js';
import { lookIn } from '../../scene/circles/look.js';
import { moveTo, shownCircles } from '../../scene/circles/shown.js';
import type { CpuContext, CpuPass } from '../../scene/pass.js';
import { BandRenderer } from './bands.js';
import { CpuAnimation } from './cpu-animation.js';
import { shadeBand } from './cpu-band.js';

export function openOnCpu(layer: CircleLayer, context: CpuContext): CpuPass {
  const animation = new CpuAnimation(layer, context.signal);
  const renderer = new BandRenderer(shadeBand);
  return {
    async draw(frame, view, image) {
      const began = performance.now();
      const circles = shownCircles(await animation.advanceTo(frame), layer.look, moveTo(view, layer.look));
      const advanced = performance.now();
      await renderer.draw(circles, lookIn(layer.look, context), image);
      return { times: { ...(layer.animation && { animate: advanced - began }), shade: performance.now() - advanced } };
    },
    dispose: () => renderer.dispose(),
  };
}
