/** Random walks counted into a picture, with their segments on the GPU before and the counts after. */
import { Random } from '../core/random.js';
import { GpuGrid } from '../render/aggregates/gpu-grid.js';
import { listPasses } from '../render/pass-views.js';
import { rendererOn } from '../render/renderer.js';
import { settleLayout } from '../render/settle.js';
import { createScene } from '../resolve/library.js';
import type { AggregateLayer } from '../scene/aggregates/layer.js';
import { dataOf, timeDispatches, WrongResult, type Benchmark, type Measurement } from './benchmark.js';

const STEPS = 1000;

function walks(count: number) {
  const random = new Random(1);
  const y = new Float32Array(count * STEPS);
  for (let row = 0; row < y.length; row++) y[row] = row % STEPS === 0 ? 0 : y[row - 1] + 2 * random.unit() - 1;
  return { x: y.map((_, row) => row % STEPS), y, series: y.map((_, row) => Math.floor(row / STEPS)) };
}

export const COUNTED_LINES: Benchmark = {
  name: 'lines10M',
  async measure({ gpu }) {
    const [count, width] = gpu.info.software ? [100, 256] : [10_000, 2048];
    const scene = await createScene({ input: walks(count), style: 'lines', aggregate: 'count', aspect: 'stretch' });
    const view = listPasses(scene)[0].viewAt(await settleLayout(gpu, scene, { width, height: width }), 0);
    const grid = GpuGrid.take(gpu, dataOf(scene) as AggregateLayer);
    try {
      await grid.fill(0, view);
      let times: Measurement = { samples: [] };
      await grid.addLines(0, view, async (dispatches) => {
        times = await timeDispatches(
          gpu,
          dispatches,
          grid.bands.map(({ cells }) => cells),
        );
      });
      const found = await grid.read();
      const { values } = await rendererOn(undefined).grid(scene, { width });
      if (values.some((expected, pixel) => expected !== (found[pixel] || 0)))
        throw new WrongResult("the counts are not the CPU's");
      return times;
    } finally {
      grid.dispose();
    }
  },
};
