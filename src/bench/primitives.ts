/** Benchmarks of the shared primitives, with their data on the GPU before and after. */
import { stableOrder } from '../core/order.js';
import { Random } from '../core/random.js';
import { statisticsOf } from '../core/statistics.js';
import { Buffers } from '../gpu/buffers.js';
import { CommandQueue } from '../gpu/commands.js';
import { Reduction } from '../gpu/primitives/reduce.js';
import { Sort } from '../gpu/primitives/sort.js';
import { timeDispatches, WrongResult, type Benchmark } from './benchmark.js';
import { timePython } from './peers.js';

export const SORT: Benchmark = {
  name: 'sort',
  async measure(context) {
    const { gpu } = context;
    const count = gpu.info.software ? 1e5 : 1e7;
    const random = new Random(1);
    const [keys, values] = [0, 1].map(() => new Uint32Array(count).map(() => random.draw() ^ (random.draw() << 1)));
    const buffers = new Buffers(gpu, 'sort');
    const queue = new CommandQueue(gpu);
    try {
      const pairs = { keys: buffers.upload('keys', keys), values: buffers.upload('values', values) };
      const sort = await Sort.create(gpu);
      const byKeys = sort.prepare('sort', buffers, pairs, count);
      const batch = queue.batch();
      batch.run(byKeys);
      const sorted = new Uint32Array(batch.download(pairs.values, new Uint8Array(4 * count)).buffer);
      await batch.submit();
      const wrong = stableOrder(keys).findIndex((source, place) => sorted[place] !== values[source]);
      if (wrong >= 0) throw new WrongResult(`pair ${wrong} is out of place`);

      // Sorting by keys and by values in turn gives each sort a shuffled input.
      const byValues = sort.prepare('sort', buffers, { keys: pairs.values, values: pairs.keys }, count);
      const { samples } = await timeDispatches(gpu, [...byValues, ...byKeys]);
      return { samples: samples.map((ms) => ms / 2), leastBytes: 16 * count, peers: await timePython('sort', context) };
    } finally {
      buffers.dispose();
      queue.dispose();
    }
  },
};

export const REDUCE: Benchmark = {
  name: 'reduce',
  async measure(context) {
    const { gpu } = context;
    const random = new Random(1);
    // The values repeat, so that the reference can be found from one period.
    const period = new Float32Array(2 ** 20).map(() => 1e6 + Math.sqrt(12) * (random.unit() - 0.5));
    const count = gpu.info.software ? 2 ** 22 : 2 ** 28;
    const buffers = new Buffers(gpu, 'reduce');
    const queue = new CommandQueue(gpu);
    try {
      const plan = (await Reduction.create(gpu)).prepare(buffers, [{ first: 0, count }], (window) => {
        const buffer = buffers.create('values', 4 * window.count);
        for (let at = 0; at < window.count; at += period.length) buffers.write(buffer, period, 4 * at);
        return { buffer };
      });
      const batch = queue.batch();
      batch.run(plan.dispatches);
      const collect = plan.download(batch);
      await batch.submit();
      const [actual] = collect();
      const expected = statisticsOf(period);
      if (!(Math.abs(actual.mean - expected.mean) < 1e-4 && Math.abs(actual.variance / expected.variance - 1) < 1e-4)) {
        throw new WrongResult(
          `the mean and variance are ${actual.mean} and ${actual.variance}, not ${expected.mean} and ${expected.variance}`,
        );
      }
      return {
        ...(await timeDispatches(gpu, plan.dispatches)),
        leastBytes: 4 * count,
        peers: await timePython('reduce', context),
      };
    } finally {
      buffers.dispose();
      queue.dispose();
    }
  },
};
