/** A volume on the GPU, in as many parts of whole planes as its bindings need. */
import { systemError } from '../../core/errors.js';
import { ceilDiv, spans } from '../../core/math.js';
import { Buffers } from '../../gpu/buffers.js';
import type { Gpu } from '../../gpu/device.js';
import { Kernel, type Dispatch } from '../../gpu/kernel.js';
import type { RenderTarget } from '../../gpu/target.js';
import type { GpuContext, GpuPass } from '../../scene/pass.js';
import type { Levels } from '../../scene/volumes/levels.js';
import type { VolumeSource } from '../../scene/volumes/source.js';
import { TILE, VolumeJob, volumeLayout } from './layout.js';
import { marchingOf, type Marching } from './rays.js';

/** A sample's gradient reads one plane before its own, and two after it. */
const APRON = { before: 1, after: 2 };
/** This bounds the time of a dispatch. */
const PIXELS_AT_ONCE = 2 ** 20;

export class GpuLevels {
  private constructor(
    private readonly buffers: Buffers,
    readonly levels: Levels,
    readonly bricks: GPUBuffer,
    readonly parts: readonly { part: readonly [number, number]; first_plane: number; levels: GPUBuffer }[],
  ) {}

  static async upload(gpu: Gpu, levels: Levels): Promise<GpuLevels> {
    const [width, height, depth] = levels.size;
    const room = Math.floor(Math.min(gpu.limits.bindingBytes, 2 ** 31) / (2 * width * height));
    const planes = room >= depth ? depth : room - APRON.before - APRON.after;
    if (planes < 1)
      throw systemError(`this adapter's buffers are too small for planes of ${width}×${height}: use --renderer cpu`);
    const buffers = new Buffers(gpu, 'volume');
    try {
      const parts = [];
      for (const { first, count } of spans(depth, planes)) {
        const from = Math.max(0, first - APRON.before);
        const held = levels.levels.subarray(width * height * from, width * height * (first + count + APRON.after));
        parts.push({
          part: [first, first + count] as const,
          first_plane: from,
          levels: await buffers.load('levels', held),
        });
      }
      return new GpuLevels(buffers, levels, await buffers.load('bricks', levels.bricks), parts);
    } catch (error) {
      buffers.dispose();
      throw error;
    }
  }

  dispose(): void {
    this.buffers.dispose();
  }
}

export function compileMarching(gpu: Gpu, marching: Marching): Promise<Kernel> {
  return Kernel.compile(gpu, { source: 'render/volumes/march.wgsl', includes: { layout: volumeLayout(marching) } });
}

export function prepareMarching(
  scratch: Buffers,
  kernel: Kernel,
  { bricks, parts }: GpuLevels,
  { rays, table, limits }: Marching,
  { width, bands }: RenderTarget,
): Dispatch[] {
  const turns =
    parts.length === 1
      ? [{ ...parts[0], sweep: 2 }]
      : [parts, parts.toReversed()].flatMap((order, sweep) => order.map((part) => ({ ...part, sweep })));
  const colors = scratch.upload('table', table.colors);
  return bands.flatMap(({ top, rows, pixels }) => {
    const bindings = {
      bricks,
      pixels,
      table: colors,
      limits: scratch.upload('limits', limits?.subarray(width * top, width * (top + rows)) ?? new Float32Array(0)),
      gathered: scratch.create('gathered', parts.length > 1 ? 16 * width * rows : 0),
    };
    return turns.flatMap(({ levels, ...turn }, place) =>
      spans(rows, TILE * ceilDiv(PIXELS_AT_ONCE / TILE, width)).map(({ first, count }) => {
        const values = { ...rays, ...turn, band_top: top, first_row: top + first, rows: count };
        const job = scratch.uniform('job', VolumeJob.pack({ ...values, is_last: Number(place === turns.length - 1) }));
        return kernel.dispatch('march', ceilDiv(width, TILE) * ceilDiv(count, TILE), { ...bindings, levels, job });
      }),
    );
  });
}

export function openOnGpu(source: VolumeSource, context: GpuContext): GpuPass {
  const { gpu } = context.queue;
  const scratch = new Buffers(gpu, 'marching');
  let uploaded = gpu.resident.take(source) as GpuLevels | undefined;
  return {
    async draw(frame, view, batch) {
      const began = performance.now();
      const marching = await marchingOf(source, { gpu, frame, view }, context);
      const compiling = compileMarching(gpu, marching);
      if (uploaded?.levels !== marching.levels) {
        uploaded?.dispose();
        uploaded = undefined;
        [uploaded] = await Promise.all([GpuLevels.upload(gpu, marching.levels), compiling]);
      }
      scratch.dispose();
      batch.run(prepareMarching(scratch, await compiling, uploaded, marching, context.target));
      return { upload: performance.now() - began };
    },
    dispose() {
      if (uploaded) gpu.resident.keep(source, uploaded);
      scratch.dispose();
      return Promise.resolve();
    },
  };
}
