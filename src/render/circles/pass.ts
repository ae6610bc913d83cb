import type { CircleLayer } from '../../scene/circles/layer.js';
import { passOf, type Pass } from '../../scene/pass.js';

export function circlePass(layer: CircleLayer): Pass {
  const pass = passOf(layer, {
    gpu: () => import('./gpu-pass.js'),
    cpu: () => import('./cpu-pass.js'),
    reference: () => import('./reference-pass.js'),
    pick: () => import('./pick.js'),
  });
  return { ...pass, isAnimated: layer.animation !== undefined, hasUserCode: layer.animation?.user !== undefined };
}
