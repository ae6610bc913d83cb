import type { State } from '../circles/animation.js';
import type { Image } from '../core/image.js';
import type { StageTimes } from '../gpu/commands.js';

export interface Painted {
  readonly image?: Image;
  /** Only where the painter has compressed it itself. */
  readonly png?: Uint8Array;
  /** The animation's state, where it was asked for. */
  readonly state?: State;
  readonly times: StageTimes;
}

/** Draws one scene's frames in rising order, on the GPU or on the CPU. */
export interface Painter {
  /** Resolves when the next frame may be started, which can be long before this one is `finished`. */
  start(frame: number): Promise<{ finished: Promise<Painted> }>;
  dispose(): Promise<void>;
}
