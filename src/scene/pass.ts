/**
 * A pass draws one flat layer, or all the solids of a panel. It has a GPU renderer, a tuned CPU renderer, and a plain
 * reference that checks either. Frames are asked for in rising order. `State` is what a renderer computed on the way
 * to its pixels, which a check also compares.
 */
import type { Canvas } from '../core/image.js';
import type { StageCheck } from '../core/stages.js';
import type { Batch, CommandQueue, StageTimes } from '../gpu/commands.js';
import type { Gpu } from '../gpu/device.js';
import type { RenderTarget } from '../gpu/target.js';
import type { Background } from './background.js';
import type { ColorScale } from './color-scale.js';
import type { View } from './view.js';

/** The frame that will be drawn after this one, if any is. */
export type FrameAfter = (frame: number) => number | undefined;

interface PassContext {
  readonly frameAfter: FrameAfter;
  /** A pass that is stacked gives premultiplied floats, and has a transparent background. */
  readonly isStacked: boolean;
  readonly background: Background;
}

export interface GpuContext extends PassContext {
  /** Each frame's state will be asked for. */
  readonly isChecked: boolean;
  readonly queue: CommandQueue;
  readonly target: RenderTarget;
}

export interface GpuPass<State = unknown> {
  /**
   * Records what draws the layer into the target, and returns the times of any work that it had to wait for.
   * The batch of the frame before must have been submitted.
   */
  draw(frame: number, view: View, batch: Batch, signal?: AbortSignal): Promise<StageTimes>;
  /** Starts on the host's work for a frame, while the passes before this one are drawn. */
  expect?(frame: number, view: View): void;
  /**
   * Returns the state, which is filled once the batch has completed, or undefined if the picture is all that there is
   * to check.
   */
  downloadState?(batch: Batch): State | undefined;
  /**
   * Returns a function to call once the batch has completed. It says why the layer shows nothing, where that is a
   * likely mistake.
   */
  explainBlank?(batch: Batch): (() => string | undefined) | undefined;
  dispose(): Promise<void>;
}

export interface CpuContext extends PassContext {
  readonly signal?: AbortSignal;
}

export interface CpuPass<State = unknown> {
  draw(frame: number, view: View, image: Canvas): Promise<{ times: StageTimes; state?: State }>;
  dispose?(): void;
}

export interface ReferenceContext extends CpuContext {
  /** The renderer under test. */
  readonly checked: 'gpu' | 'cpu';
}

export interface ReferencePass<State = unknown> {
  /** Draws the layer from its own results, and compares those with the renderer's. */
  draw(frame: number, view: View, image: Canvas, state?: State): Promise<StageCheck[]>;
  dispose?(): void;
}

export type Pixel = readonly [x: number, y: number];

export interface PixelRequest {
  readonly gpu: Gpu | undefined;
  readonly frame: number;
  readonly view: View;
  readonly pixel: Pixel;
  readonly signal?: AbortSignal;
}

/** One row's part in a pixel. */
export interface Share {
  /** Which of the pass's layers has the row. The default is the first. */
  readonly member?: number;
  /** The row's place among the frame's particles, or among those of one `part` of it. */
  readonly index: number;
  readonly part?: number;
  readonly weight: number;
  /** The row's values, from a pass whose layer has no table to look them up in. */
  readonly values?: Readonly<Record<string, number | null>>;
}

export interface Shares {
  /** The rows' shares, nearest first. */
  readonly shares: readonly Share[];
  /** The share of whatever belongs to no row, such as a cell's edge. */
  readonly other?: number;
  readonly value?: number;
}

/** Gives one frame's values. Without `needsAll`, they may be only some that include the extremes. */
export type ValuesOf = (needsAll: boolean) => Promise<Float64Array>;

/** The values of a pass that colours a value in each pixel, so that its colour scale depends on the view. */
export interface PixelValues {
  /** Passes of one group share a scale. */
  readonly group: string;
  /** What an empty pixel holds in a grid that is saved. */
  readonly empty: number;
  /** The colour scale is of amounts in a unit of area, and not of those in a pixel. */
  readonly isDensity: boolean;
  /** Returns a frame's values, top row first, with NaN where a pixel is empty. */
  at(request: Omit<PixelRequest, 'pixel'>, needsAll: boolean): Promise<Float64Array>;
  fitScale(grids: readonly ValuesOf[]): Promise<ColorScale>;
}

export interface Pass {
  /** The key under which the pass's data is kept on the GPU between draws. */
  readonly owner: object;
  /** Empty pixels take the colour of any within this many pixels. */
  readonly spread?: number;
  readonly values?: PixelValues;
  /** Each frame follows from the last, so the pass can only be drawn forwards. */
  readonly isAnimated?: boolean;
  /** The pass runs a user's WGSL, and so needs a guarded device. */
  readonly hasUserCode?: boolean;
  onGpu(context: GpuContext): Promise<GpuPass>;
  onCpu(context: CpuContext): Promise<CpuPass>;
  reference(context: ReferenceContext): Promise<ReferencePass>;
  pick?(request: PixelRequest): Promise<Shares>;
  /** Returns a quicker and rougher pass, for while a view is moving. */
  draft?(): Pass;
}

/** The modules of one kind of pass, each of which is loaded when it is first needed. */
export interface PassModules<Data> {
  gpu(): Promise<{ openOnGpu(data: Data, context: GpuContext): GpuPass }>;
  cpu(): Promise<{ openOnCpu(data: Data, context: CpuContext): CpuPass }>;
  reference(): Promise<{ openReference(data: Data, context: ReferenceContext): ReferencePass }>;
  pick?: () => Promise<{ pick(data: Data, request: PixelRequest): Promise<Shares> }>;
}

export function passOf<Data extends object>(data: Data, modules: PassModules<Data>): Pass {
  const { pick } = modules;
  return {
    owner: data,
    onGpu: async (context) => (await modules.gpu()).openOnGpu(data, context),
    onCpu: async (context) => (await modules.cpu()).openOnCpu(data, context),
    reference: async (context) => (await modules.reference()).openReference(data, context),
    pick: pick && (async (request) => (await pick()).pick(data, request)),
  };
}

interface Owner {
  dispose(): void;
}

/** Disposes of each owner in turn. It skips a promise that was rejected, since nothing was made. */
export async function disposeAll(...owners: (Owner | Promise<Owner | undefined> | undefined)[]): Promise<void> {
  for (const owner of owners) (await Promise.resolve(owner).catch(() => undefined))?.dispose();
}
