/** Positions that are sent to the GPU while later frames are still being read, when this thread would only be waiting. */
import { awaitedLater } from '../../core/errors.js';
import { Buffers } from '../../gpu/buffers.js';
import type { Gpu } from '../../gpu/device.js';

const MOST_BYTES = 3 * 2 ** 28;

class EarlyColumns {
  private readonly buffers: Buffers;
  private readonly sent = new Map<ArrayBufferView, Promise<GPUBuffer>>();
  private sending: Promise<unknown> = Promise.resolve();
  private bytes = 0;

  constructor(gpu: Gpu) {
    this.buffers = new Buffers(gpu, 'early');
  }

  send(column: ArrayBufferView): void {
    if (
      this.sent.has(column) ||
      this.bytes + column.byteLength > Math.min(MOST_BYTES, this.buffers.gpu.limits.bindingBytes)
    )
      return;
    this.bytes += column.byteLength;
    const loading = awaitedLater(this.sending.then(() => this.buffers.load('column', column)));
    this.sent.set(column, loading);
    this.sending = loading;
  }

  /** Takes a column's buffer, if it was sent. The caller must release it once its copies have been submitted. */
  async take(column: ArrayBufferView): Promise<{ buffer: GPUBuffer; release: () => void } | undefined> {
    const sent = this.sent.get(column);
    this.sent.delete(column);
    const buffer = await sent;
    return buffer && { buffer, release: () => this.buffers.release(buffer) };
  }
}

const byGpu = new WeakMap<Gpu, EarlyColumns>();

export function earlyColumns(gpu: Gpu): EarlyColumns {
  const columns = byGpu.get(gpu) ?? new EarlyColumns(gpu);
  byGpu.set(gpu, columns);
  return columns;
}
