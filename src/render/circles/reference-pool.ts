import type { Image } from '../../core/image.js';
import { ceilDiv, spans } from '../../core/math.js';
import { onWorker, POOL, task } from '../../core/parallel.js';
import type { Look } from '../../scene/circles/look.js';
import { drawRows } from './reference.js';

/** A band's float64 target is 32 bytes a pixel. */
const MAX_BAND_PIXELS = 2 ** 21;
/** Every band reads every circle, but uneven scenes need more bands than cores. */
const BANDS_PER_CORE = 3;

export const drawBand = task(import.meta.url, 'drawBand', drawRows);

/** The CPU reference, with bands of rows spread over the cores. It draws one picture at a time. */
export class ReferencePool {
  private readonly disposal = new AbortController();
  /** Kept between frames, because shared memory is freed only when every thread has collected it. */
  private shared = new SharedArrayBuffer(0);

  async draw(circles: Float32Array, look: Look, { width, height, pixels }: Image): Promise<void> {
    if (this.shared.byteLength < circles.byteLength) {
      this.shared = new SharedArrayBuffer(Math.max(circles.byteLength, 2 * this.shared.byteLength));
    }
    const sharedCircles = new Float32Array(this.shared, 0, circles.length);
    sharedCircles.set(circles);

    const bandRows = Math.min(ceilDiv(height, BANDS_PER_CORE * POOL.size), ceilDiv(MAX_BAND_PIXELS, width));
    await Promise.all(
      spans(height, bandRows).map(async (rows) => {
        pixels.set(
          await onWorker(drawBand, [sharedCircles, look, { width, height }, rows], this.disposal.signal),
          4 * width * rows.first,
        );
      }),
    );
  }

  dispose(): void {
    this.disposal.abort();
  }
}
