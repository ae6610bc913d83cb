/** Circles on the CPU, with bands of rows spread over the cores. */
import { copyValues } from '../../core/copy.js';
import type { Canvas, Pixels, Size } from '../../core/image.js';
import { ceilDiv, roundUp, spans } from '../../core/math.js';
import { allocate, onWorker, POOL, type Task } from '../../core/parallel.js';
import { Circle, RADIUS } from '../../scene/circles/layout.js';
import type { Look } from '../../scene/circles/look.js';
import { TILE } from './layout.js';
import type { Rows } from './reference.js';

/** A band's state then stays in a core's own cache. */
const BAND_PIXELS = 2 ** 17;
/** Every band reads every circle, but uneven scenes need more bands than cores. */
const BANDS_PER_CORE = 2;
/** Work of up to so many circles and covered pixels is done before a thread would have started. */
const QUICK = { circles: 2 ** 15, pixels: 2 ** 24 };

/** Gives the RGBA of some rows: the tuned renderer, or the plain reference. */
export type BandTask = Task<[circles: Float32Array, look: Look, size: Size, rows: Rows], Pixels>;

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
  /** Kept between frames, because shared memory is freed only when every thread has collected it. */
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
    await Promise.all(
      spans(height, bandRows).map(async (rows) => {
        pixels.set(
          source
            ? await onWorker(work, [source, look, size, rows], this.disposal.signal)
            : work.run(circles, look, size, rows),
          4 * width * rows.first,
        );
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
