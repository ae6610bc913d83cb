/** Records dispatches and downloads, submits them as one batch, and times each stage on the GPU. */
import { copyBytes } from '../core/copy.js';
import { awaitedLater } from '../core/errors.js';
import { nextPowerOfTwo, spans } from '../core/math.js';
import { GPU_TRACK, record, TIMELINE } from '../core/timeline.js';
import { Buffers } from './buffers.js';
import type { Gpu } from './device.js';
import { MAP_MODE_READ, Usage } from './flags.js';
import type { Dispatch } from './kernel.js';

/** Milliseconds by stage name. */
export type StageTimes = Record<string, number>;

const MAX_TIMESTAMPS = 4096;
const MAX_STAGING_BYTES = 2 ** 27;
const STREAMED = { buffers: 3, bytes: 2 ** 23 };

/** Owns what batches reuse: staging buffers and timestamp queries. */
export class CommandQueue {
  private readonly buffers: Buffers;
  private readonly idleStaging: GPUBuffer[] = [];
  private timer: { queries: GPUQuerySet; resolved: GPUBuffer } | undefined;

  constructor(readonly gpu: Gpu) {
    this.buffers = new Buffers(gpu, 'queue');
  }

  /** Starts a batch. `timed` puts each stage in a pass of its own between timestamps, if the device has them. */
  batch({ timed = TIMELINE.stretches !== undefined } = {}): Batch {
    if (timed && this.gpu.device.features.has('timestamp-query')) {
      this.timer ??= {
        queries: this.gpu.device.createQuerySet({ type: 'timestamp', count: MAX_TIMESTAMPS }),
        resolved: this.buffers.create('timestamps', 8 * MAX_TIMESTAMPS, Usage.QUERY_RESOLVE | Usage.COPY_SRC),
      };
    }
    return new Batch(this, timed ? this.timer : undefined);
  }

  /** Downloads now, in a batch of its own. */
  async read(source: GPUBuffer, bytes = source.size, offset = 0): Promise<Uint8Array> {
    const batch = this.batch();
    const target = batch.download(source, new Uint8Array(bytes), offset);
    await batch.submit();
    return target;
  }

  /** Downloads into `target` through a few small staging buffers, which are far quicker to make than one large one. */
  async readInto(source: GPUBuffer, target: ArrayBufferView): Promise<void> {
    const inFlight: Promise<unknown>[] = [];
    for (const { first, count } of spans(target.byteLength, STREAMED.bytes)) {
      if (inFlight.length === STREAMED.buffers) await inFlight.shift();
      const batch = this.batch();
      batch.download(source, new Uint8Array(target.buffer, target.byteOffset + first, count), first);
      inFlight.push(batch.submit());
    }
    await Promise.all(inFlight);
  }

  takeStaging(bytes: number): GPUBuffer {
    const size = nextPowerOfTwo(Math.max(bytes, 256));
    const index = this.idleStaging.findIndex((buffer) => buffer.size === size);
    if (index >= 0) return this.idleStaging.splice(index, 1)[0];
    return this.buffers.create('staging', size, Usage.MAP_READ | Usage.COPY_DST);
  }

  returnStaging(buffer: GPUBuffer): void {
    this.idleStaging.push(buffer);
  }

  dispose(): void {
    this.timer?.queries.destroy();
    this.buffers.dispose();
  }
}

export class Batch {
  private readonly encoder: GPUCommandEncoder;
  private pass: GPUComputePassEncoder | undefined;
  private readonly timedStages: string[] = [];
  private readonly arrivals: { staging: GPUBuffer; target: Uint8Array }[] = [];

  constructor(
    private readonly queue: CommandQueue,
    private readonly timer?: { queries: GPUQuerySet; resolved: GPUBuffer },
  ) {
    this.encoder = queue.gpu.device.createCommandEncoder();
  }

  run(dispatches: readonly Dispatch[]): void {
    for (const { stage, pipeline, bindGroup, workgroups } of dispatches) {
      const pass = this.passFor(stage);
      pass.setPipeline(pipeline);
      pass.setBindGroup(0, bindGroup);
      pass.dispatchWorkgroups(workgroups[0], workgroups[1]);
    }
  }

  copy(source: GPUBuffer, from: number, target: GPUBuffer, to: number, bytes: number): void {
    this.endPass();
    this.encoder.copyBufferToBuffer(source, from, target, to, bytes);
  }

  clear(buffer: GPUBuffer): void {
    this.endPass();
    this.encoder.clearBuffer(buffer);
  }

  /** Records a download. `target`, whose length is a multiple of 4, is filled by the time `submit` resolves. */
  download(source: GPUBuffer, target: Uint8Array, offset = 0): Uint8Array {
    this.endPass();
    for (const { first, count } of spans(target.length, MAX_STAGING_BYTES)) {
      const staging = this.queue.takeStaging(count);
      this.encoder.copyBufferToBuffer(source, offset + first, staging, 0, count);
      this.arrivals.push({ staging, target: target.subarray(first, first + count) });
    }
    return target;
  }

  /** Submits at once. Resolves when the downloads and the times are in; a batch with neither waits for nothing. */
  submit(): Promise<StageTimes> {
    this.endPass();
    const stamps = new BigInt64Array(2 * this.timedStages.length);
    if (this.timer && stamps.length > 0) {
      this.encoder.resolveQuerySet(this.timer.queries, 0, stamps.length, this.timer.resolved, 0);
      this.download(this.timer.resolved, new Uint8Array(stamps.buffer));
    }
    this.queue.gpu.device.queue.submit([this.encoder.finish()]);
    return awaitedLater(this.collect(stamps));
  }

  private async collect(stamps: BigInt64Array): Promise<StageTimes> {
    const arrive = async ({ staging, target }: (typeof this.arrivals)[number]) => {
      await staging.mapAsync(MAP_MODE_READ, 0, target.length);
      copyBytes(new Uint8Array(staging.getMappedRange(0, target.length)), target);
      staging.unmap();
      this.queue.returnStaging(staging);
    };
    await this.queue.gpu.settle(Promise.all(this.arrivals.map(arrive)));
    if (TIMELINE.stretches) this.addToTimeline(stamps);
    const times: StageTimes = {};
    this.timedStages.forEach((stage, i) => {
      times[stage] = (times[stage] ?? 0) + Math.max(0, Number(stamps[2 * i + 1] - stamps[2 * i])) / 1e6;
    });
    return times;
  }

  private addToTimeline(stamps: BigInt64Array): void {
    const ms = Array.from(stamps, (stamp) => Number(stamp / 1000n) / 1000);
    this.timedStages.forEach((stage, i) => record(GPU_TRACK, stage, ms[2 * i], Math.max(ms[2 * i], ms[2 * i + 1])));
    if (ms.length > 0) TIMELINE.gpuOffset = Math.min(TIMELINE.gpuOffset, performance.now() - Math.max(...ms));
  }

  private passFor(stage: string): GPUComputePassEncoder {
    const next = 2 * this.timedStages.length;
    // Once the queries are used up, the remaining work is counted in the last stage.
    if (this.pass && (!this.timer || this.timedStages.at(-1) === stage || next === MAX_TIMESTAMPS)) return this.pass;
    this.endPass();
    if (!this.timer || next === MAX_TIMESTAMPS) {
      this.pass = this.encoder.beginComputePass();
      return this.pass;
    }
    this.timedStages.push(stage);
    this.pass = this.encoder.beginComputePass({
      timestampWrites: { querySet: this.timer.queries, beginningOfPassWriteIndex: next, endOfPassWriteIndex: next + 1 },
    });
    return this.pass;
  }

  private endPass(): void {
    this.pass?.end();
    this.pass = undefined;
  }
}
