import type { CircleLayer } from '../../scene/circles/layer.js';
import type { CpuContext, CpuPass } from '../../scene/pass.js';
import { shadeBand } from './cpu-band.js';
import { CirclePainter } from './painter.js';

export function openOnCpu(layer: CircleLayer, context: CpuContext): CpuPass {
  const painter = new CirclePainter(layer, shadeBand, context);
  return {
    async draw(frame, view, image) {
      const before = painter.animateMs;
      const began = performance.now();
      await painter.paint(frame, view, await painter.stateAt(frame), image);
      const animate = painter.animateMs - before;
      return { times: { ...(layer.animation && { animate }), shade: performance.now() - began - animate } };
    },
    dispose: () => painter.dispose(),
  };
}
