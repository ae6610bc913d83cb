import { GpuTree } from '../../compute/kdtree/gpu-tree.js';
import { treeIncludes } from '../../compute/kdtree/layout.js';
import { uploadWorld } from '../../compute/photons/gpu-world.js';
import { MapJob, photonLayout } from '../../compute/photons/layout.js';
import { awaitedLater } from '../../core/errors.js';
import { ceilDiv, spans } from '../../core/math.js';
import { Buffers } from '../../gpu/buffers.js';
import type { Gpu } from '../../gpu/device.js';
import { Kernel, THREADS, type Dispatch } from '../../gpu/kernel.js';
import type { RenderTarget } from '../../gpu/target.js';
import type { GpuContext, GpuPass } from '../../scene/pass.js';
import {
  exposureOf,
  MAP,
  MAP_LOOK,
  MAP_SPACE,
  mapRays,
  SHEEN_COLOR,
  spectralColor,
  type PhotonMapLayer,
} from '../../scene/photons/map.js';

/** This limit bounds the time of one dispatch. */
const PIXELS_AT_ONCE = 2 ** 18;

/** A photon map on the GPU, with its tree and its scene. */
class GpuMap {
  private readonly jobs: Buffers;

  private constructor(
    private readonly buffers: Buffers,
    private readonly tree: GpuTree,
    private readonly kernel: Kernel,
    private readonly bindings: Record<string, GPUBuffer>,
    private readonly constants: { exposure: number; near_tie: number },
  ) {
    this.jobs = new Buffers(buffers.gpu, 'photon map');
  }

  static async create(gpu: Gpu, map: PhotonMapLayer): Promise<GpuMap> {
    const { name, code } = photonLayout(MAP);
    const looks = Object.entries({ ...MAP_LOOK, SHEEN_COLOR: `vec3f(${SHEEN_COLOR.join()})` }).map(
      ([key, value]) => `const ${key} = ${value};`,
    );
    const includes = { layout: { name, code: [code, ...looks].join('\n') }, ...treeIncludes(false) };
    const kernel = await Kernel.compile(gpu, { source: 'render/photons/map.wgsl', includes });
    const tree = await GpuTree.build(gpu, map.points, MAP_SPACE);
    const buffers = new Buffers(gpu, 'photon map');
    const spectrum = Float32Array.from(
      Array.from({ length: MAP.SPECTRUM_SIZE }, (_, nm) => [...spectralColor(nm + 0.5), 0]).flat(),
    );
    try {
      const { near_tie, ...world } = await uploadWorld(buffers, map.world);
      const bindings = {
        ...world.bindings,
        ...tree.buffers,
        wavelengths: buffers.upload('wavelengths', map.wavelengths),
        spectrum: buffers.uniform('spectrum', spectrum),
      };
      return new GpuMap(buffers, tree, kernel, bindings, { near_tie, exposure: await exposureOf(map, tree) });
    } catch (error) {
      for (const owner of [buffers, tree]) owner.dispose();
      throw error;
    }
  }

  /** Returns the dispatches that draw the map. They are valid until the next `prepare`. */
  prepare(target: RenderTarget, rays: ReturnType<typeof mapRays>): Dispatch[] {
    const { width } = target;
    const view = { ...rays, width, ...this.constants, zero: 0 };
    this.jobs.dispose();
    return target.bands.flatMap(({ top, rows, pixels }) =>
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

export function openOnGpu(layer: PhotonMapLayer, { queue: { gpu }, target }: GpuContext): GpuPass {
  const kept = gpu.resident.take(layer) as GpuMap | undefined;
  const map = awaitedLater(Promise.resolve(kept ?? GpuMap.create(gpu, layer)));
  return {
    async draw(frame, view, batch) {
      batch.run((await map).prepare(target, mapRays(layer, view, frame)));
      return {};
    },
    dispose: () =>
      map.then(
        (made) => gpu.resident.keep(layer, made),
        () => undefined,
      ),
  };
}
