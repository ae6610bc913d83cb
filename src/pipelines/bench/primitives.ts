/** Lines for the shared primitives, with their data on the GPU before and after. */
import { stableOrder } from '../../core/order.js';
import { Random } from '../../core/random.js';
import { Buffers } from '../../gpu/buffers.js';
import { CommandQueue } from '../../gpu/commands.js';
import { Sort } from '../../primitives/sort.js';
import { timeDispatches, WrongResult, type Line } from './line.js';
import { timePython } from './peers.js';

export const SORT: Line = {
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
