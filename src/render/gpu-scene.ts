/** A scene open on the GPU. Each frame is one submission: draw every layer, encode, and copy out. */
import { awaitedLater } from '../core/errors.js';
import type { Image, Size } from '../core/image.js';
import { CommandQueue, type Batch, type StageTimes } from '../gpu/commands.js';
import type { Gpu } from '../gpu/device.js';
import { isTransparent } from '../scene/background.js';
import type { Scene } from '../scene/scene.js';
import type { View } from '../scene/view.js';
import { disposeAll, type FrameAfter, type GpuLayer } from './layer.js';
import { renderersOf } from './layers.js';
import { GpuPngEncoder } from './png/gpu-encoder.js';
import { RenderTarget } from './target.js';

/** What to bring back from the GPU with each frame. */
export type Outputs = Readonly<Partial<Record<'image' | 'png' | 'states', boolean>>>;

export interface Drawn {
  readonly image?: Image;
  readonly png?: Uint8Array;
  /** For each layer, what a check compares beside the picture. */
  readonly states?: readonly unknown[];
  /** Why a user's WGSL has left nothing to see, if it has. */
  readonly whyBlank?: string;
  readonly times: StageTimes;
}

export class GpuScene {
  private constructor(
    readonly queue: CommandQueue,
    readonly target: RenderTarget,
    private readonly layers: readonly GpuLayer[],
    private readonly outputs: Outputs,
    private readonly encoder: Promise<GpuPngEncoder> | undefined,
  ) {}

  /** Starts compiling, so that the driver works while the first frame's data is made. */
  static async open(
    gpu: Gpu,
    { layers, background }: Scene,
    size: Size,
    outputs: Outputs = {},
    frameAfter: FrameAfter = () => undefined,
  ): Promise<GpuScene> {
    const modules = await Promise.all(layers.map((layer) => renderersOf(layer).gpu()));
    const [queue, target] = [new CommandQueue(gpu), new RenderTarget(gpu, size)];
    const context = { queue, target, background, frameAfter, isChecked: outputs.states === true };
    const opened = layers.map((layer, i) => modules[i].openOnGpu(layer, context));
    const encoder = outputs.png
      ? awaitedLater(GpuPngEncoder.create(queue, target, isTransparent(background)))
      : undefined;
    return new GpuScene(queue, target, opened, outputs, encoder);
  }

  /** Records every layer, and returns the times of any work that had to be waited for. */
  async record(frame: number, view: View, batch: Batch, signal?: AbortSignal): Promise<StageTimes> {
    const times: StageTimes = {};
    for (const layer of this.layers) Object.assign(times, await layer.draw(frame, view, batch, signal));
    return times;
  }

  /** Resolves when the next frame may be started, which can be long before this one is `finished`. */
  async start(frame: number, view: View, signal?: AbortSignal): Promise<{ finished: Promise<Drawn> }> {
    const batch = this.queue.batch({ timed: true });
    const earlier = await this.record(frame, view, batch, signal);
    const explanations = this.layers.map((layer) => layer.explainBlank?.(batch));
    const collectPng = (await this.encoder)?.record(batch);
    const image = this.outputs.image ? this.target.download(batch) : undefined;
    const states = this.outputs.states ? this.layers.map((layer) => layer.downloadState?.(batch)) : undefined;
    const collect = async (times: StageTimes) => ({
      image,
      states,
      whyBlank: explanations.map((explain) => explain?.()).find(Boolean),
      png: await collectPng?.(),
      times: {
        ...earlier,
        ...Object.fromEntries(Object.entries(times).map(([stage, ms]) => [stage, ms + (earlier[stage] ?? 0)])),
      },
    });
    return { finished: batch.submit().then(collect) };
  }

  async dispose(): Promise<void> {
    for (const layer of this.layers) await layer.dispose();
    await disposeAll(this.encoder, this.target, this.queue);
  }
}
