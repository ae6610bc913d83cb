import { spans } from '../../core/math.js';
import { WorkerPool } from '../../core/worker-pool.js';
import type { BatchRequest, BatchResult, Transport } from './tally.js';
import type { World } from './world.js';

const PHOTONS_PER_TASK = 2 ** 14;

/** The reference, with a batch spread over the cores. */
export class CpuTransport implements Transport {
  private readonly workers = new WorkerPool<[World, BatchRequest], BatchResult>('compute/photons/reference-worker.js');

  constructor(private readonly world: World) {}

  batchSize(): number {
    return 2 * PHOTONS_PER_TASK * this.workers.size;
  }

  run(request: BatchRequest): Promise<BatchResult[]> {
    const part = ({ first, count }: { first: number; count: number }) =>
      this.workers.run([this.world, { ...request, first: request.first + first, count }]);
    return Promise.all(spans(request.count, PHOTONS_PER_TASK).map(part));
  }

  dispose(): void {
    this.workers.dispose();
  }
}
