/** A scene open on the CPU renderer. */
import { paste, type Canvas, type Image } from '../core/image.js';
import type { StageTimes } from '../gpu/commands.js';
import type { Layout } from '../scene/layout.js';
import type { CpuContext, CpuPass } from '../scene/pass.js';
import { isStacked, type Scene } from '../scene/scene.js';
import type { View } from '../scene/view.js';
import { cpuStack, type HostStack } from './host-stack.js';
import type { PatchSource } from './overlay/patches.js';
import { addTimes, groundOf, listPasses, type PlacedPass } from './pass-views.js';

export interface HostOptions extends Partial<Pick<CpuContext, 'frameAfter' | 'signal'>> {
  /** Whether the overlay is left out, to be drawn as vectors. */
  readonly isVector?: boolean;
}

/** Makes a picture from its passes on the CPU, for the CPU renderer and for the reference. */
export class Compositor {
  readonly passes: readonly PlacedPass[];
  private patchesAt: PatchSource | undefined;

  constructor(
    private readonly scene: Scene,
    private readonly newStack: typeof cpuStack,
    private readonly isVector = false,
  ) {
    this.passes = listPasses(scene);
  }

  /**
   * Calls `draw` for each pass in turn, with its number, and composes the picture in `pixels`, which start as zeros.
   */
  async compose(
    frame: number,
    layout: Layout,
    draw: (pass: number, view: View, canvas: Canvas) => Promise<unknown>,
    pixels: Uint8Array = new Uint8Array(4 * layout.size.width * layout.size.height),
  ): Promise<Image> {
    const { scene, passes } = this;
    const { width, height } = layout.size;
    const image = { width, height, pixels };
    let stack: HostStack | undefined;
    for (const [i, placed] of passes.entries()) {
      const view = placed.viewAt(layout, frame);
      if (!isStacked(scene)) {
        await draw(i, view, image);
        continue;
      }
      const canvas = { ...view.size, pixels: new Float32Array(4 * view.size.width * view.size.height) };
      await draw(i, view, canvas);
      if (!stack || placed.place === 0) stack = this.newStack(layout.views[placed.panel].area, scene.background);
      stack.add(canvas, placed.pass.spread ?? 0);
      if (passes.at(i + 1)?.panel !== placed.panel) paste(image, stack.finish());
    }
    if (!layout.margins || this.isVector) return image;
    this.patchesAt ??= (await import('./overlay/patches.js')).patchSource(scene.background);
    for (const patch of await this.patchesAt(frame, layout)) paste(image, patch);
    return image;
  }
}

export class CpuScene {
  private constructor(
    private readonly compositor: Compositor,
    private readonly passes: readonly CpuPass[],
  ) {}

  static async open(
    scene: Scene,
    { frameAfter = () => undefined, signal, isVector }: HostOptions = {},
  ): Promise<CpuScene> {
    const compositor = new Compositor(scene, cpuStack, isVector);
    const context = { ...groundOf(scene), frameAfter, signal };
    return new CpuScene(compositor, await Promise.all(compositor.passes.map(({ pass }) => pass.onCpu(context))));
  }

  async draw(
    frame: number,
    layout: Layout,
    pixels?: Uint8Array,
  ): Promise<{ image: Image; times: StageTimes; states: unknown[] }> {
    const times: StageTimes = {};
    const states: unknown[] = [];
    const drawPass = async (i: number, view: View, canvas: Canvas) => {
      const drawn = await this.passes[i].draw(frame, view, canvas);
      addTimes(times, drawn.times);
      states.push(drawn.state);
    };
    const image = await this.compositor.compose(frame, layout, drawPass, pixels);
    return { image, times, states };
  }

  dispose(): void {
    for (const pass of this.passes) pass.dispose?.();
  }
}
