import { passOf, type Pass } from '../../scene/pass.js';
import { draftOf, type Trace } from '../../scene/solids/trace.js';

export function tracePass(trace: Trace): Pass {
  const pass = passOf(trace, {
    gpu: () => import('./gpu-pass.js'),
    cpu: () => import('./cpu-pass.js'),
    reference: () => import('./reference-pass.js'),
    pick: () => import('./pick.js'),
  });
  return { ...pass, owner: trace.space, draft: () => tracePass({ ...trace, sampling: draftOf(trace.sampling) }) };
}
