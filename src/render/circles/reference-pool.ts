import type { Image } from '../../core/image.js';
import { ceilDiv, spans } from '../../core/math.js';
import { WorkerPool } from '../../core/worker-pool.js';
import type { Look } from '../../scene/circles/look.js';
import type { drawRows } from './reference.js';

/** A band's float64 target is 32 bytes a pixel. */
const MAX_BAND_PIXELS = 2 ** 21;
/** Every band reads every circle, but uneven scenes need more bands than cores. */
const BANDS_PER_CORE = 3;

/** The CPU reference, with bands of rows spread over the cores. It draws one picture at a time. */
export class ReferencePool {
  private readonly workers = new WorkerPool<Parameters<typeof drawRows>, Uint8Array>(
    'render/circles/reference-worker.js',
  );
  /** Kept between frames, because shared memory is freed only when every thread has collected it. */
  private shared = new SharedArrayBuffer(0);

  async draw(circles: Float32Array, look: Look, { width, height, pixels }: Image): Promise<void> {
    if (this.shared.byteLength < circles.byteLength) {
      this.shared = new SharedArrayBuffer(Math.max(circles.byteLength, 2 * this.shared.byteLength));
    }
    const sharedCircles = new Float32Array(this.shared, 0, circles.length);
    sharedCircles.set(circles);

    const bandRows = Math.min(ceilDiv(height, BANDS_PER_CORE * this.workers.size), ceilDiv(MAX_BAND_PIXELS, width));
    await Promise.all(
      spans(height, bandRows).map(async (rows) => {
        pixels.set(await this.workers.run([sharedCircles, look, { width, height }, rows]), 4 * width * rows.first);
      }),
    );
  }

  dispose(): void {
    this.workers.dispose();
  }
}
