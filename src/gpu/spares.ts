/** Large storage buffers that have been released, for the next frame to use again: making one takes about a millisecond. */
import { sum } from '../core/math.js';
import { Usage } from './flags.js';

const LEAST_BYTES = 2 ** 20;
const MOST_BYTES = 2 ** 28;

export class Spares {
  /** The spare buffers, oldest first. */
  private readonly kept: GPUBuffer[] = [];
  private isClosed = false;

  constructor(private readonly device: GPUDevice) {}

  /** Takes a spare buffer, if one matches. All work that is submitted afterwards sees it zeroed. */
  take(size: number, usage: number): GPUBuffer | undefined {
    const place =
      size < LEAST_BYTES ? -1 : this.kept.findIndex((buffer) => buffer.size === size && buffer.usage === usage);
    if (place < 0) return undefined;
    const [buffer] = this.kept.splice(place, 1);
    const encoder = this.device.createCommandEncoder();
    encoder.clearBuffer(buffer);
    this.device.queue.submit([encoder.finish()]);
    return buffer;
  }

  /** Keeps a buffer that is worth using again, and destroys any other. */
  give(buffer: GPUBuffer): void {
    const isUseful =
      !this.isClosed && buffer.size >= LEAST_BYTES && buffer.size <= MOST_BYTES / 4 && buffer.usage & Usage.STORAGE;
    if (isUseful) this.kept.push(buffer);
    else buffer.destroy();
    while (sum(this.kept.map(({ size }) => size)) > MOST_BYTES) this.kept.shift()?.destroy();
  }

  close(): void {
    this.isClosed = true;
    for (const buffer of this.kept.splice(0)) buffer.destroy();
  }
}
