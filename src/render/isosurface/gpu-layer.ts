/** An isosurface on the GPU, drawn from the buffers that it was made in. */
import { crc32 } from 'node:zlib';
import { downloadMesh, Extractor } from '../../compute/isosurface/extractor.js';
import type { Grid } from '../../compute/isosurface/grid.js';
import type { MeshPart } from '../../compute/isosurface/slab.js';
import { awaitedLater } from '../../core/errors.js';
import { spans } from '../../core/math.js';
import type { Mesh } from '../../data/mesh.js';
import { CommandQueue, type StageTimes } from '../../gpu/commands.js';
import type { Gpu } from '../../gpu/device.js';
import { surfaceAt, type IsosurfaceLayer } from '../../scene/isosurface/layer.js';
import { disposeAll, type GpuContext, type GpuLayer } from '../layer.js';
import { meshColors, meshView } from './projection.js';
import { Rasterizer } from './rasterizer.js';
import type { MeshState } from './reference-layer.js';

/** A volume on the GPU, and the surface that was last made from it. */
class GpuSurface {
  parts: MeshPart[] = [];
  private surface = '';
  private readonly queue: CommandQueue;
  private readonly extractor: Promise<Extractor>;

  constructor(gpu: Gpu, grid: Grid) {
    this.queue = new CommandQueue(gpu);
    this.extractor = awaitedLater(Extractor.create(this.queue, grid));
  }

  async update(surface: [number, number]): Promise<StageTimes> {
    if (this.surface === surface.join()) return {};
    this.surface = '';
    const batch = this.queue.batch({ timed: true });
    const { parts, times } = await (await this.extractor).extract(...surface, batch, { timed: true });
    Object.assign(times, await batch.submit());
    [this.parts, this.surface] = [parts, surface.join()];
    return times;
  }

  dispose(): void {
    void disposeAll(this.extractor, this.queue);
  }
}

/** A caller may change the samples between draws. */
function checksumOf({ values }: Grid): number {
  if (!('samples' in values)) return 0;
  const { samples } = values;
  return spans(samples.length, 2 ** 24).reduce(
    (crc, { first, count }) => crc32(samples.subarray(first, first + count), crc),
    0,
  );
}

export function openOnGpu(
  layer: IsosurfaceLayer,
  { queue: { gpu }, target, background }: GpuContext,
): GpuLayer<MeshState> {
  const { values, ...placing } = layer.grid;
  const key = [...(Object.values(values) as unknown[]), JSON.stringify(placing), gpu.limits, checksumOf(layer.grid)];
  const mesh = (gpu.resident.take(key) as GpuSurface | undefined) ?? new GpuSurface(gpu, layer.grid);
  const rasterizer = awaitedLater(Rasterizer.create(gpu, target));
  const cellDiagonal = Math.hypot(...layer.grid.axes.flat());
  let downloaded: { parts: MeshPart[]; state: MeshState } | undefined;
  return {
    async draw(frame, view, batch) {
      const times = await mesh.update(surfaceAt(layer, frame));
      batch.run(
        (await rasterizer).prepare(
          mesh.parts,
          cellDiagonal,
          await meshView(layer, view, frame),
          meshColors(layer, background),
        ),
      );
      return times;
    },
    downloadState(batch) {
      if (downloaded?.parts !== mesh.parts) {
        const collect = downloadMesh(batch, mesh.parts);
        let whole: Promise<Mesh> | undefined;
        downloaded = { parts: mesh.parts, state: () => (whole ??= collect()) };
      }
      return downloaded.state;
    },
    dispose() {
      gpu.resident.keep(key, mesh);
      return disposeAll(rasterizer);
    },
  };
}
