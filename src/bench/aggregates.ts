/** Benchmarks that aggregate rows which are on the GPU, and leave the shaded picture there. */

import { link, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Span } from '../core/math.js';
import { allocate, overRows, task } from '../core/parallel.js';
import { Random } from '../core/random.js';
import { makeFolder } from '../formats/files.js';
import { Buffers } from '../gpu/buffers.js';
import { CommandQueue } from '../gpu/commands.js';
import { RenderTarget } from '../gpu/target.js';
import { GpuGrid } from '../render/aggregates/gpu-grid.js';
import { listPasses } from '../render/pass-views.js';
import { rendererOn } from '../render/renderer.js';
import { settleLayout } from '../render/settle.js';
import { particleScene } from '../resolve/library.js';
import { binningOf } from '../scene/aggregates/binning.js';
import type { AggregateLayer } from '../scene/aggregates/layer.js';
import { disposeAll } from '../scene/pass.js';
import { readReport, timeCommand } from './files.js';
import { embedding, embeddingParquet } from './inputs.js';
import { dataOf, timeDispatches, verify, WrongResult, type Benchmark } from './benchmark.js';

/** Fills rows with points in twelve overlapping blobs, and with radii from 1 to 16. */
export const fillBlobs = task(
  import.meta.url,
  'fillBlobs',
  ({ first, end }: Span, [x, y, size]: Float32Array[], hasSizes: boolean) => {
    const layout = new Random(1);
    const random = new Random(2 + first);
    const centres = Array.from({ length: 24 }, () => 20 * layout.unit());
    const spread = () => (random.unit() + random.unit() + random.unit() - 1.5) * Math.PI;
    for (let i = first; i < end; i++) {
      const blob = random.draw() % 12;
      x[i] = centres[2 * blob] + spread();
      y[i] = centres[2 * blob + 1] + spread();
      if (hasSizes) size[i] = 1 + 15 * random.unit();
    }
  },
);

export function aggregateBenchmark(name: string, rows: number, isSmoothed: boolean): Benchmark {
  return {
    name,
    async measure({ gpu }) {
      const [count, side] = gpu.info.software ? [rows / 1000, 256] : [rows, 2048];
      const [x, y, size] = [count, count, isSmoothed ? count : 0].map((length) => allocate(Float32Array, length, true));
      await overRows(fillBlobs, count, [x, y, size], isSmoothed);
      const scene = await particleScene(
        { x, y, ...(isSmoothed && { size }) },
        {
          view: [-6, -6, 26, 26],
          ...(isSmoothed
            ? { define: `h = size * ${32 / side}`, smoothing: 'h', aggregate: 'sum:size' }
            : { aggregate: 'count' }),
        },
      );
      const layer = dataOf(scene) as AggregateLayer;
      const view = listPasses(scene)[0].viewAt(await settleLayout(gpu, scene, { width: side, height: side }), 0);
      const grid = GpuGrid.take(gpu, layer);
      const scratch = new Buffers(gpu, 'bench');
      const queue = new CommandQueue(gpu);
      const target = new RenderTarget(gpu, view.size);
      try {
        await grid.fill(0, view);
        const dispatches = [
          ...(await grid.accumulator.prepare(scratch, grid.resident[0], binningOf(layer, view, 0), grid.bands)),
          ...(await grid.shade(scratch, target, view, scene.background)),
        ];
        const times = await timeDispatches(
          gpu,
          dispatches,
          grid.bands.map(({ cells }) => cells),
        );
        const batch = queue.batch();
        const image = target.download(batch);
        await batch.submit();
        return { ...times, maxError: (await verify(scene, 0, image)).maxError };
      } finally {
        await disposeAll(grid, scratch, target, queue);
      }
    },
  };
}

const PARTS = 100;

/** The command on a folder of a hundred links to the Parquet file, whose counts must be a hundred times that file's. */
export const BILLION_ROWS: Benchmark = {
  name: 'process-billion',
  async measure(context) {
    const [parts, out, grid] = ['parts', 'out', 'grid.npy'].map((name) => join(context.scratch, name));
    await makeFolder(parts);
    for (let part = 0; part < PARTS; part++)
      await link(await embeddingParquet(context), join(parts, `${part}.parquet`));
    const ms = await timeCommand([
      '--input',
      parts,
      '--concat',
      '--aggregate',
      'count',
      '--size',
      '2048',
      '--grid',
      grid,
      '--out',
      out,
    ]);
    const { x, y } = await embedding(context);
    const { values } = await rendererOn(undefined).grid(await particleScene({ x, y }, { aggregate: 'count' }), {
      width: 2048,
    });
    const found = (await readFile(grid)).subarray(-values.byteLength);
    if (values.some((count, i) => found.readDoubleLE(8 * i) !== PARTS * count))
      throw new WrongResult('the counts are wrong');
    return { samples: [ms], hostPeakBytes: (await readReport(out)).memory.hostPeakBytes };
  },
};
