import type { Patch } from '../core/image.js';
import { ceilDiv } from '../core/math.js';
import { Buffers } from './buffers.js';
import type { Canvas } from './canvas.js';
import type { Gpu } from './device.js';
import { Kernel, THREADS, type Dispatch } from './kernel.js';
import { StampJob } from './layout.js';

/** Replaces rectangles of a canvas with pixels that the host has drawn. */
export class Stamper {
  private readonly buffers: Buffers;

  private constructor(
    gpu: Gpu,
    private readonly canvas: Canvas,
    private readonly kernel: Kernel,
  ) {
    this.buffers = new Buffers(gpu, 'patches');
  }

  static async create(gpu: Gpu, canvas: Canvas): Promise<Stamper> {
    const layout = { name: 'gpu/layout.ts', code: StampJob.wgsl };
    return new Stamper(gpu, canvas, await Kernel.compile(gpu, { source: 'common/stamp.wgsl', includes: { layout } }));
  }

  /** Valid until the next `prepare`. */
  prepare(patches: readonly Patch[]): Dispatch[] {
    const { buffers, canvas } = this;
    buffers.dispose();
    return patches.flatMap(({ x, y, width, height, pixels }) =>
      canvas.bands.flatMap((band) => {
        const [top, bottom] = [Math.max(y, band.top), Math.min(y + height, band.top + band.rows)];
        const count = width * (bottom - top);
        if (count <= 0) return [];
        const corner = (top - band.top) * canvas.width + x;
        return this.kernel.dispatch('margins', ceilDiv(count, THREADS), {
          job: buffers.uniform('job', StampJob.pack({ corner, width, count, canvas_width: canvas.width })),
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
