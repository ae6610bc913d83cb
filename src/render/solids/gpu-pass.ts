/** A layer of solids on the GPU: place the spheres, build the tree, and trace every pixel. */
import { awaitedLater } from '../../core/errors.js';
import { ceilDiv, clamp } from '../../core/math.js';
import { backendOn } from '../../gpu/backend.js';
import { Buffers } from '../../gpu/buffers.js';
import type { CommandQueue, StageTimes } from '../../gpu/commands.js';
import type { Gpu } from '../../gpu/device.js';
import { Kernel, type Bindings, type Dispatch } from '../../gpu/kernel.js';
import type { RenderTarget } from '../../gpu/target.js';
import { CIRCLE_BYTES } from '../../scene/circles/layout.js';
import { disposeAll, type GpuContext, type GpuPass } from '../../scene/pass.js';
import type { SolidSpace } from '../../scene/solids/shapes.js';
import type { Sampling, Trace, Solids } from '../../scene/solids/trace.js';
import { compilePlacing, GpuColumns } from '../particles/gpu-columns.js';
import { addTimes } from '../pass-views.js';
import type { SolidState } from './cpu-pass.js';
import { hasFaintSolids } from './faint.js';
import { compilePacking, fillShapes } from './gpu-shapes.js';
import type { HostTrace } from './host-trace.js';
import { MOST_HITS, MOST_IN_LEAF, solidLayout, STRIP_ROWS, TRACE_THREADS, TraceJob } from './layout.js';
import { raysOf, sampleTable, type Rays } from './rays.js';
import { LEAST_TREE_BYTES, TreeKernels } from './tree.js';

/** Strips of rows are traced in this many interleaved phases, so that the time of one says what the others will take. */
const PHASES = 64;
/** The time to aim for in a dispatch: far below that at which a driver resets the GPU. */
const DISPATCH_MS = 250;

function compileBuilding(gpu: Gpu): Promise<[Kernel, TreeKernels]> {
  return Promise.all([compilePlacing(gpu), TreeKernels.create(gpu)]);
}

function compileTracing(gpu: Gpu, mostHits = MOST_HITS.usual): Promise<Kernel> {
  return Kernel.compile(gpu, { source: 'render/solids/trace.wgsl', includes: { layout: solidLayout(mostHits) } });
}

/** Compiles the kernels that solids usually need, before the solids are known. */
export function compileSolids(gpu: Gpu): Promise<unknown> {
  return Promise.all([compileBuilding(gpu), compileTracing(gpu)]);
}

export function compileForMeshes(gpu: Gpu): Promise<unknown> {
  return Promise.all([compileSolids(gpu), compilePacking(gpu)]);
}

function fitsBindings({ limits }: Gpu, { sphereCount, plan }: Solids): boolean {
  const solidBytes = LEAST_TREE_BYTES * (sphereCount + plan.linkCount + MOST_IN_LEAF);
  return Math.max(solidBytes, CIRCLE_BYTES * (sphereCount + plan.vertexCount)) <= limits.bindingBytes;
}

/** One frame's solids and their tree. Neither depends on the camera. */
export class GpuSolids {
  private constructor(
    private readonly owners: readonly { dispose(): void }[],
    readonly solids: Solids,
    readonly bindings: Bindings,
    /** The dispatches that build the tree, which must run before any ray is traced. */
    readonly building: readonly Dispatch[],
    /** The kernel that suits these solids' opacity. */
    readonly tracing: Kernel,
  ) {}

  static async create(queue: CommandQueue, solids: Solids, space: SolidSpace): Promise<GpuSolids> {
    const tracing = awaitedLater(compileTracing(queue.gpu, MOST_HITS[hasFaintSolids(solids) ? 'faint' : 'usual']));
    const [placing, kernels] = await compileBuilding(queue.gpu);
    const { spheres, sphereCount: count, plan, sample } = solids;
    const buffers = new Buffers(queue.gpu, 'solids');
    const owners: { dispose(): void }[] = [buffers];
    try {
      const shapes = await fillShapes(queue, buffers, plan, count);
      // With nothing to draw, a link of zeros is a triangle that no ray meets.
      const { tree, dispatches } = kernels.prepare(
        buffers,
        shapes,
        { spheres: count, count: Math.max(1, count + plan.linkCount) },
        sample,
        space,
      );
      const filling: Dispatch[] = [];
      let offset = 0;
      for (const { columns, placement } of spheres) {
        const uploaded = await GpuColumns.upload(queue, columns);
        owners.push(uploaded);
        const slice = { first: 0, count: columns.count, circles: { buffer: shapes.vertices } };
        filling.push(...uploaded.place(placing, buffers, placement, [slice], offset));
        offset += columns.count;
      }
      return new GpuSolids(owners, solids, { ...shapes, ...tree }, [...filling, ...dispatches], await tracing);
    } catch (error) {
      for (const owner of owners) owner.dispose();
      throw error;
    }
  }

  dispose(): void {
    for (const owner of this.owners) owner.dispose();
  }
}

export class Tracer {
  private readonly jobs: Buffers;
  private readonly owned: Buffers;
  private readonly table: GPUBuffer;

  constructor(
    gpu: Gpu,
    private readonly target: RenderTarget,
    sampling: Sampling,
  ) {
    this.jobs = new Buffers(gpu, 'rays');
    this.owned = new Buffers(gpu, 'rays');
    this.table = this.owned.upload('table', sampleTable(sampling));
  }

  /** Returns the dispatches that trace some phases. They are valid until the next `prepare`. */
  prepare({ bindings, tracing }: GpuSolids, rays: Rays, first_phase = 0, phases = PHASES): Dispatch[] {
    const { jobs, target, table } = this;
    jobs.dispose();
    return target.bands.map(({ top, rows, pixels }) => {
      const job = jobs.uniform(
        'job',
        TraceJob.pack({ ...rays, band_top: top, rows, first_phase, phases, period: PHASES }),
      );
      const squares = ceilDiv(target.width, STRIP_ROWS) * ceilDiv(rows, STRIP_ROWS * PHASES) * phases;
      return tracing.dispatch('trace', (squares * STRIP_ROWS ** 2 * rays.samples) / TRACE_THREADS, {
        ...bindings,
        job,
        table,
        pixels,
      });
    });
  }

  dispose(): void {
    this.jobs.dispose();
    this.owned.dispose();
  }
}

export function openOnGpu(layer: Trace, context: GpuContext): GpuPass<SolidState> {
  const { queue, target, frameAfter } = context;
  const { gpu } = queue;
  const solidsAt = layer.open(backendOn(gpu), frameAfter);
  // The driver compiles while the first frame's solids are made.
  void awaitedLater(compileSolids(gpu));
  const tracer = new Tracer(gpu, target, layer.sampling);
  let current: { key: string; built: GpuSolids } | undefined;
  /** The phases that one dispatch can take on this adapter, once that has been timed. */
  let phasesAtOnce: number | undefined;
  let tooMany: Solids | undefined;
  let onHost: HostTrace | undefined;

  async function runNow(dispatches: readonly Dispatch[]): Promise<StageTimes> {
    const batch = queue.batch({ timed: true });
    batch.run(dispatches);
    const times = await batch.submit();
    await gpu.idle();
    return times;
  }

  return {
    async draw(frame, view, batch, signal) {
      const began = performance.now();
      const log: StageTimes[] = [];
      const key = layer.keyOf(frame, view);
      if (current?.key !== key) {
        current?.built.dispose();
        current = undefined;
        const kept = gpu.resident.take(layer.space, key) as GpuSolids | undefined;
        const solids = kept?.solids ?? (await solidsAt(frame, view));
        tooMany = fitsBindings(gpu, solids) ? undefined : solids;
        if (tooMany) {
          onHost ??= (await import('./host-trace.js')).openHostTrace(layer, context);
          return onHost.draw(key, tooMany, frame, view);
        }
        current = { key, built: kept ?? (await GpuSolids.create(queue, solids, layer.space)) };
        log.push({ upload: performance.now() - began });
        if (!kept && phasesAtOnce === PHASES) batch.run(current.built.building);
        else if (!kept) log.push(await runNow(current.built.building));
      }
      const { built } = current;
      const rays = raysOf(layer, view, frame, context, built.solids.sphereCount);
      // The last dispatch goes with the rest of the frame, and any before it are waited for and timed.
      let phase = 0;
      let count = phasesAtOnce ?? 1;
      while (true) {
        const dispatches = tracer.prepare(built, rays, phase, count);
        const start = performance.now();
        if (phase + count === PHASES) {
          batch.run(dispatches);
          break;
        }
        log.push(await runNow(dispatches));
        signal?.throwIfAborted();
        phasesAtOnce = clamp(Math.floor((count * DISPATCH_MS) / (performance.now() - start)), 1, PHASES);
        phase += count;
        count = Math.min(phasesAtOnce, 8 * count, PHASES - phase);
      }
      return log.reduce(addTimes, {});
    },
    downloadState: () => (tooMany ? { solids: tooMany } : current && { solids: current.built.solids }),
    async dispose() {
      if (current) gpu.resident.keep(layer.space, current.built, current.key);
      await disposeAll(tracer, onHost);
    },
  };
}
