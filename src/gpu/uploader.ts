/** Sends large arrays through a ring of mapped buffers, which is several times quicker than `writeBuffer`. */
import { copyBytes } from '../core/copy.js';
import { awaitedLater } from '../core/errors.js';
import { roundUp, spans } from '../core/math.js';
import { MAP_MODE_WRITE, Usage } from './flags.js';

const RING = { buffers: 4, bytes: 2 ** 22 };

export class Uploader {
  /** The staging buffers, each of which is mapped again as soon as the GPU has copied from it. */
  private readonly ring: Promise<GPUBuffer>[] = [];
  private created = 0;

  constructor(private readonly device: GPUDevice) {}

  /** Sends bytes to `target`. Work that is submitted after this resolves sees them. */
  async send(target: GPUBuffer, offset: number, bytes: Uint8Array): Promise<void> {
    const { device, ring } = this;
    for (const { first, count } of spans(bytes.length, RING.bytes)) {
      const staging = await this.take();
      const size = roundUp(count, 4);
      copyBytes(bytes.subarray(first, first + count), new Uint8Array(staging.getMappedRange(0, size)));
      staging.unmap();
      const encoder = device.createCommandEncoder();
      encoder.copyBufferToBuffer(staging, 0, target, offset + first, size);
      device.queue.submit([encoder.finish()]);
      ring.push(awaitedLater(staging.mapAsync(MAP_MODE_WRITE).then(() => staging)));
    }
  }

  dispose(): void {
    for (const mapping of this.ring.splice(0)) void awaitedLater(mapping.then((staging) => staging.destroy()));
  }

  private take(): Promise<GPUBuffer> | GPUBuffer {
    const used = this.created < RING.buffers ? undefined : this.ring.shift();
    if (used) return used;
    this.created++;
    return this.device.createBuffer({
      label: 'upload',
      size: RING.bytes,
      usage: Usage.MAP_WRITE | Usage.COPY_SRC,
      mappedAtCreation: true,
    });
  }
}
