import type { AdapterInfo } from '../core/adapter.js';
import { cpuName } from '../core/host.js';
import type { Gpu } from './device.js';

/** What does the work: a GPU, or the CPU. */
export interface Backend {
  readonly kind: 'gpu' | 'cpu';
  readonly adapter: AdapterInfo;
  /** @internal The device, or undefined for the CPU. */
  readonly gpu: Gpu | undefined;
  /** @internal True for a check, which wants the plainest route to each answer and not the quickest. */
  readonly isReference?: boolean;
}

/** @internal */
export function backendOn(gpu: Gpu | undefined): Backend {
  if (gpu) return { kind: 'gpu', adapter: gpu.info, gpu };
  return {
    kind: 'cpu',
    adapter: { name: cpuName(), software: true, driver: 'the CPU renderer' },
    gpu,
  };
}

/** @internal */
export function referenceBackend(): Backend {
  return { ...backendOn(undefined), isReference: true };
}
