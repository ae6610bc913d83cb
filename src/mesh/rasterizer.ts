import { LIGHTS } from '../core/lighting.js';
import { ceilDiv } from '../core/math.js';
import { Buffers } from '../gpu/buffers.js';
import type { Canvas } from '../gpu/canvas.js';
import type { Gpu } from '../gpu/device.js';
import { Kernel, THREADS, type Dispatch } from '../gpu/kernel.js';
import { meshLayout, RasterJob } from './layout.js';
import type { MeshPart } from './slab.js';
import type { MeshColors, MeshView } from './view.js';

/** A thread takes at most about this many pixels each way of a triangle's box. */
const PIXELS_PER_LANE = 12;
/** With very uneven spacing, a few long triangles would otherwise multiply the threads of all. */
const MOST_THREADS = 2 ** 27;

/** Draws a mesh from the buffers that it was made in, with compute kernels. */
export class Rasterizer {
  private readonly buffers: Buffers;
  private readonly jobs: Buffers;
  private readonly samples: GPUBuffer;

  private constructor(
    gpu: Gpu,
    private readonly canvas: Canvas,
    private readonly raster: Kernel,
    private readonly resolve: Kernel,
  ) {
    this.buffers = new Buffers(gpu, 'raster');
    this.jobs = new Buffers(gpu, 'raster');
    this.samples = this.buffers.create('samples', 16 * canvas.width * canvas.bands[0].rows);
  }

  static async create(gpu: Gpu, canvas: Canvas): Promise<Rasterizer> {
    const compile = (name: string) =>
      Kernel.compile(gpu, { source: `mesh/${name}.wgsl`, includes: { layout: meshLayout(), lights: LIGHTS } });
    return new Rasterizer(gpu, canvas, ...(await Promise.all([compile('raster'), compile('resolve')])));
  }

  /** No triangle is longer than `longest`. The dispatches are valid until the next `prepare`. */
  prepare(parts: readonly MeshPart[], longest: number, view: MeshView, colors: MeshColors): Dispatch[] {
    const { canvas, jobs, samples } = this;
    jobs.dispose();
    const wanted = Math.ceil(Math.min(longest * view.scale, Math.max(canvas.width, canvas.height)) / PIXELS_PER_LANE);
    const most = parts.reduce((count, { triangles }) => Math.max(count, triangles), 1);
    const lanes = Math.min(wanted, Math.ceil(Math.sqrt(MOST_THREADS / most)));
    return canvas.bands.flatMap(({ top, rows, pixels }) => {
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
            band: [canvas.width, rows],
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
        this.resolve.dispatch('resolve', ceilDiv(canvas.width * rows, THREADS), { samples, pixels, job: job(0) }),
      ];
    });
  }

  dispose(): void {
    this.buffers.dispose();
    this.jobs.dispose();
  }
}
