import { roundUp } from '../../core/math.js';
import { Buffers } from '../../gpu/buffers.js';
import type { Gpu } from '../../gpu/device.js';
import { Kernel, type Dispatch } from '../../gpu/kernel.js';
import type { RenderTarget } from '../../gpu/target.js';
import { isTransparent } from '../../scene/background.js';
import type { Look } from '../../scene/circles/look.js';
import { LIGHTS } from '../lighting.js';
import { circleLayout, CROWD_SLOTS, DIRECTORY_BLOCK, ENTRIES_PER_CIRCLE, Job, TILE } from './layout.js';
import {
  chooseSearch,
  FIRST_PASSES,
  planGrid,
  planPicture,
  planSlice,
  tilesOf,
  type BinGrid,
  type Search,
  type SlicePlan,
} from './plan.js';
import type { Slice } from './slices.js';
import { snowProfile } from './snow-profile.js';

/** Four floats for each pixel of a tile. */
const TILE_STATE_BYTES = 16 * TILE * TILE;

interface Kernels {
  /** The kernel that bins the circles, or marks them. */
  readonly bin?: Kernel;
  readonly shade: Kernel;
  readonly join?: Kernel;
}

/** Draws circles that are on the GPU into a target, with no wait on the host. */
export class CircleRenderer {
  private readonly buffers: Buffers;
  private readonly grid: BinGrid;
  /** The tiles of the tallest band, which every band's plan goes by. */
  private readonly bandTiles: readonly [number, number];
  private readonly compiled = new Map<Search, Promise<Kernels>>();

  constructor(
    private readonly gpu: Gpu,
    private readonly target: Pick<RenderTarget, 'width' | 'height' | 'bands' | 'isStacked'>,
    private readonly look: Look,
  ) {
    const band = { width: target.width, height: target.bands[0].rows };
    this.bandTiles = tilesOf(band);
    this.grid = planGrid(band, gpu.limits.workgroupBytes);
    this.buffers = new Buffers(gpu, 'circles');
  }

  /**
   * Returns the kernels for a slice of `count` circles. Asking early lets the driver work while the circles are made.
   */
  kernelsFor(count: number): Promise<Kernels> {
    const search = chooseSearch(count, this.bandTiles);
    const kernels = this.compiled.get(search) ?? this.compile(search);
    this.compiled.set(search, kernels);
    return kernels;
  }

  /** The dispatches that draw whatever these slices hold when they run. They are valid until the next `prepare`. */
  async prepare(slices: readonly Slice[]): Promise<Dispatch[]> {
    const { target, grid, buffers } = this;
    const nearestFirst = slices.toReversed();
    const kernels = await Promise.all(nearestFirst.map(({ count }) => this.kernelsFor(count)));
    buffers.dispose();
    const plans = nearestFirst.map(({ count }) => planSlice(count, this.bandTiles));
    const scratch = this.allocateScratch(plans);
    const picture = planPicture(target, this.look);

    return target.bands.flatMap((band) => {
      const tiles = tilesOf({ width: target.width, height: band.rows });
      return nearestFirst.flatMap(({ circles }, order) => {
        const plan = plans[order];
        const { bin, shade, join } = kernels[order];
        const job = Job.pack({
          ...picture,
          ...grid,
          ...plan,
          tiles,
          band_top: band.top,
          is_first_slice: Number(order === 0),
          is_last_slice: Number(order === slices.length - 1),
          zero: 0,
        });
        const bindings = { ...scratch, circles, job: buffers.uniform('job', job), pixels: band.pixels };
        return [
          ...(bin ? [bin.dispatch('bin', plan.chunks, bindings)] : []),
          shade.dispatch('shade', plan.crowd_slots * plan.layers + tiles[0] * tiles[1], bindings),
          ...(join && plan.crowd_slots > 0 ? [join.dispatch('join', plan.crowd_slots, bindings)] : []),
        ];
      });
    });
  }

  dispose(): void {
    this.buffers.dispose();
  }

  private async compile(search: Search): Promise<Kernels> {
    const { gpu, look, grid } = this;
    const IS_ANTIALIASED = Number(look.antialias ?? false);
    const layout = circleLayout({
      IS_ANTIALIASED,
      IS_TRANSPARENT: Number(isTransparent(look.background)),
      IS_ADDED: Number(look.isAdded ?? false),
      IS_FAINT: Number(look.shading === 'snow' || look.isAdded === true),
      IS_STACKED: Number(this.target.isStacked),
    });
    const gridSizes = search === 'binned' && { MAX_CELLS: grid.maxCells, MAX_LINES: grid.maxLines };
    const gridLayout = circleLayout({ IS_ANTIALIASED, ...gridSizes });
    const shading = `render/circles/shading/${look.shading}.wgsl`;
    const candidates = `render/circles/candidates/${search}.wgsl`;
    const first = FIRST_PASSES[search];
    const [shade, bin, join] = await Promise.all([
      Kernel.compile(gpu, {
        source: 'render/circles/shade.wgsl',
        includes: { layout, shading, candidates, lights: LIGHTS },
      }),
      first
        ? Kernel.compile(gpu, { source: `render/circles/${first}.wgsl`, includes: { layout: gridLayout } })
        : undefined,
      first ? Kernel.compile(gpu, { source: 'render/circles/join.wgsl', includes: { layout } }) : undefined,
    ]);
    return { bin, shade, join };
  }

  /** Bands and slices take turns with one set of buffers, sized for the largest of each. */
  private allocateScratch(plans: readonly SlicePlan[]): Record<string, GPUBuffer> {
    const { buffers, grid } = this;
    const bandTiles = this.bandTiles[0] * this.bandTiles[1];
    const cells = roundUp(grid.cells[0] * grid.cells[1], DIRECTORY_BLOCK);
    const most = (need: (plan: SlicePlan) => number) => Math.max(...plans.map(need));
    const isMarked = ({ count }: SlicePlan) => chooseSearch(count, this.bandTiles) === 'marked';
    const bytesEach = (plan: SlicePlan) => (isMarked(plan) ? grid.maxLines / 8 : 4 * ENTRIES_PER_CIRCLE);
    return {
      entries: buffers.create(
        'entries',
        most((plan) => bytesEach(plan) * plan.chunks * plan.chunk_size),
      ),
      directory: buffers.create('directory', 4 * cells * most((plan) => (isMarked(plan) ? 0 : plan.chunks))),
      crowds: buffers.create('crowds', 4 * (1 + CROWD_SLOTS + bandTiles)),
      layers: buffers.create('layers', TILE_STATE_BYTES * most((plan) => plan.crowd_slots * plan.layers)),
      carry: buffers.create('carry', plans.length > 1 ? TILE_STATE_BYTES * bandTiles : 0),
      ...(this.look.shading === 'snow' && { snow_profile: buffers.upload('snow profile', snowProfile()) }),
    };
  }
}
