import { inputError, messageOf } from '../core/errors.js';
import { findSystemAdapter, mayHaveCard } from '../gpu/adapters.js';
import { backendOn, type Backend } from '../gpu/backend.js';
import { Gpu } from '../gpu/device.js';
import { checkOptions } from '../options/check.js';
import {
  DRAW_OPTIONS,
  PICK_OPTIONS,
  RENDERER_OPTIONS,
  type FrameOptions,
  type PickOptions,
  type RendererOptions,
} from '../options/frames.js';
import { withDefaults } from '../options/option.js';
import type { Scene } from '../scene/scene.js';
import { drawFrames, resolveFrameOptions, type RenderedFrame } from './frames.js';
import type { Grid } from './grid.js';
import type { PickedPixel } from './pick.js';
import { layOut } from './settle.js';

export interface Renderer extends Backend {
  /** Why `auto` chose the CPU, if it did. */
  readonly fallbackReason?: string;
  /** A scene's frames, in order. The data drawn last stays on the GPU, so that another view of it uploads nothing. */
  frames(scene: Scene, options?: FrameOptions): AsyncGenerator<RenderedFrame, void>;
  /** The one frame at `options.start`. */
  frame(scene: Scene, options?: Omit<FrameOptions, 'frames'>): Promise<RenderedFrame>;
  /** The numbers behind the picture that `frame` would draw of an aggregate. */
  grid(scene: Scene, options?: Omit<FrameOptions, 'frames'>): Promise<Grid>;
  /** The rows that make one pixel of the picture that `frame` would draw. */
  pick(scene: Scene, options: PickOptions): Promise<PickedPixel>;
  dispose(): void;
}

/** @internal Returns a renderer that draws on `gpu`, or on the CPU if there is none. */
export function rendererOn(gpu: Gpu | undefined, fallbackReason?: string): Renderer {
  const disposal = new AbortController();
  async function* frames(scene: Scene, given: FrameOptions = {}, overrides?: FrameOptions) {
    const options = checkOptions(DRAW_OPTIONS, given);
    const signal = options.signal ? AbortSignal.any([disposal.signal, options.signal]) : disposal.signal;
    yield* drawFrames(gpu, scene, { ...options, ...overrides, signal });
  }
  async function layoutOf(scene: Scene, options: FrameOptions) {
    disposal.signal.throwIfAborted();
    const { size, range } = resolveFrameOptions(scene, options);
    const { signal } = options;
    return { frame: range.start, layout: await layOut(gpu, scene, size, { ...options, start: range.start }), signal };
  }
  return {
    ...backendOn(gpu),
    fallbackReason,
    frames: (scene, options) => frames(scene, options),
    async frame(scene, options) {
      for await (const frame of frames(scene, options, { frames: 1 })) return frame;
      throw new Error('a scene gave no frame');
    },
    async grid(scene, given = {}) {
      const { frame, layout, signal } = await layoutOf(scene, checkOptions(DRAW_OPTIONS, given));
      return (await import('./grid.js')).gridOf(gpu, scene, frame, layout, signal);
    },
    async pick(scene, given) {
      const { at, limit, ...options } = checkOptions({ ...DRAW_OPTIONS, ...PICK_OPTIONS }, given);
      if (!at) throw inputError('the option at must say which pixel to pick');
      return (await import('./pick.js')).pickPixel(gpu, scene, {
        ...(await layoutOf(scene, options)),
        at,
        limit,
      });
    },
    dispose() {
      disposal.abort(inputError('the renderer has been disposed'));
      gpu?.dispose();
    },
  };
}

async function hardwareElseCpu(): Promise<Renderer> {
  try {
    const found = mayHaveCard() ? await findSystemAdapter() : undefined;
    return found && !found.info.software
      ? rendererOn(await Gpu.open(found))
      : rendererOn(undefined, 'no GPU was found');
  } catch (error) {
    return rendererOn(undefined, messageOf(error));
  }
}

export function createRenderer(options: RendererOptions = {}): Promise<Renderer> {
  return openRenderer(options);
}

/** @internal */
export async function openRenderer(options: RendererOptions, isGuarded = false): Promise<Renderer> {
  const { renderer, adapter, device } = withDefaults(RENDERER_OPTIONS, checkOptions(RENDERER_OPTIONS, options));
  if (adapter !== undefined && (device || renderer === 'cpu'))
    throw inputError('an adapter cannot be chosen for the CPU renderer, or for a device that is given');
  if (renderer === 'cpu') return rendererOn(undefined);
  if (device) return rendererOn(Gpu.borrow(device));
  return renderer === 'gpu' || adapter !== undefined
    ? rendererOn(await Gpu.openAny({ adapter, isGuarded }))
    : hardwareElseCpu();
}
