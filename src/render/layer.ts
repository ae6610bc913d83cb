/**
 * Each kind of layer has a GPU renderer, a tuned CPU renderer, and a plain reference that checks either. Frames are asked
 * for in rising order. `State` is what a renderer computed on the way to its pixels, which a check also compares.
 */
import type { Image } from '../core/image.js';
import type { StageCheck } from '../core/stages.js';
import type { Batch, CommandQueue, StageTimes } from '../gpu/commands.js';
import type { Background } from '../scene/background.js';
import type { View } from '../scene/view.js';
import type { RenderTarget } from './target.js';

/** The frame that will be drawn after this one, if any is. */
export type FrameAfter = (frame: number) => number | undefined;

export interface GpuContext {
  readonly frameAfter: FrameAfter;
  /** Each frame's state will be asked for. */
  readonly isChecked: boolean;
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
  /** Call the result once the batch has completed. It says why the layer shows nothing, where that is a likely mistake. */
  explainBlank?(batch: Batch): (() => string | undefined) | undefined;
  dispose(): Promise<void>;
}

export interface CpuContext {
  readonly frameAfter: FrameAfter;
  readonly background: Background;
  readonly signal?: AbortSignal;
}

export interface CpuLayer<State = unknown> {
  draw(frame: number, view: View, image: Image): Promise<{ times: StageTimes; state?: State }>;
  dispose?(): void;
}

export interface ReferenceContext extends CpuContext {
  /** The renderer under test. */
  readonly checked: 'gpu' | 'cpu';
}

export interface ReferenceLayer<State = unknown> {
  /** Draws the layer from its own results, and compares those with the renderer's. */
  draw(frame: number, view: View, image: Image, state?: State): Promise<StageCheck[]>;
  dispose?(): void;
}

interface Owner {
  dispose(): void;
}

/** One that failed to be made has nothing to dispose. */
export async function disposeAll(...owners: (Owner | Promise<Owner | undefined> | undefined)[]): Promise<void> {
  for (const owner of owners) (await Promise.resolve(owner).catch(() => undefined))?.dispose();
}
