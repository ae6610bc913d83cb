import { after } from 'node:test';
import { Gpu } from '../../src/gpu/device.js';

/** A real device for one test file. */
export async function testGpu(options?) {
  const gpu = await Gpu.openAny(options);
  after(() => gpu.dispose());
  return gpu;
}

export async function withLimits(gpu, limits, work) {
  const own = gpu.limits;
  gpu.limits = { ...own, ...limits };
  try {
    return await work();
  } finally {
    gpu.limits = own;
  }
}
