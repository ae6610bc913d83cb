/** A scene open on the GPU. Each frame is one submission: draw every pass, encode, and copy out. */
import { setImmediate } from 'node:timers/promises';
import { awaitedLater } from '../core/errors.js';
import type { Image, Patch } from '../core/image.js';
import { CommandQueue, type Batch, type StageTimes } from '../gpu/commands.js';
import type { Gpu } from '../gpu/device.js';
import type { Dispatch } from '../gpu/kernel.js';
import { RenderTarget } from '../gpu/target.js';
import { isTransparent } from '../scene/background.js';
import type { Layout } from '../scene/layout.js';
import { disposeAll, type FrameAfter, type GpuPass } from '../scene/pass.js';
import { isStacked, type Scene } from '../scene/scene.js';
import { addTimes, groundOf, listPasses, type PlacedPass } from './pass-views.js';
import { GpuPngEncoder } from './png/gpu-encoder.js';
import { compileStacking, GpuStack } from './stack.js';

/** What to bring back from the GPU with each frame. With `isVector`, the overlay is left out. With `isLent`, a PNG is in spare memory. */
export type Outputs = Readonly<Partial<Record<'image' | 'png' | 'states' | 'isVector' | 'isLent', boolean>>>;

export interface Drawn {
  readonly image?: Image;
  readonly png?: Uint8Array;
  /** What a check compares for each pass, beside the picture. */
  readonly states?: readonly unknown[];
  /** Why a user's WGSL has left nothing to see, if it has. */
  readonly whyBlank?: string;
  readonly times: StageTimes;
}

interface OpenPass extends PlacedPass {
  readonly drawer: GpuPass;
  /** The dispatches that lay the pass over those before it. */
  readonly stacking?: Promise<readonly Dispatch[]>;
}

interface OverlayWriter {
  dispatchesFor(frame: number, layout: Layout): Promise<Dispatch[]>;
  dispose(): void;
}

async function openOverlay(gpu: Gpu, target: RenderTarget, { background }: Scene): Promise<OverlayWriter> {
  const [{ PatchWriter }, { patchSource }] = await Promise.all([
    import('./overlay/patch-writer.js'),
    import('./overlay/patches.js'),
  ]);
  const writer = await PatchWriter.create(gpu, target);
  const patchesAt = patchSource(background);
  let last: { patches: readonly Patch[]; dispatches: Dispatch[] } | undefined;
  return {
    async dispatchesFor(frame, layout) {
      const patches = await patchesAt(frame, layout);
      if (last?.patches !== patches) last = { patches, dispatches: writer.prepare(patches) };
      return last.dispatches;
    },
    dispose: () => writer.dispose(),
  };
}

export class GpuScene {
  /** The last frame's overlay, which a pass that fails leaves under way. */
  private overlayDrawn: Promise<Dispatch[]> | undefined;

  private constructor(
    readonly queue: CommandQueue,
    readonly target: RenderTarget,
    private readonly passes: readonly OpenPass[],
    private readonly stacks: readonly GpuStack[],
    private readonly outputs: Outputs,
    private readonly overlay: Promise<OverlayWriter> | undefined,
    private readonly encoder: Promise<GpuPngEncoder> | undefined,
  ) {}

  /**
   * Starts compiling, so that the driver works while the first frame's data is made. It can then draw any layout of this
   * size, though where passes are stacked, the panels must stay in their places.
   */
  static async open(
    given: Gpu,
    scene: Scene,
    layout: Layout,
    outputs: Outputs = {},
    frameAfter: FrameAfter = () => undefined,
  ): Promise<GpuScene> {
    const gpu = listPasses(scene).some(({ pass }) => pass.hasUserCode) ? await given.guarded() : given;
    const queue = new CommandQueue(gpu);
    const target = new RenderTarget(gpu, layout.size);
    const stacks = isStacked(scene)
      ? scene.panels.map(({ passes }, i) => new GpuStack(gpu, layout.views[i].area, passes.length))
      : [];
    const context = { ...groundOf(scene), queue, frameAfter, isChecked: outputs.states === true };
    const passes = await Promise.all(
      listPasses(scene).map(async (placed) => {
        const { pass, panel, place } = placed;
        const stack = stacks.at(panel);
        const stacking =
          stack &&
          awaitedLater(
            compileStacking(gpu).then((kernel) =>
              stack.prepare(kernel, place, pass.spread ?? 0, scene.background, target),
            ),
          );
        return { ...placed, stacking, drawer: await pass.onGpu({ ...context, target: stack?.drawn ?? target }) };
      }),
    );
    const overlay = layout.margins && !outputs.isVector ? awaitedLater(openOverlay(gpu, target, scene)) : undefined;
    const encoder = outputs.png
      ? awaitedLater(GpuPngEncoder.create(queue, target, isTransparent(scene.background)))
      : undefined;
    return new GpuScene(queue, target, passes, stacks, outputs, overlay, encoder);
  }

  /** Records every pass, and returns the times of any work that had to be waited for. */
  async record(frame: number, layout: Layout, batch: Batch, signal?: AbortSignal): Promise<StageTimes> {
    const times: StageTimes = {};
    if (this.passes.length > 1) for (const pass of this.passes) pass.drawer.expect?.(frame, pass.viewAt(layout, frame));
    // The overlay is drawn on this thread, once the passes have given the others their work.
    this.overlayDrawn =
      this.overlay &&
      awaitedLater(Promise.all([this.overlay, setImmediate()]).then(([writer]) => writer.dispatchesFor(frame, layout)));
    for (const [i, pass] of this.passes.entries()) {
      // A pass may submit work of its own to the panel's target, so the one beneath it must have left that.
      const passBatch = this.passes.at(i + 1)?.panel === pass.panel ? this.queue.batch({ timed: true }) : batch;
      addTimes(times, await pass.drawer.draw(frame, pass.viewAt(layout, frame), passBatch, signal));
      if (pass.stacking) passBatch.run(await pass.stacking);
      if (passBatch !== batch) addTimes(times, await passBatch.submit());
    }
    if (this.overlayDrawn) batch.run(await this.overlayDrawn);
    return times;
  }

  /** Resolves when the next frame may be started, which can be long before this one is `finished`. */
  async start(frame: number, layout: Layout, signal?: AbortSignal): Promise<{ finished: Promise<Drawn> }> {
    const batch = this.queue.batch({ timed: true });
    const earlier = await this.record(frame, layout, batch, signal);
    const explanations = this.passes.map(({ drawer }) => drawer.explainBlank?.(batch));
    const collectPng = (await this.encoder)?.record(batch, this.outputs.isLent);
    const image = this.outputs.image ? this.target.download(batch) : undefined;
    const states = this.outputs.states ? this.passes.map(({ drawer }) => drawer.downloadState?.(batch)) : undefined;
    const collect = async (times: StageTimes) => ({
      image,
      states,
      whyBlank: explanations.map((explain) => explain?.()).find(Boolean),
      png: await collectPng?.(),
      times: addTimes(earlier, times),
    });
    return { finished: batch.submit().then(collect) };
  }

  async dispose(): Promise<void> {
    for (const { drawer, stacking } of this.passes) await Promise.allSettled([drawer.dispose(), stacking]);
    await Promise.allSettled([this.overlayDrawn]);
    await disposeAll(this.overlay, this.encoder, ...this.stacks, this.target, this.queue);
  }
}
