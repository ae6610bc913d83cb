import type { Size } from '../core/image.js';
import type { FrameOptions } from '../options/frames.js';
import type { RenderedFrame } from '../render/frames.js';

/** An output that takes frames. */
export interface Sink {
  readonly format: NonNullable<FrameOptions['format']>;
  /** How many calls of `write` may be under way at once. */
  readonly concurrency: number;
  /** Writes a frame, whose data may be overwritten once this has resolved. */
  write(frame: RenderedFrame): Promise<void>;
  /** Completes the output. It is called after the last write has ended. */
  finish?(): Promise<void>;
  /** Discards the output. It is called in place of `finish` when the run has failed. */
  abandon?(): Promise<void>;
}

/** What a movie file must know before its first frame. */
export interface Movie extends Size {
  readonly frames: number;
  readonly fps: number;
}
