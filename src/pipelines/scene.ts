/** What the renderers draw, whatever it came from. */
import type { Image, Size } from '../core/image.js';
import type { Canvas } from '../gpu/canvas.js';
import type { Batch, CommandQueue, StageTimes } from '../gpu/commands.js';

/** Something to draw. One scene can be drawn any number of times, at any size, by any renderer. */
export interface Scene {
  readonly name: string;
  /** The frames that it holds, or undefined if it has no end. */
  readonly frameCount: number | undefined;
  /** @internal */
  readonly script: Script;
}

/** @internal A scene's two ways to its frames, which are asked for in rising order. `State` is what a check also compares. */
export interface Script<State = unknown> {
  readonly isTransparent: boolean;
  /** It has no CPU version. */
  readonly needsGpu?: boolean;
  onGpu(queue: CommandQueue, canvas: Canvas): GpuPlayback<State>;
  onCpu(size: Size, signal?: AbortSignal): CpuPlayback<State>;
}

/** @internal */
export interface GpuPlayback<State = unknown> {
  /** Records what draws the frame into the canvas. Returns the times of any work that had to be waited for first. */
  record(frame: number, batch: Batch): Promise<StageTimes | undefined>;
  /** Filled once the batch has completed. Undefined where the picture is all that there is to check. */
  downloadState(batch: Batch): State | undefined;
  dispose(): Promise<void>;
}

/** @internal */
export interface CpuPlayback<State = unknown> {
  /** Given the GPU's state, also says what is wrong with it. */
  paint(frame: number, gpuState?: State): Promise<{ image: Image; times: StageTimes; problem?: string }>;
  dispose(): Promise<void>;
}
