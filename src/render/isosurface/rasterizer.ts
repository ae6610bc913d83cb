import type { MeshPart } from '../../compute/isosurface/slab.js';
import { ceilDiv } from '../../core/math.js';
import { Buffers } from '../../gpu/buffers.js';
import type { Gpu } from '../../gpu/device.js';
import { Kernel, THREADS, type Dispatch } from '../../gpu/kernel.js';
import { LIGHTS } from '../lighting.js';
import type { RenderTarget } from '../target.js';
import { RASTER_LAYOUT, RasterJob } from './layout.js';
import type { MeshColors, MeshView } from './projection.js';

/** A thread takes at most about this many pixels each way of a triangle's box. */
const PIXELS_PER_LANE = 12;
/** With very uneven spacing, a few long triangles would otherwise multiply the threads of all. */
const MOST_THREADS = 2 ** 27;

/** Draws a mesh from the buffers that it was made in, with compute kernels. */
export class Rasterizer {
  private readonly jobs: Buffers;

  private constructor(
    gpu: Gpu,
    private readonly target: RenderTarget,
    private readonly raster: Kernel,
    private readonly resolve: Kernel,
  ) {
    this.jobs = new Buffers(gpu, 'raster');
  }

  static async create(gpu: Gpu, target: RenderTarget): Promise<Rasterizer> {
    const compile = (name: string) =>
      Kernel.compile(gpu, {
        source: `render/isosurface/${name}.wgsl`,
        includes: { layout: RASTER_LAYOUT, lights: LIGHTS },
      });
    return new Rasterizer(gpu, target, ...(await Promise.all([compile('raster'), compile('resolve')])));
  }

  /** No triangle is longer than `longest`. The dispatches are valid until the next `prepare`. */
  prepare(parts: readonly MeshPart[], longest: number, view: MeshView, colors: MeshColors): Dispatch[] {
    const { target, jobs } = this;
    const samples = target.depth;
    jobs.dispose();
    const wanted = Math.ceil(Math.min(longest * view.scale, Math.max(target.width, target.height)) / PIXELS_PER_LANE);
    const most = parts.reduce((count, { triangles }) => Math.max(count, triangles), 1);
    const lanes = Math.min(wanted, Math.ceil(Math.sqrt(MOST_THREADS / most)));
    return target.bands.flatMap(({ top, rows, pixels }) => {
      const job = (triangles: number) =>
        jobs.uniform(
          'job',
          RasterJob.pack({
            ...view,
            right: [...view.right, 0],
            up: [...view.up, 0],
            toward: [...view.toward, 0],
            front_color: [...colors.front, 1],
            back_color: [...colors.back, 1],
            background: colors.background,
            band: [target.width, rows],
            band_top: top,
            triangles,
            lanes,
            zero: 0,
          }),
        );
      const draw = ({ triangles, positions, normals, indices }: MeshPart) =>
        this.raster.dispatch('raster', ceilDiv(triangles, THREADS) * lanes ** 2, {
          positions,
          normals,
          indices,
          samples,
          job: job(triangles),
        });
      return [
        ...parts.filter(({ triangles }) => triangles > 0).map(draw),
        this.resolve.dispatch('resolve', ceilDiv(target.width * rows, THREADS), { samples, pixels, job: job(0) }),
      ];
    });
  }

  dispose(): void {
    this.jobs.dispose();
  }
}
