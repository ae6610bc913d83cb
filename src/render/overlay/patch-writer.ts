import type { Patch } from '../../core/image.js';
import { ceilDiv } from '../../core/math.js';
import { Buffers } from '../../gpu/buffers.js';
import type { Gpu } from '../../gpu/device.js';
import { Kernel, THREADS, type Dispatch } from '../../gpu/kernel.js';
import type { RenderTarget } from '../../gpu/target.js';
import { PatchJob } from './layout.js';

export function compilePatching(gpu: Gpu): Promise<Kernel> {
  const layout = { name: 'render/overlay/layout.ts', code: PatchJob.wgsl };
  return Kernel.compile(gpu, { source: 'render/overlay/patch.wgsl', includes: { layout } });
}

/** Replaces rectangles of a target with pixels that the host has drawn. */
export class PatchWriter {
  private readonly buffers: Buffers;

  private constructor(
    gpu: Gpu,
    private readonly target: RenderTarget,
    private readonly kernel: Kernel,
  ) {
    this.buffers = new Buffers(gpu, 'patches');
  }

  static async create(gpu: Gpu, target: RenderTarget): Promise<PatchWriter> {
    return new PatchWriter(gpu, target, await compilePatching(gpu));
  }

  /** Returns the dispatches that write the patches. They are valid until the next `prepare`. */
  prepare(patches: readonly Patch[]): Dispatch[] {
    const { buffers, target } = this;
    buffers.dispose();
    return patches.flatMap(({ x, y, width, height, pixels, isBlended = false }) =>
      target.bands.flatMap((band) => {
        const top = Math.max(y, band.top);
        const bottom = Math.min(y + height, band.top + band.rows);
        const count = width * (bottom - top);
        if (count <= 0) return [];
        const corner = (top - band.top) * target.width + x;
        return this.kernel.dispatch('margins', ceilDiv(count, THREADS), {
          job: buffers.uniform(
            'job',
            PatchJob.pack({ corner, width, count, target_width: target.width, is_blended: Number(isBlended) }),
          ),
          source: buffers.upload('pixels', pixels.subarray(4 * width * (top - y), 4 * width * (bottom - y))),
          pixels: band.pixels,
        });
      }),
    );
  }

  dispose(): void {
    this.buffers.dispose();
  }
}
