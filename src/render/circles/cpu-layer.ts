import type { CircleLayer } from '../../scene/circles/layer.js';
import type { CpuContext, CpuLayer } from '../layer.js';
import { CpuAnimation } from './cpu-animation.js';
import { shadeBand } from './cpu-band.js';
import { BandRenderer } from './bands.js';

export function openOnCpu(layer: CircleLayer, { signal }: CpuContext): CpuLayer {
  const animation = new CpuAnimation(layer, signal);
  const renderer = new BandRenderer(shadeBand);
  return {
    async draw(frame, _, image) {
      const began = performance.now();
      const { circles } = await animation.advanceTo(frame);
      const advanced = performance.now();
      await renderer.draw(circles, layer.look, image);
      return { times: { ...(layer.animation && { animate: advanced - began }), shade: performance.now() - advanced } };
    },
    dispose: () => renderer.dispose(),
  };
}
