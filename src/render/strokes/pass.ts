import { lastResult } from '../../core/last-result.js';
import type { StrokeSource } from '../../scene/lines/strokes.js';
import { passOf, type Pass } from '../../scene/pass.js';

export function strokePass(given: StrokeSource): Pass {
  const last = lastResult<Float32Array>();
  const source: StrokeSource = {
    ...given,
    strokesAt: (frame, view) => last(given, given.keyOf(frame, view), () => given.strokesAt(frame, view)),
  };
  return passOf(source, {
    gpu: () => import('./gpu-pass.js'),
    cpu: () => import('./cpu-pass.js'),
    reference: () => import('./reference-pass.js'),
    pick: () => import('./reference-pass.js'),
  });
}
