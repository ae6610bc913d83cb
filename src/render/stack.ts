/** Where a picture has several passes, each draws premultiplied floats, and these are stacked from the lowest. */
import type { Color } from '../core/color.js';
import type { Area } from '../core/image.js';
import { ceilDiv } from '../core/math.js';
import { struct } from '../core/struct.js';
import { Buffers } from '../gpu/buffers.js';
import type { Gpu } from '../gpu/device.js';
import { Kernel, THREADS, type Dispatch } from '../gpu/kernel.js';
import { RenderTarget } from '../gpu/target.js';
import type { Background } from '../scene/background.js';

export const StackJob = struct('StackJob', {
  /** The premultiplied background just above the panel's top row, and its change with each row. */
  background: 'vec4f',
  background_step: 'vec4f',
  size: 'vec2u',
  /** A band of the panel, the height of a whole band, and the rows of this one that are done. */
  band_top: 'u32',
  band_rows: 'u32',
  first_row: 'u32',
  rows: 'u32',
  /** Where the first of those rows starts in a band of the picture. */
  corner: 'u32',
  target_width: 'u32',
  spread: 'u32',
  is_first: 'u32',
  is_last: 'u32',
  zero: 'u32',
});

export function gradientOf({ top, bottom }: Background, rows: number): { background: Color; background_step: Color } {
  const [above, last] = [top, bottom].map(([r, g, b, a]): Color => [r * a, g * a, b * a, a]);
  const step = (channel: number) => (last[channel] - above[channel]) / rows;
  return { background: above, background_step: [step(0), step(1), step(2), 0] };
}

export function compileStacking(gpu: Gpu): Promise<Kernel> {
  const layout = { name: 'render/stack.ts', code: StackJob.wgsl };
  return Kernel.compile(gpu, { source: 'render/stack.wgsl', includes: { layout } });
}

/** One panel's stack on the GPU. Its passes take turns to draw into `drawn`. */
export class GpuStack {
  readonly drawn: RenderTarget;
  private readonly stack: RenderTarget;
  private readonly jobs: Buffers;

  constructor(
    gpu: Gpu,
    private readonly area: Area,
    private readonly passCount: number,
  ) {
    this.drawn = new RenderTarget(gpu, area, true);
    this.stack = new RenderTarget(gpu, passCount > 1 ? area : { width: 1, height: 1 }, true);
    this.jobs = new Buffers(gpu, 'stack');
  }

  /** The dispatches that follow the pass at `place`. */
  prepare(kernel: Kernel, place: number, spread: number, background: Background, picture: RenderTarget): Dispatch[] {
    const { area, drawn, stack } = this;
    return drawn.bands.flatMap((band, i) =>
      picture.bands.flatMap(({ top, rows, pixels }) => {
        const first = Math.max(area.y + band.top, top);
        const end = Math.min(area.y + band.top + band.rows, top + rows);
        if (first >= end) return [];
        const job = StackJob.pack({
          ...gradientOf(background, area.height),
          size: [area.width, area.height],
          band_top: band.top,
          band_rows: drawn.bands[0].rows,
          first_row: first - area.y - band.top,
          rows: end - first,
          corner: (first - top) * picture.width + area.x,
          target_width: picture.width,
          spread,
          is_first: Number(place === 0),
          is_last: Number(place === this.passCount - 1),
          zero: 0,
        });
        return kernel.dispatch('stack', ceilDiv(area.width * (end - first), THREADS), {
          job: this.jobs.uniform('job', job),
          drawn: band.pixels,
          above: drawn.bands[Math.max(0, i - 1)].pixels,
          below: (drawn.bands.at(i + 1) ?? band).pixels,
          stack: (stack.bands.at(i) ?? stack.bands[0]).pixels,
          pixels,
        });
      }),
    );
  }

  dispose(): void {
    for (const owner of [this.drawn, this.stack, this.jobs]) owner.dispose();
  }
}
