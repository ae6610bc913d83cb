import type { AdapterInfo } from '../core/adapter.js';
import { cpus } from 'node:os';
import { inputError, messageOf } from '../core/errors.js';
import { findSystemAdapter } from '../gpu/adapters.js';
import { Gpu } from '../gpu/device.js';
import { drawFrames, type Frame, type FrameOptions } from './frames.js';
import type { Scene } from './scene.js';

export interface RendererOptions {
  /** `auto` (the default) takes a hardware GPU, else the CPU. `gpu` also takes a software driver, or fails. */
  readonly renderer?: 'auto' | 'gpu' | 'cpu';
  /** One of several GPUs: its number in `render doctor`, or part of its name. */
  readonly adapter?: string;
  /** Draw on this device. It stays the caller's, and is not destroyed. */
  readonly device?: GPUDevice;
}

export interface Renderer {
  readonly kind: 'gpu' | 'cpu';
  readonly adapter: AdapterInfo;
  /** Why `auto` chose the CPU, if it did. */
  readonly fallbackReason?: string;
  /** A scene's frames, in order. Leaving the loop early frees everything that they hold. */
  frames(scene: Scene, options?: FrameOptions): AsyncGenerator<Frame, void>;
  /** The one frame at `options.start`. */
  frame(scene: Scene, options?: Omit<FrameOptions, 'frames'>): Promise<Frame>;
  dispose(): void;
  /** @internal Undefined for the CPU renderer. */
  readonly gpu: Gpu | undefined;
}

/** @internal With no `gpu`, the CPU reference draws. */
export function rendererOn(gpu: Gpu | undefined, fallbackReason?: string): Renderer {
  const disposal = new AbortController();
  const frames: Renderer['frames'] = (scene, options = {}) => {
    const signal = options.signal ? AbortSignal.any([disposal.signal, options.signal]) : disposal.signal;
    return drawFrames(gpu, scene, { ...options, signal });
  };
  return {
    kind: gpu ? 'gpu' : 'cpu',
    adapter: gpu?.info ?? { name: cpus().at(0)?.model.trim() ?? 'CPU', software: true, driver: 'the CPU reference' },
    fallbackReason,
    gpu,
    frames,
    async frame(scene, options) {
      for await (const frame of frames(scene, { ...options, frames: 1 })) return frame;
      throw new Error('a scene gave no frame');
    },
    dispose() {
      disposal.abort(inputError('the renderer has been disposed'));
      gpu?.dispose();
    },
  };
}

async function hardwareElseCpu(): Promise<Renderer> {
  try {
    const found = await findSystemAdapter();
    return found && !found.info.software
      ? rendererOn(await Gpu.open(found))
      : rendererOn(undefined, 'no GPU was found');
  } catch (error) {
    return rendererOn(undefined, messageOf(error));
  }
}

export async function createRenderer(options: RendererOptions = {}): Promise<Renderer> {
  if (typeof options !== 'object') throw inputError("the options must be an object, such as { renderer: 'gpu' }");
  const { renderer = 'auto', adapter, device } = options;
  if (adapter !== undefined && (device || renderer === 'cpu'))
    throw inputError('an adapter cannot be chosen for the CPU renderer, or for a device that is given');
  switch (renderer) {
    case 'cpu':
      return rendererOn(undefined);
    case 'gpu':
      return rendererOn(device ? Gpu.borrow(device) : await Gpu.openAny({ adapter }));
    case 'auto':
      return (device ?? adapter) === undefined
        ? hardwareElseCpu()
        : createRenderer({ renderer: 'gpu', adapter, device });
    default:
      throw inputError(`the renderer must be auto, gpu or cpu, not ${String(renderer)}`);
  }
}
