import type { ParticleLayer } from '../../scene/particles/layer.js';
import { passOf, type Pass } from '../../scene/pass.js';

export function discPass(layer: ParticleLayer): Pass {
  const pass = passOf(layer, {
    gpu: () => (layer.animation ? import('./animated-pass.js') : import('./gpu-pass.js')),
    cpu: () => import('./cpu-pass.js'),
    reference: () => import('./reference-pass.js'),
    pick: () => import('./pick.js'),
  });
  return { ...pass, isAnimated: layer.animation !== undefined, hasUserCode: layer.animation?.user !== undefined };
}
