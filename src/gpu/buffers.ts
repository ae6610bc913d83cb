import { systemError } from '../core/errors.js';
import { roundUp } from '../core/math.js';
import type { Gpu } from './device.js';
import { Usage } from './flags.js';

const STORAGE = Usage.STORAGE | Usage.COPY_SRC | Usage.COPY_DST;

/** Below this, `writeBuffer` is as quick as a mapped buffer. */
const LEAST_SENT_BYTES = 2 ** 20;

/** The buffers of one owner: labelled by it, counted in the device's memory, and destroyed together. */
export class Buffers {
  private readonly live = new Set<GPUBuffer>();

  constructor(
    readonly gpu: Gpu,
    private readonly owner: string,
  ) {}

  /** Creates a zeroed buffer of at least 32 bytes, since even an unused binding must hold one element. */
  create(name: string, bytes: number, usage: number = STORAGE): GPUBuffer {
    const size = Math.max(32, roundUp(bytes, 4));
    const { maxBufferSize, maxStorageBufferBindingSize } = this.gpu.device.limits;
    const most = Math.min(maxBufferSize, usage & Usage.STORAGE ? maxStorageBufferBindingSize : Infinity);
    if (size > most)
      throw systemError(`the ${this.owner} ${name} need a buffer of ${size} bytes, and this adapter allows ${most}`);
    // The bytes are counted first, because Dawn may report a shortage before `createBuffer` returns.
    const { memory } = this.gpu;
    memory.bytes += size;
    memory.peakBytes = Math.max(memory.peakBytes, memory.bytes);
    const buffer =
      this.gpu.spares.take(size, usage) ??
      this.gpu.device.createBuffer({ label: `${this.owner} ${name}`, size, usage });
    this.live.add(buffer);
    return buffer;
  }

  upload(name: string, data: ArrayBufferView, usage: number = STORAGE): GPUBuffer {
    const buffer = this.create(name, data.byteLength, usage);
    this.write(buffer, data);
    return buffer;
  }

  uniform(name: string, data: ArrayBufferView): GPUBuffer {
    return this.upload(name, data, Usage.UNIFORM | Usage.COPY_DST);
  }

  write(buffer: GPUBuffer, data: ArrayBufferView, offset = 0): void {
    const { queue } = this.gpu.device;
    this.gpu.memory.uploadedBytes += data.byteLength;
    // Dawn crashes on shared memory.
    if (data.buffer instanceof SharedArrayBuffer) {
      this.write(buffer, new Uint8Array(data.buffer, data.byteOffset, data.byteLength).slice(), offset);
      return;
    }
    const whole = data.byteLength - (data.byteLength % 4);
    queue.writeBuffer(buffer, offset, data.buffer, data.byteOffset, whole);
    // WebGPU writes only whole words.
    const rest = new Uint8Array(data.buffer, data.byteOffset + whole, data.byteLength - whole);
    if (rest.length > 0) queue.writeBuffer(buffer, offset + whole, Uint8Array.of(...rest, 0, 0, 0), 0, 4);
  }

  /** Writes like `write`, but sends large data through mapped buffers, which is quicker. */
  async send(buffer: GPUBuffer, data: ArrayBufferView, offset = 0): Promise<GPUBuffer> {
    const { gpu } = this;
    if (data.byteLength < LEAST_SENT_BYTES) this.write(buffer, data, offset);
    else {
      gpu.memory.uploadedBytes += data.byteLength;
      await gpu.settle(
        gpu.uploader.send(buffer, offset, new Uint8Array(data.buffer, data.byteOffset, data.byteLength)),
      );
    }
    return buffer;
  }

  /** Creates a buffer and fills it with `send`. */
  load(name: string, data: ArrayBufferView): Promise<GPUBuffer> {
    return this.send(this.create(name, data.byteLength), data);
  }

  /** Frees a buffer. Work that is already submitted still completes. */
  release(buffer: GPUBuffer): void {
    if (!this.live.delete(buffer)) return;
    this.gpu.memory.bytes -= buffer.size;
    this.gpu.spares.give(buffer);
  }

  dispose(): void {
    for (const buffer of this.live) this.release(buffer);
  }
}
