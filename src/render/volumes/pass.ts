import { passOf, type Pass } from '../../scene/pass.js';
import type { VolumeSource } from '../../scene/volumes/source.js';

export function volumePass(source: VolumeSource): Pass {
  return passOf(source, {
    gpu: () => import('./gpu-pass.js'),
    cpu: () => import('./cpu-pass.js'),
    reference: () => import('./reference-pass.js'),
    pick: () => import('./reference-pass.js'),
  });
}
