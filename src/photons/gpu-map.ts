import { ceilDiv, spans } from '../core/math.js';
import { Buffers } from '../gpu/buffers.js';
import type { Canvas } from '../gpu/canvas.js';
import type { Gpu } from '../gpu/device.js';
import { Kernel, THREADS, type Dispatch } from '../gpu/kernel.js';
import { GpuTree } from '../kdtree/gpu-tree.js';
import { treeLayout } from '../kdtree/layout.js';
import { uploadWorld } from './gpu-world.js';
import { MapJob, photonLayout } from './layout.js';
import { exposureOf, MAP, MAP_LOOK, mapView, SHEEN_COLOR, spectralColor, type PhotonMap } from './map.js';

/** Bounds the time of one dispatch. */
const PIXELS_AT_ONCE = 2 ** 18;

export class MapPainter {
  private readonly jobs: Buffers;

  private constructor(
    private readonly buffers: Buffers,
    private readonly map: PhotonMap,
    private readonly tree: GpuTree,
    private readonly kernel: Kernel,
    private readonly bindings: Record<string, GPUBuffer>,
    private readonly exposure: number,
  ) {
    this.jobs = new Buffers(buffers.gpu, 'photon map');
  }

  static async create(gpu: Gpu, map: PhotonMap): Promise<MapPainter> {
    const { name, code } = photonLayout(MAP);
    const looks = Object.entries({ ...MAP_LOOK, SHEEN_COLOR: `vec3f(${SHEEN_COLOR.join()})` }).map(
      ([key, value]) => `const ${key} = ${value};`,
    );
    const includes = { layout: { name, code: [code, ...looks].join('\n') }, tree_layout: treeLayout() };
    const kernel = await Kernel.compile(gpu, { source: 'photons/map.wgsl', includes });
    const tree = await GpuTree.build(gpu, map.points, 3);
    const buffers = new Buffers(gpu, 'photon map');
    const spectrum = Float32Array.from(
      Array.from({ length: MAP.SPECTRUM_SIZE }, (_, nm) => [...spectralColor(nm + 0.5), 0]).flat(),
    );
    try {
      const bindings = {
        ...uploadWorld(buffers, map.world).bindings,
        ...tree.buffers,
        wavelengths: buffers.upload('wavelengths', map.wavelengths),
        spectrum: buffers.uniform('spectrum', spectrum),
      };
      return new MapPainter(buffers, map, tree, kernel, bindings, await exposureOf(map, tree));
    } catch (error) {
      for (const owner of [buffers, tree]) owner.dispose();
      throw error;
    }
  }

  /** Valid until the next `prepare`. */
  prepare(canvas: Canvas, turns: number): Dispatch[] {
    const { width } = canvas;
    const view = { ...mapView(this.map, canvas, turns), width, exposure: this.exposure, zero: 0 };
    this.jobs.dispose();
    return canvas.bands.flatMap(({ top, rows, pixels }) =>
      spans(rows, ceilDiv(PIXELS_AT_ONCE, width)).map(({ first, count }) => {
        const job = this.jobs.uniform(
          'job',
          MapJob.pack({ ...view, band_top: top, first_row: top + first, rows: count }),
        );
        return this.kernel.dispatch('gather', ceilDiv(width * count, THREADS), { ...this.bindings, job, pixels });
      }),
    );
  }

  dispose(): void {
    for (const owner of [this.jobs, this.buffers, this.tree]) owner.dispose();
  }
}
