/** Keeps several frames in flight and yields them in order. A slow consumer holds everything back. */

import { awaitedLater, inputError } from '../core/errors.js';
import type { Size } from '../core/image.js';
import { ceilDiv, clamp } from '../core/math.js';
import { onWorker, POOL } from '../core/parallel.js';
import { blankPixels, returnPixels } from '../core/spare-pixels.js';
import { timed } from '../core/timeline.js';
import { selectFrames } from '../data/trajectory.js';
import type { Gpu } from '../gpu/device.js';
import { FRAME_OPTIONS, RANGE_OPTIONS, type FrameOptions } from '../options/frames.js';
import { pickOptions, withDefaults } from '../options/option.js';
import { isTransparent } from '../scene/background.js';
import type { Layout } from '../scene/layout.js';
import type { Figure } from '../scene/overlay/marks.js';
import type { Scene } from '../scene/scene.js';
import { ReferenceScene, type FrameCheck } from './check.js';
import { CpuScene } from './cpu-scene.js';
import { GpuScene, type Drawn } from './gpu-scene.js';
import { encodeFrame } from './png/zlib-encoder.js';
import { settleLayout } from './settle.js';

export interface RenderedFrame extends Size {
  readonly index: number;
  readonly data: Uint8Array;
  /** Milliseconds by stage. A GPU's stages are timed on the GPU, and are absent if it has no timestamps. */
  readonly times: Readonly<Record<string, number>>;
  readonly check?: FrameCheck;
  /** Why your own WGSL has left nothing to see, if it has, such as "600 particles outside the picture". */
  readonly whyBlank?: string;
  /** @internal The overlay, if it is left to be drawn as vectors. */
  readonly figure?: Figure;
}

/** @internal `frames` frames from `start`, `stride` apart. */
export type FrameRange = Readonly<Record<'start' | 'stride' | 'frames', number>>;

const MAX_FRAME = 2 ** 31 - 1;
/** The most frames in flight. More gain nothing, and each has buffers of its own to make. */
const MAX_IN_FLIGHT = 4;
const MOST_BLAMED = 100;
const PIXELS_IN_FLIGHT = 2 ** 24;

/** @internal */
export function framesOf({ start, stride, frames }: FrameRange): number[] {
  return Array.from({ length: frames }, (_, i) => start + i * stride);
}

/** @internal */
export function isInRange({ start, stride, frames }: FrameRange, index: number): boolean {
  return index >= start && index < start + frames * stride && (index - start) % stride === 0;
}

/** @internal */
export function resolveFrameOptions(scene: Scene, options: FrameOptions): { size: Size; range: FrameRange } {
  if (!('panels' in Object(scene)))
    throw inputError('that is not a scene; one that is made asynchronously must be awaited');
  const asked = pickOptions(FRAME_OPTIONS, options);
  const { size, frames: count, ...rest } = scene.options;
  // A scene's count of frames goes with its own start and stride, and its height with its own width.
  const usual = {
    ...pickOptions(RANGE_OPTIONS, rest),
    ...((asked.width ?? asked.height) === undefined && size),
    frames: (asked.start ?? asked.stride) === undefined ? count : undefined,
  };
  const given = withDefaults(FRAME_OPTIONS, { ...usual, ...asked });
  const { width, height = width, stride } = given;
  const { name, frameCount } = scene;
  if (frameCount === undefined && given.start < 0) throw inputError(`${name} has no last frame to count back from`);
  const available = frameCount ?? MAX_FRAME;
  const start = given.start < 0 ? selectFrames(name, available, given.start, stride).first : given.start;
  const frames = given.frames ?? (frameCount === undefined ? 1 : Math.max(1, ceilDiv(available - start, stride)));
  const last = start + (frames - 1) * stride;
  if (last >= available) throw inputError(`${name} has frames 0 to ${available - 1}, so frame ${last} cannot be drawn`);
  return { size: { width, height }, range: { start, stride, frames } };
}

/** @internal */
export interface DrawOptions extends FrameOptions {
  /** Only these frames are drawn, in rising order. */
  readonly only?: readonly number[];
  /** A layout that has already been settled for this size. */
  readonly layout?: Layout;
  /** Whether the overlay comes with each frame as vectors, and is not drawn. */
  readonly isVector?: boolean;
  /**
   * Whether PNGs are in lent memory. The caller may pass each to `recycleFile`, and must not expose the rest of its
   * buffer.
   */
  readonly isLent?: boolean;
}

/** Adds to a failed check the particles that should make its worst pixel. */
async function withParticles(
  verdict: FrameCheck,
  gpu: Gpu | undefined,
  scene: Scene,
  request: { frame: number; layout: Layout; signal?: AbortSignal },
): Promise<FrameCheck> {
  if (!verdict.worst || verdict.differingPixels === 0) return verdict;
  const { canPick, describeParticles, pickPixel } = await import('./pick.js');
  if (!canPick(scene)) return verdict;
  const picked = await pickPixel(gpu, scene, {
    ...request,
    at: [verdict.worst.x, verdict.worst.y],
    limit: MOST_BLAMED,
  });
  return {
    ...verdict,
    particles: picked.particles,
    problem: `${verdict.problem}; that pixel is made of ${describeParticles(picked)}`,
  };
}

/** @internal Draws a scene's frames, on the CPU if there is no `gpu`. */
export async function* drawFrames(
  gpu: Gpu | undefined,
  scene: Scene,
  options: DrawOptions,
): AsyncGenerator<RenderedFrame, void> {
  const { only, isVector, isLent } = options;
  const { size, range } = resolveFrameOptions(scene, options);
  const { format, compression, check = false, signal } = withDefaults(FRAME_OPTIONS, options);
  const count = only?.length ?? range.frames;
  const indexAt = (place: number) => only?.[place] ?? range.start + place * range.stride;
  signal?.throwIfAborted();
  if (count === 0) return;

  const layout = options.layout ?? (await settleLayout(gpu, scene, size, { ...options, start: range.start }));
  const png = format === 'png' && compression === 'fast';
  const places = only && new Map(only.map((index, place) => [index, place]));
  const frameAfter = (index: number) => {
    const next = 1 + (places?.get(index) ?? (index - range.start) / range.stride);
    return next < count ? indexAt(next) : undefined;
  };
  const reference = check
    ? await ReferenceScene.open(scene, { checked: gpu ? 'gpu' : 'cpu', frameAfter, signal, isVector })
    : undefined;
  const onCpu = gpu ? undefined : await CpuScene.open(scene, { frameAfter, signal, isVector });
  const onGpu =
    gpu &&
    (await GpuScene.open(
      gpu,
      scene,
      layout,
      { png, image: check || !png, states: check, isVector, isLent },
      frameAfter,
    ));

  const wanted = format === 'png' && !(gpu && png) ? POOL.size + 1 : MAX_IN_FLIGHT;
  const depth = clamp(Math.floor(PIXELS_IN_FLIGHT / (size.width * size.height)), 1, wanted);

  // A picture that only the encoder's thread will see is drawn where that thread can read it.
  const isBorrowed = !gpu && format === 'png' && !check && count > 1 && depth > 1;

  async function start(index: number): Promise<{ finished: Promise<Drawn> }> {
    if (onGpu) return onGpu.start(index, layout, signal);
    const pixels = isBorrowed ? blankPixels(size) : undefined;
    return { finished: Promise.resolve(await (onCpu as CpuScene).draw(index, layout, pixels)) };
  }

  async function encode(drawn: Drawn): Promise<Drawn> {
    if (format === 'rgba' || drawn.png || !drawn.image) return drawn;
    const began = performance.now();
    const args = [drawn.image, isTransparent(scene.background), compression] as const;
    const encoded =
      count === 1 && compression === 'fast' ? encodeFrame.run(...args) : await onWorker(encodeFrame, [...args], signal);
    if (isBorrowed) returnPixels(drawn.image.pixels);
    return { ...drawn, png: encoded, times: { ...drawn.times, encode: performance.now() - began } };
  }

  async function deliver(index: number, { image, png, states, times, whyBlank }: Drawn): Promise<RenderedFrame> {
    const data = png ?? image?.pixels;
    if (!data) throw new Error('a frame has no picture');
    const frame = { index, ...size, data, times, ...(whyBlank && { whyBlank }) };
    if (!reference || !image) return frame;
    const began = performance.now();
    const checked = await timed('run', `check frame ${index}`, () => reference.check(index, layout, image, states));
    const verdict = await withParticles(checked, gpu, scene, { frame: index, layout, signal });
    return { ...frame, times: { ...times, check: performance.now() - began }, check: verdict };
  }

  const inFlight: Promise<Drawn>[] = [];
  try {
    for (let started = 0, delivered = 0; delivered < count; delivered++) {
      // The CPU renderer is slow to start a frame, so it builds up its lead one frame at a time.
      const lead = gpu ? depth : Math.min(depth, delivered + 1);
      for (; started < count && inFlight.length < lead; started++) {
        signal?.throwIfAborted();
        const index = indexAt(started);
        const { finished } = await timed('run', `start frame ${index}`, () => start(index));
        inFlight.push(awaitedLater(finished.then(encode)));
      }
      const frame = await deliver(indexAt(delivered), await inFlight.splice(0, 1)[0]);
      POOL.isStreaming = true;
      signal?.throwIfAborted();
      yield isVector && layout.margins
        ? { ...frame, figure: await (await import('./overlay/patches.js')).figureOf(layout, frame.index) }
        : frame;
    }
  } finally {
    await Promise.allSettled(inFlight);
    reference?.dispose();
    onCpu?.dispose();
    await onGpu?.dispose();
  }
}
