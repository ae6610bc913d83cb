/** Sends large arrays through a ring of mapped buffers, which is several times quicker than `writeBuffer`. */
import { setTimeout } from 'node:timers/promises';
import { copyBytes } from '../core/copy.js';
import { awaitedLater } from '../core/errors.js';
import { roundUp, spans } from '../core/math.js';
import { MAP_MODE_WRITE, Usage } from './flags.js';

const RING = { buffers: 4, mostBuffers: 24, bytes: 2 ** 22 };
/** A buffer that takes longer than this to come back is waiting behind other work, such as the last frame's rays. */
const USUAL_WAIT_MS = 4;

export class Uploader {
  /** Each is mapped again as soon as the GPU has copied from it. */
  private readonly ring: Promise<GPUBuffer>[] = [];
  private created = 0;

  constructor(private readonly device: GPUDevice) {}

  /** Work submitted after this resolves sees the bytes. */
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

  /** The ring grows while the GPU is busy, so that the next frame's bytes are ready when it is free. */
  private async take(): Promise<GPUBuffer> {
    const used = this.created < RING.buffers ? undefined : this.ring.shift();
    if (used && this.created >= RING.mostBuffers) return used;
    if (used) {
      const mapped = await Promise.race([used, setTimeout(USUAL_WAIT_MS, undefined, { ref: false })]);
      if (mapped) return mapped;
      this.ring.unshift(used);
    }
    this.created++;
    return this.device.createBuffer({
      label: 'upload',
      size: RING.bytes,
      usage: Usage.MAP_WRITE | Usage.COPY_SRC,
      mappedAtCreation: true,
    });
  }
}
