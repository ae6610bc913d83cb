import type { Image, Size } from '../core/image.js';
import type { StageTimes } from '../gpu/commands.js';
import type { Script } from './scene.js';

export interface Painted {
  readonly image?: Image;
  /** Only where the painter has compressed it itself. */
  readonly png?: Uint8Array;
  /** What a check compares beside the picture, where it was asked for. */
  readonly state?: unknown;
  readonly times: StageTimes;
}

/** Draws one scene's frames in rising order, on the GPU or on the CPU. */
export interface Painter {
  /** Resolves when the next frame may be started, which can be long before this one is `finished`. */
  start(frame: number): Promise<{ finished: Promise<Painted> }>;
  dispose(): Promise<void>;
}

export function cpuPainter(script: Script, size: Size, signal?: AbortSignal): Painter {
  const playback = script.onCpu(size, signal);
  return {
    start: async (frame) => ({ finished: Promise.resolve(await playback.paint(frame)) }),
    dispose: () => playback.dispose(),
  };
}
