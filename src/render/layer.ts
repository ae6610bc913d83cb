/** What draws one kind of layer. Frames are asked for in rising order. `State` is what a check also compares. */
import type { Image } from '../core/image.js';
import type { Batch, CommandQueue, StageTimes } from '../gpu/commands.js';
import type { Background } from '../scene/background.js';
import type { View } from '../scene/view.js';
import type { RenderTarget } from './target.js';

/** The frame that will be drawn after this one, if any is. */
export type FrameAfter = (frame: number) => number | undefined;

export interface GpuContext {
  readonly frameAfter: FrameAfter;
  readonly queue: CommandQueue;
  readonly target: RenderTarget;
  readonly background: Background;
}

export interface GpuLayer<State = unknown> {
  /**
   * Records what draws the layer into the target, and returns the times of any work that it had to wait for.
   * The batch of the frame before must have been submitted.
   */
  draw(frame: number, view: View, batch: Batch, signal?: AbortSignal): Promise<StageTimes>;
  /** Filled once the batch has completed. Undefined where the picture is all that there is to check. */
  downloadState?(batch: Batch): State | undefined;
  dispose(): Promise<void>;
}

export interface ReferenceContext {
  readonly frameAfter: FrameAfter;
  /** The picture is wanted as its definition gives it, for a check, and not from the CPU's tuned renderer. */
  readonly isPlain: boolean;
  readonly background: Background;
  readonly signal?: AbortSignal;
}

export interface ReferenceLayer<State = unknown> {
  /** Given the GPU's state, also says what is wrong with it. */
  draw(frame: number, view: View, image: Image, gpuState?: State): Promise<{ times: StageTimes; problem?: string }>;
  dispose?(): void;
}

interface Owner {
  dispose(): void;
}

/** One that failed to be made has nothing to dispose. */
export async function disposeAll(...owners: (Owner | Promise<Owner | undefined> | undefined)[]): Promise<void> {
  for (const owner of owners) (await Promise.resolve(owner).catch(() => undefined))?.dispose();
}
