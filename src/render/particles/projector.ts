import { ceilDiv, sum } from '../../core/math.js';
import { Buffers } from '../../gpu/buffers.js';
import type { Gpu } from '../../gpu/device.js';
import { Usage } from '../../gpu/flags.js';
import { Kernel, THREADS, type Dispatch } from '../../gpu/kernel.js';
import { Sort } from '../../gpu/primitives/sort.js';
import type { Projection } from '../../scene/camera.js';
import { CIRCLE_BYTES } from '../../scene/circles/layout.js';
import { CameraRows, circleLayout, ProjectionJob } from '../circles/layout.js';
import type { Slice } from '../circles/slices.js';

/** Turns spheres in space into circles in the unit square, farthest first. */
export class Projector {
  private readonly buffers: Buffers;
  private camera: GPUBuffer | undefined;

  private constructor(
    gpu: Gpu,
    private readonly key: Kernel,
    private readonly gather: Kernel,
    private readonly sort: Sort,
  ) {
    this.buffers = new Buffers(gpu, 'projection');
  }

  static async create(gpu: Gpu): Promise<Projector> {
    const compile = (IS_KEYING: number) =>
      Kernel.compile(gpu, {
        source: 'render/particles/project.wgsl',
        includes: { layout: circleLayout({ IS_KEYING }) },
      });
    return new Projector(gpu, ...(await Promise.all([compile(1), compile(0), Sort.create(gpu)])));
  }

  /** Returns the dispatches and the slices that they fill. Both are valid until the next `prepare`. */
  prepare(spheres: readonly Slice[]): { slices: Slice[]; dispatches: Dispatch[] } {
    const { buffers } = this;
    buffers.dispose();
    const total = sum(spheres.map(({ count }) => count));
    const pairs = { keys: buffers.create('nearness', 4 * total), values: buffers.create('order', 4 * total) };
    const camera = buffers.create('camera', 4 * CameraRows.words, Usage.UNIFORM | Usage.COPY_DST);
    this.camera = camera;
    const slices = spheres.map((slice) => ({
      ...slice,
      circles: { buffer: buffers.create('circles', CIRCLE_BYTES * slice.count) },
    }));
    const dispatch = (kernel: Kernel, { first, count, circles: projected }: Slice, source: Slice) => {
      const job = buffers.uniform(
        'job',
        ProjectionJob.pack({ first, count, source_first: source.first, source_count: source.count, zero: 0 }),
      );
      return kernel.dispatch('project', ceilDiv(count, THREADS), {
        ...pairs,
        job,
        camera,
        projected,
        circles: source.circles,
      });
    };
    const dispatches = [
      ...slices.map((slice, i) => dispatch(this.key, slice, spheres[i])),
      ...this.sort.prepare('sort', buffers, pairs, total),
      ...slices.flatMap((slice) => spheres.map((source) => dispatch(this.gather, slice, source))),
    ];
    return { slices, dispatches };
  }

  /** Sets the camera for the batches that are submitted afterwards. */
  aim(projection: Projection): void {
    if (this.camera) this.buffers.write(this.camera, CameraRows.pack(projection));
  }

  dispose(): void {
    this.buffers.dispose();
  }
}
