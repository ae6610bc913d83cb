import { awaitedLater } from '../../core/errors.js';
import { ceilDiv, clamp } from '../../core/math.js';
import { allocate, touchPages } from '../../core/parallel.js';
import { Buffers } from '../../gpu/buffers.js';
import { CommandQueue } from '../../gpu/commands.js';
import type { Gpu } from '../../gpu/device.js';
import { Kernel, THREADS } from '../../gpu/kernel.js';
import { uploadWorld } from './gpu-world.js';
import { CHARGE_UNITS, KEEP, Photon, photonLayout, Spawn, TALLY, TIME_BINS, TransportJob } from './layout.js';
import { isDrawn } from './schema.js';
import { interacts, materialCode, materialOf } from './tables.js';
import { finishedIn, tallyWords, type BatchRequest, type BatchResult, type Transport } from './tally.js';
import type { World } from './world.js';

const PHOTON_BYTES = 4 * Photon.words;
/** The bytes of a slot: a photon, its random stream, its remainder, its last triangle and its steps. */
const SLOT_BYTES = PHOTON_BYTES + 48;
const WORKGROUPS = { hardware: 1024, software: 8 };
/** The photons in a batch. Counts must stay within 32 bits, and records within the smallest binding. */
const BATCH = { counted: 2 ** 28, recorded: 2 ** 21 };
const NO_SPAWNS = { records: new Float32Array(Spawn.words), sources: [], share: 0, phase: 0, offset: 0, period: 0 };
/** Steps in a dispatch start few, and follow the adapter's speed: far below the time at which a driver resets the GPU. */
const BUDGET = { first: 8, most: 4096, wantedMs: 50 };

export class GpuTransport implements Transport {
  private readonly queue: CommandQueue;
  private readonly slots: GPUBuffer;
  private readonly workgroups: number;
  private budget = BUDGET.first;

  private constructor(
    private readonly buffers: Buffers,
    private readonly world: World,
    private readonly uploaded: Awaited<ReturnType<typeof uploadWorld>>,
    private readonly kernel: Promise<Kernel>,
  ) {
    this.queue = new CommandQueue(buffers.gpu);
    this.workgroups = WORKGROUPS[buffers.gpu.info.software ? 'software' : 'hardware'];
    this.slots = buffers.create('slots', this.workgroups * THREADS * SLOT_BYTES);
  }

  static async create(gpu: Gpu, world: World): Promise<GpuTransport> {
    // What a scene does not use costs its kernel nothing.
    const { sources, materials, surfaces, velocity, medium } = world.scene;
    const uses = {
      USES_SPAWNS: Number(world.isMoved === true || !sources.every(isDrawn)),
      USES_VOLUMES: Number(sources.some(({ type }) => type === 'volume')),
      USES_MIE: Number(Object.values(materials).some(({ mieLength }) => mieLength)),
      USES_DICHROICS: Number(Object.values(surfaces).some(({ type }) => type === 'dichroic')),
      USES_GROUP_VELOCITY: Number(
        velocity === 'group' &&
          Object.values(materials).some(({ index, groupIndex }) => groupIndex ?? typeof index !== 'number'),
      ),
      // The material that light meets beyond the last solid, or 0 if nothing more happens to it there.
      OPEN_MEDIUM: interacts(materialOf(world.scene, medium)) ? materialCode(world.scene, medium) : 0,
    };
    const kernel = awaitedLater(
      Kernel.compile(gpu, { source: 'compute/photons/transport.wgsl', includes: { layout: photonLayout(uses) } }),
    );
    const buffers = new Buffers(gpu, 'photons');
    try {
      return new GpuTransport(buffers, world, await uploadWorld(buffers, world), kernel);
    } catch (error) {
      buffers.dispose();
      throw error;
    }
  }

  batchSize(keep: BatchRequest['keep'], hasSpawns: boolean): number {
    return keep === 'none' && !hasSpawns
      ? BATCH.counted
      : Math.min(BATCH.recorded, Math.max(1, Math.floor(this.buffers.gpu.limits.bindingBytes / PHOTON_BYTES)));
  }

  async run(
    { first, count, seed, isWeighted, keep, room = count, ...request }: BatchRequest,
    signal?: AbortSignal,
  ): Promise<BatchResult[]> {
    const { world, queue } = this;
    const spawns = request.spawns ?? NO_SPAWNS;
    const scratch = new Buffers(this.buffers.gpu, 'photons');
    const job = {
      ...this.uploaded,
      ...{ count, seed, room, zero: 0 },
      first: [first % 2 ** 32, Math.floor(first / 2 ** 32)] as const,
      max_steps: world.maxSteps,
      is_weighted: Number(isWeighted),
      keep: KEEP[keep],
      sources: world.scene.sources.filter(isDrawn).length,
      spawns: spawns.sources.length,
      spawn_share: spawns.share % 2 ** 32,
      spawn_phase: spawns.phase,
      spawn_offset: spawns.offset,
      spawn_period: spawns.period,
      charge_unit: world.largestCharge / CHARGE_UNITS,
      bins_per_ns: TIME_BINS / (world.timeRange[1] - world.timeRange[0]),
    };
    try {
      const bindings = {
        ...this.uploaded.bindings,
        slots: this.slots,
        job: scratch.uniform('job', new Uint32Array(TransportJob.words)),
        tally: scratch.create('tally', 4 * tallyWords(world.channelCount)),
        kept: scratch.create('kept', PHOTON_BYTES * (keep === 'none' ? 1 : room)),
        spawns: await scratch.load('spawns', spawns.records),
      };
      const dispatch = (await this.kernel).dispatch(
        'transport',
        Math.min(this.workgroups, ceilDiv(count, THREADS)),
        bindings,
      );
      const head = new Uint32Array(TALLY.TIME_COUNTS);
      while (finishedIn(head.subarray(TALLY.FLAG_COUNTS)) < count) {
        signal?.throwIfAborted();
        scratch.write(bindings.job, TransportJob.pack({ ...job, budget: this.budget }));
        const batch = queue.batch();
        batch.run([dispatch]);
        batch.download(bindings.tally, new Uint8Array(head.buffer));
        const began = performance.now();
        await batch.submit();
        // Once threads have run out of photons, a dispatch's time says nothing of a full one's.
        const growth = Math.min(head[TALLY.STARTED] < count ? 4 : 1, BUDGET.wantedMs / (performance.now() - began));
        this.budget = clamp(Math.round(this.budget * growth), BUDGET.first, BUDGET.most);
      }
      const kept = allocate(Float32Array, Photon.words * Math.min(room, head[TALLY.KEPT]));
      touchPages([kept]);
      const [words] = await Promise.all([queue.read(bindings.tally), queue.readInto(bindings.kept, kept)]);
      return [{ first, count, words: new Uint32Array(words.buffer), kept }];
    } finally {
      scratch.dispose();
    }
  }

  dispose(): void {
    this.buffers.dispose();
    this.queue.dispose();
  }
}
