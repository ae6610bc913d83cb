/** Keeps the frames that trails show, and makes from them the circles that are drawn. */
import { ceilDiv, sum } from '../../core/math.js';
import { Buffers } from '../../gpu/buffers.js';
import type { Batch } from '../../gpu/commands.js';
import type { Gpu } from '../../gpu/device.js';
import { Kernel, THREADS } from '../../gpu/kernel.js';
import { fadeAt, framesShown, type Look } from '../../scene/circles/look.js';
import { NO_MOVE, type Move } from '../../scene/circles/shown.js';
import { circleLayout, ShowJob } from './layout.js';
import { createSlices, downloadSlices, type Slice } from './slices.js';

export class ShownCircles {
  readonly slices: readonly Slice[];
  private readonly buffers: Buffers;
  private readonly count: number;
  /** The kept frames. Each one's place is its number modulo the length. */
  private readonly ring: { frame?: number; slices: readonly Slice[] }[];
  /** A uniform for each dispatch of a frame, keyed by what the dispatch does. */
  private readonly jobs = new Map<string, GPUBuffer>();
  private frame = 0;

  private constructor(
    gpu: Gpu,
    private readonly kernel: Kernel,
    private readonly live: readonly Slice[],
    private readonly look: Look,
  ) {
    this.buffers = new Buffers(gpu, 'trails');
    this.count = sum(live.map(({ count }) => count));
    this.ring = look.trails
      ? Array.from({ length: look.trails }, () => ({ slices: createSlices(this.buffers, this.count) }))
      : [{ slices: live }];
    this.slices = createSlices(this.buffers, this.count * this.ring.length);
  }

  static async create(gpu: Gpu, live: readonly Slice[], look: Look): Promise<ShownCircles> {
    const kernel = await Kernel.compile(gpu, {
      source: 'render/circles/show.wgsl',
      includes: { layout: circleLayout() },
    });
    return new ShownCircles(gpu, kernel, live, look);
  }

  has(frame: number): boolean {
    return this.slotOf(frame).frame === frame;
  }

  /** Copies the live circles as this frame's. */
  keep(frame: number, batch: Batch): void {
    const slot = this.slotOf(frame);
    slot.frame = frame;
    if (slot.slices !== this.live) this.copy('keep', this.live, slot.slices, 0, { ...NO_MOVE, fade: 1 }, batch);
  }

  record(frame: number, move: Move, batch: Batch): void {
    this.frame = frame;
    for (const shownFrame of framesShown(frame, this.look)) {
      const age = frame - shownFrame;
      const first = (this.ring.length - 1 - age) * this.count;
      this.copy(
        age,
        this.slotOf(shownFrame).slices,
        this.slices,
        first,
        { ...move, fade: fadeAt(age, this.look) },
        batch,
      );
    }
  }

  /** Records downloads of the earlier frames, which are filled once the batch has completed. */
  downloadPast(batch: Batch): Float32Array[] {
    const past = framesShown(this.frame, this.look).slice(0, -1);
    return past.map((frame) => downloadSlices(batch, this.slotOf(frame).slices));
  }

  dispose(): void {
    this.buffers.dispose();
  }

  private slotOf(frame: number) {
    return this.ring[frame % this.ring.length];
  }

  /** Puts the sources among the targets, from the circle `start` on. */
  private copy(
    name: string | number,
    sources: readonly Slice[],
    targets: readonly Slice[],
    start: number,
    change: Move & { fade: number },
    batch: Batch,
  ): void {
    for (const source of sources) {
      for (const target of targets) {
        const first = Math.max(start + source.first, target.first);
        const count = Math.min(start + source.first + source.count, target.first + target.count) - first;
        if (count <= 0) continue;
        const places = { source_first: first - start - source.first, first: first - target.first, count };
        const packed = ShowJob.pack({ ...change, ...places, zero: 0 });
        const key = `${name} ${first}`;
        const job = this.jobs.get(key) ?? this.buffers.uniform('job', packed);
        this.jobs.set(key, job);
        this.buffers.write(job, packed);
        const bindings = { job, source: source.circles, shown: target.circles };
        batch.run([this.kernel.dispatch('trails', ceilDiv(count, THREADS), bindings)]);
      }
    }
  }
}
