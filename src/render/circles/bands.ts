/** Circles on the CPU, with bands of rows spread over the cores. */
import { copyValues } from '../../core/copy.js';
import type { Canvas, Pixels, Size } from '../../core/image.js';
import { ceilDiv, roundUp, spans } from '../../core/math.js';
import { allocate, onWorker, POOL, task, type Task } from '../../core/parallel.js';
import { Circle, RADIUS } from '../../scene/circles/layout.js';
import type { Look } from '../../scene/circles/look.js';
import { TILE } from './layout.js';
import type { PixelRows } from './reference.js';

/** The pixels in a band: few enough that its state stays in the processor's cache. */
const BAND_PIXELS = 2 ** 18;
/** Every band reads every circle, but uneven scenes need more bands than cores. */
const BANDS_PER_CORE = 2;
/** The most circles and covered pixels that are drawn before a thread would have started. */
const QUICK = { circles: 2 ** 15, pixels: 2 ** 24 };

type Band = [circles: Float32Array, look: Look, size: Size, rows: PixelRows];

/** Writes the RGBA of some rows into `target`, or returns it if there is none. */
export type BandTask = Task<[...Band, target?: Pixels], Pixels | undefined>;

/** Makes a task of `draw`, the tuned renderer or the plain reference, whose next call may overwrite its result. */
export function bandTask(url: string, name: string, draw: (...band: Band) => Pixels): BandTask {
  return task(url, name, (circles: Float32Array, look: Look, size: Size, rows: PixelRows, target?: Pixels) => {
    const pixels = draw(circles, look, size, rows);
    if (!target) return pixels.slice();
    copyValues(pixels, target);
    return undefined;
  });
}

function isQuick(circles: Float32Array, { width, height }: Size): boolean {
  if (circles.length > QUICK.circles * Circle.words) return false;
  let covered = 8 * width * height;
  for (let at = RADIUS; at < circles.length; at += Circle.words)
    covered += Math.min(width * height, (2 * circles[at] * Math.max(width, height)) ** 2);
  return covered <= QUICK.pixels;
}

/** Draws one picture at a time. */
export class BandRenderer {
  private readonly disposal = new AbortController();
  /** A copy of the circles for the threads. It is kept between frames, because shared memory is slow to be freed. */
  private shared = new Float32Array(0);

  /** With `areCirclesFixed`, the caller leaves circles in shared memory as they are until they have been drawn. */
  constructor(
    private readonly work: BandTask,
    private readonly areCirclesFixed = true,
  ) {}

  async draw(circles: Float32Array, look: Look, { width, height, pixels }: Canvas): Promise<void> {
    const { work } = this;
    const size = { width, height };
    const source = isQuick(circles, size) ? undefined : this.share(circles);
    // With millions of circles, reading them all again costs a band more than missing the cache does.
    const most = Math.max(BAND_PIXELS, Math.min(2 ** 21, circles.length / Circle.words));
    const bandRows = roundUp(Math.min(ceilDiv(height, BANDS_PER_CORE * POOL.size), ceilDiv(most, width)), TILE);
    const { signal } = this.disposal;
    await Promise.all(
      spans(height, bandRows).map(async (rows) => {
        const target = pixels.subarray(4 * width * rows.first, 4 * width * (rows.first + rows.count));
        if (!source) work.run(circles, look, size, rows, target);
        else if (pixels.buffer instanceof SharedArrayBuffer)
          await onWorker(work, [source, look, size, rows, target], signal);
        else target.set((await onWorker(work, [source, look, size, rows], signal)) as Pixels);
      }),
    );
  }

  dispose(): void {
    this.disposal.abort();
  }

  private share(circles: Float32Array): Float32Array {
    if (this.areCirclesFixed && circles.buffer instanceof SharedArrayBuffer) return circles;
    if (this.shared.length < circles.length) this.shared = allocate(Float32Array, circles.length, true);
    copyValues(circles, this.shared);
    return this.shared.subarray(0, circles.length);
  }
}
