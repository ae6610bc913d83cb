import { LIGHTS } from '../core/lighting.js';
import { Buffers } from '../gpu/buffers.js';
import type { Canvas } from '../gpu/canvas.js';
import type { Gpu } from '../gpu/device.js';
import { Kernel, type Dispatch } from '../gpu/kernel.js';
import { circleLayout, CROWD_SLOTS, ENTRIES_PER_CIRCLE, Job, TILE } from './layout.js';
import { isTransparent, type Look } from './look.js';
import { planGrid, planPicture, planSlice, tilesOf, type Grid } from './plan.js';
import type { Slice } from './slices.js';
import { snowProfile } from './snow-profile.js';

/** Four floats for each pixel of a tile. */
const TILE_STATE_BYTES = 16 * TILE * TILE;

type Kernels = Record<'bin' | 'shade' | 'join', Kernel>;

/** Draws circles that are on the GPU into a canvas, with no wait on the host. */
export class CircleRenderer {
  private readonly buffers: Buffers;

  private constructor(
    gpu: Gpu,
    private readonly canvas: Canvas,
    private readonly look: Look,
    private readonly grid: Grid,
    private readonly kernels: Kernels,
  ) {
    this.buffers = new Buffers(gpu, 'circles');
  }

  static async create(gpu: Gpu, canvas: Canvas, look: Look): Promise<CircleRenderer> {
    const grid = planGrid({ width: canvas.width, height: canvas.bands[0].rows }, gpu.limits.workgroupBytes);
    const IS_ANTIALIASED = Number(look.antialias ?? false);
    const layout = circleLayout({ IS_ANTIALIASED, IS_TRANSPARENT: Number(isTransparent(look)) });
    const gridLayout = circleLayout({ IS_ANTIALIASED, MAX_CELLS: grid.maxCells, MAX_LINES: grid.maxLines });
    const shading = `circles/shading/${look.shading}.wgsl`;
    const [bin, shade, join] = await Promise.all([
      Kernel.compile(gpu, { source: 'circles/bin.wgsl', includes: { layout: gridLayout } }),
      Kernel.compile(gpu, { source: 'circles/shade.wgsl', includes: { layout, shading, lights: LIGHTS } }),
      Kernel.compile(gpu, { source: 'circles/join.wgsl', includes: { layout } }),
    ]);
    return new CircleRenderer(gpu, canvas, look, grid, { bin, shade, join });
  }

  /** The dispatches that draw whatever these slices hold when they run. They are valid until the next `prepare`. */
  prepare(slices: readonly Slice[]): Dispatch[] {
    const { canvas, grid, kernels, buffers } = this;
    buffers.dispose();
    const scratch = this.allocateScratch(slices);
    const picture = planPicture(canvas, this.look);

    return canvas.bands.flatMap((band) => {
      const tiles = tilesOf({ width: canvas.width, height: band.rows });
      const tileCount = tiles[0] * tiles[1];
      return slices.toReversed().flatMap(({ count, circles }, order) => {
        const slice = planSlice(count, tileCount);
        const job = Job.pack({
          ...picture,
          ...grid,
          ...slice,
          tiles,
          band_top: band.top,
          is_first_slice: Number(order === 0),
          is_last_slice: Number(order === slices.length - 1),
          zero: 0,
        });
        const bindings = { ...scratch, circles, job: buffers.uniform('job', job), pixels: band.pixels };
        return [
          ...(slice.chunks > 0 ? [kernels.bin.dispatch('bin', slice.chunks, bindings)] : []),
          kernels.shade.dispatch('shade', slice.crowd_slots * slice.layers + tileCount, bindings),
          ...(slice.crowd_slots > 0 ? [kernels.join.dispatch('join', slice.crowd_slots, bindings)] : []),
        ];
      });
    });
  }

  dispose(): void {
    this.buffers.dispose();
  }

  /** Bands and slices take turns with one set of buffers, sized for the largest of each. */
  private allocateScratch(slices: readonly Slice[]): Record<string, GPUBuffer> {
    const { buffers, canvas, grid } = this;
    const [columns, rows] = tilesOf({ width: canvas.width, height: canvas.bands[0].rows });
    const tiles = columns * rows;
    const plans = slices.map(({ count }) => planSlice(count, tiles));
    const most = (need: (plan: (typeof plans)[number]) => number) => Math.max(...plans.map(need));
    return {
      entries: buffers.create('entries', 4 * ENTRIES_PER_CIRCLE * most((plan) => plan.chunks * plan.chunk_size)),
      directory: buffers.create('directory', 4 * grid.cells[0] * grid.cells[1] * most((plan) => plan.chunks)),
      votes: buffers.create('votes', 4 * (1 + tiles)),
      crowded_tiles: buffers.create('crowded tiles', 4 * CROWD_SLOTS),
      layers: buffers.create('layers', TILE_STATE_BYTES * most((plan) => plan.crowd_slots * plan.layers)),
      carry: buffers.create('carry', slices.length > 1 ? TILE_STATE_BYTES * tiles : 0),
      ...(this.look.shading === 'snow' && { snow_profile: buffers.uniform('snow profile', snowProfile()) }),
    };
  }
}
