/** Lines on the CPU renderer. Each thread has its own rows of pixels, and rounds as the kernels do. */
import type { Color } from '../../core/color.js';
import type { Canvas } from '../../core/image.js';
import { ceilDiv, spans, type Span } from '../../core/math.js';
import { inOrder, onWorker, POOL, shared, task } from '../../core/parallel.js';
import { Stroke, type StrokeSource } from '../../scene/lines/strokes.js';
import type { CpuContext, CpuPass } from '../../scene/pass.js';
import { premultiplied, putOnGround } from '../ground.js';
import { depthIn, eachRowOf, SEE_THROUGH } from './coverage.js';

const f = Math.fround;
/** Fewer strokes than this are drawn before a thread would have started. */
const LEAST_FOR_THREADS = 2 ** 15;

export const strokeRows = task(
  import.meta.url,
  'strokeRows',
  (rows: Span, strokes: Float32Array, width: number, ground: Color, isStacked: boolean) => {
    const { line, color, opacity } = Stroke.offsets;
    const words = new Uint32Array(strokes.buffer, strokes.byteOffset, strokes.length);
    const count = width * (rows.end - rows.first);
    const lights = new Float32Array(4 * count);
    // The deepest stroke of the line that covered each pixel last.
    const depths = new Float32Array(count);
    const deepest = new Uint32Array(count);

    function closeLine(pixel: number): void {
      if (depths[pixel] === 0 || lights[4 * pixel + 3] >= 1 - SEE_THROUGH) return;
      const at = deepest[pixel];
      const weight = f(f(1 - lights[4 * pixel + 3]) * f(Math.min(depths[pixel], 1) * strokes[at + opacity]));
      for (let channel = 0; channel < 3; channel++)
        lights[4 * pixel + channel] += f(weight * f(((words[at + color] >> (8 * channel)) & 255) * f(1 / 255)));
      lights[4 * pixel + 3] += weight;
    }

    const grid = { side: 1, columns: width, firstRow: rows.first, endRow: rows.end };
    let at = 0;
    const visit = (y: number, first: number, end: number) => {
      for (let x = first, pixel = (y - rows.first) * width + x; x < end; x++, pixel++) {
        if (lights[4 * pixel + 3] >= 1 - SEE_THROUGH) continue;
        const depth = depthIn(strokes, at, x, y);
        const isSameLine = words[at + line] === words[deepest[pixel] + line];
        if (depth <= (isSameLine ? depths[pixel] : 0)) continue;
        if (!isSameLine) closeLine(pixel);
        depths[pixel] = depth;
        deepest[pixel] = at;
      }
    };
    for (at = strokes.length - Stroke.words; at >= 0; at -= Stroke.words) eachRowOf(strokes, at, grid, visit);
    const pixels = new (isStacked ? Float32Array : Uint8Array)(4 * count);
    for (let pixel = 0; pixel < count; pixel++) {
      closeLine(pixel);
      putOnGround(pixels, pixel, lights, 4 * pixel, ground);
    }
    return pixels;
  },
);

export async function drawStrokes(strokes: Float32Array, image: Canvas, { background, isStacked, signal }: CpuContext) {
  const { width, height, pixels } = image;
  const rest = [width, premultiplied(background), isStacked] as const;
  if (strokes.length < Stroke.words * LEAST_FOR_THREADS) {
    pixels.set(strokeRows.run({ first: 0, end: height }, strokes, ...rest));
    return;
  }
  const seen = shared(strokes);
  await inOrder(
    spans(height, ceilDiv(height, 2 * POOL.size)).map(async ({ first, count }) =>
      pixels.set(await onWorker(strokeRows, [{ first, end: first + count }, seen, ...rest], signal), 4 * width * first),
    ),
  );
}

export function openOnCpu(source: StrokeSource, context: CpuContext): CpuPass {
  return {
    async draw(frame, view, image) {
      const began = performance.now();
      await drawStrokes(await source.strokesAt(frame, view), image, context);
      return { times: { shade: performance.now() - began } };
    },
  };
}
