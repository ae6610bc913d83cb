import { randomUUID } from 'node:crypto';
import { spans } from '../../core/math.js';
import { onWorker, POOL, task } from '../../core/parallel.js';
import { RayGrid } from './reference-rays.js';
import { followPhotons } from './reference.js';
import type { BatchRequest, BatchResult, Transport } from './tally.js';
import type { World } from './world.js';

const PHOTONS_PER_TASK = 2 ** 14;

/** The grid of the world that this worker served last. */
let known: { key: string; grid: RayGrid } | undefined;

export const followBatch = task(
  import.meta.url,
  'followBatch',
  (key: string, world: World, request: BatchRequest, skipped: number) => {
    if (known?.key !== key) known = { key, grid: new RayGrid(world) };
    return followPhotons(world, known.grid, request, skipped);
  },
);

/** The reference, with a batch spread over the cores. */
export class CpuTransport implements Transport {
  private readonly key = randomUUID();
  private readonly disposal = new AbortController();

  constructor(private readonly world: World) {}

  batchSize(): number {
    return 2 * PHOTONS_PER_TASK * POOL.size;
  }

  run(request: BatchRequest): Promise<BatchResult[]> {
    const part = ({ first, count }: { first: number; count: number }) =>
      onWorker(
        followBatch,
        [this.key, this.world, { ...request, first: request.first + first, count }, first],
        this.disposal.signal,
      );
    return Promise.all(spans(request.count, PHOTONS_PER_TASK).map(part));
  }

  dispose(): void {
    this.disposal.abort();
  }
}
