/** Other programs, timed on the same work. */
import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import type { Image, Size } from '../core/image.js';
import { packageFile } from '../core/package.js';
import { Circle, COLOR, RADIUS, X, Y } from '../scene/circles/layout.js';
import { elapsed, type BenchContext } from './benchmark.js';

/**
 * Milliseconds per 1024×1024 frame on an H100 80GB with driver 580, quoted and not measured here: the optimised
 * solution of Stanford's CS149, and a renderer with an intersection matrix and per-tile lists.
 */
export const CUDA_ON_H100: Readonly<Partial<Record<string, { staff: number; tiled: number }>>> = {
  rgb: { staff: 0.037, tiled: 0.118 },
  pattern: { staff: 0.063, tiled: 0.119 },
  rand10k: { staff: 0.44, tiled: 0.4 },
  rand100k: { staff: 4.21, tiled: 3.18 },
  biglittle: { staff: 2.79, tiled: 2.42 },
  snowsingle: { staff: 2.4, tiled: 1.26 },
  rand1M: { staff: 25.8, tiled: 17.9 },
  micro2M: { staff: 52.8, tiled: 31 },
};

/** Returns the milliseconds of each of a benchmark's Python peers that is installed, by package. */
export async function timePython(
  benchmarkName: string,
  { peers, inputs }: BenchContext,
): Promise<Record<string, number> | undefined> {
  if (!peers) return undefined;
  const script = fileURLToPath(packageFile('bench/peers.py'));
  const run = await promisify(execFile)('python3', [script, benchmarkName], { cwd: inputs }).catch(() => undefined);
  return run && (JSON.parse(run.stdout) as Record<string, number>);
}

/** Times pngjs on the image, or returns undefined if it is not installed. */
export async function timePngjs({ width, height, pixels }: Image): Promise<{ ms: number; bytes: number } | undefined> {
  const { PNG } = (await import('pngjs').catch(() => undefined)) ?? {};
  if (!PNG) return undefined;
  const png = new PNG({ width, height });
  png.data.set(pixels);
  let bytes = 0;
  const ms = await elapsed(() => (bytes = PNG.sync.write(png).length));
  return { ms, bytes };
}

/** Times Skia drawing anti-aliased flat circles on one core, or returns undefined if it is not installed. */
export async function timeSkia(circles: Float32Array, { width, height }: Size): Promise<number | undefined> {
  const skia = await import('@napi-rs/canvas').catch(() => undefined);
  if (!skia) return undefined;
  const context = skia.createCanvas(width, height).getContext('2d');
  const side = Math.max(width, height);
  return elapsed(() => {
    for (let at = 0; at < circles.length; at += Circle.words) {
      const level = (channel: number) => Math.round(255 * Math.min(1, circles[at + COLOR + channel]));
      context.fillStyle = `rgba(${level(0)},${level(1)},${level(2)},${circles[at + COLOR + 3]})`;
      context.beginPath();
      context.arc(circles[at + X] * side, height - circles[at + Y] * side, circles[at + RADIUS] * side, 0, 2 * Math.PI);
      context.fill();
    }
    // Skia draws nothing until its pixels are asked for.
    context.getImageData(0, 0, 1, 1);
  });
}
