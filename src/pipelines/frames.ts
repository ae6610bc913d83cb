/** Keeps several frames in flight and yields them in order. A slow consumer holds everything back. */
import { awaitedLater, inputError, requireInteger } from '../core/errors.js';
import { requireSize, type Size } from '../core/image.js';
import { clamp } from '../core/math.js';
import type { Gpu } from '../gpu/device.js';
import { zlibPool } from '../png/zlib-pool.js';
import { checkFrame, type FrameCheck } from './check.js';
import { GpuPainter } from './gpu-painter.js';
import { cpuPainter, type Painted } from './painter.js';
import type { Scene } from './scene.js';

export interface FrameOptions {
  /** Pixels, from 1 to 16384. The width defaults to 1024 and the height to the width. */
  readonly width?: number;
  readonly height?: number;
  /** The first frame's number. */
  readonly start?: number;
  /** How many frames: by default all that the scene holds, or 1 if it has no end. */
  readonly frames?: number;
  /** What `Frame.data` holds: a PNG file (the default), or 8-bit RGBA with the top row first. */
  readonly format?: 'png' | 'rgba';
  /** `best` makes smaller PNG files, far more slowly, with zlib. */
  readonly compression?: 'fast' | 'best';
  /** Prove each frame against the CPU reference. */
  readonly check?: boolean;
  readonly signal?: AbortSignal;
  /** @internal Of those frames, the ones to draw, in rising order. */
  readonly only?: readonly number[];
}

export interface Frame extends Size {
  readonly index: number;
  readonly data: Uint8Array;
  /** Milliseconds by stage. A GPU's stages are timed on the GPU, and are absent if it has no timestamps. */
  readonly times: Readonly<Record<string, number>>;
  readonly check?: FrameCheck;
}

const MAX_FRAME = 2 ** 31 - 1;
const MAX_IN_FLIGHT = 8;
const PIXELS_IN_FLIGHT = 2 ** 24;

/** @internal */
export function resolveFrameOptions(scene: Scene, options: FrameOptions): { size: Size; start: number; count: number } {
  if (!('script' in Object(scene)))
    throw inputError('that is not a scene; one that is made asynchronously must be awaited');
  const { width = 1024, height = width, start = 0, format = 'png', compression = 'fast' } = options;
  const available = scene.frameCount ?? MAX_FRAME;
  requireInteger('the first frame', start, 0, MAX_FRAME - 1);
  const count = options.frames ?? (scene.frameCount === undefined ? 1 : Math.max(1, available - start));
  requireInteger('the number of frames', count, 1, MAX_FRAME);
  if (start + count > available) {
    throw inputError(`${scene.name} has frames 0 to ${available - 1}, so frame ${start + count - 1} cannot be drawn`);
  }
  if (!['png', 'rgba'].includes(format)) throw inputError(`the format must be png or rgba, not ${format}`);
  if (!['fast', 'best'].includes(compression)) throw inputError(`compression must be fast or best, not ${compression}`);
  return { size: requireSize({ width, height }), start, count };
}

/** @internal With no `gpu`, the CPU reference draws. */
export async function* drawFrames(
  gpu: Gpu | undefined,
  scene: Scene,
  options: FrameOptions,
): AsyncGenerator<Frame, void> {
  const { size, start, count: all } = resolveFrameOptions(scene, options);
  const { script } = scene;
  const { format = 'png', compression = 'fast', check = false, signal, only } = options;
  const count = only?.length ?? all;
  const indexAt = (place: number) => only?.[place] ?? start + place;
  if (check && !gpu) throw inputError('a check needs the gpu renderer: the reference is never compared with itself');
  signal?.throwIfAborted();
  if (count === 0) return;

  const png = format === 'png' && compression === 'fast';
  const painter = gpu
    ? new GpuPainter(gpu, script, size, { png, image: check || !png, state: check })
    : cpuPainter(script, size, signal);
  const reference = check ? script.onCpu(size, signal) : undefined;
  const zlib = zlibPool();
  const wanted = format === 'png' && !(gpu && png) ? zlib.size + 1 : MAX_IN_FLIGHT;
  const depth = clamp(Math.floor(PIXELS_IN_FLIGHT / (size.width * size.height)), 1, wanted);

  async function encode(painted: Painted): Promise<Painted> {
    if (format === 'rgba' || painted.png || !painted.image) return painted;
    const began = performance.now();
    const encoded = await zlib.run([painted.image, script.isTransparent, compression]);
    return { ...painted, png: encoded, times: { ...painted.times, encode: performance.now() - began } };
  }

  async function deliver(index: number, { image, png, state, times }: Painted): Promise<Frame> {
    const data = png ?? image?.pixels;
    if (!data) throw new Error('a painter returned no picture');
    if (!reference || !image) return { index, ...size, data, times };
    const began = performance.now();
    const verdict = await checkFrame(reference, index, image, state);
    return { index, ...size, data, times: { ...times, check: performance.now() - began }, check: verdict };
  }

  const inFlight: Promise<Painted>[] = [];
  try {
    for (let started = 0, delivered = 0; delivered < count; delivered++) {
      // The CPU renderer is slow to start a frame, so it builds up its lead one frame at a time.
      const lead = gpu ? depth : Math.min(depth, delivered + 1);
      for (; started < count && inFlight.length < lead; started++) {
        signal?.throwIfAborted();
        inFlight.push(awaitedLater((await painter.start(indexAt(started))).finished.then(encode)));
      }
      const frame = await deliver(indexAt(delivered), await inFlight.splice(0, 1)[0]);
      signal?.throwIfAborted();
      yield frame;
    }
  } finally {
    zlib.dispose();
    await Promise.allSettled(inFlight);
    await Promise.all([painter.dispose(), reference?.dispose()]);
  }
}
