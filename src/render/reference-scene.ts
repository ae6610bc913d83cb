import type { Image } from '../core/image.js';
import type { StageTimes } from '../gpu/commands.js';
import type { Layer, Scene } from '../scene/scene.js';
import type { View } from '../scene/view.js';
import type { ReferenceContext, ReferenceLayer } from './layer.js';
import { renderersOf } from './layers.js';

/** A scene open on the CPU, where each layer's reference draws it. */
export class ReferenceScene {
  private constructor(private readonly layers: readonly ReferenceLayer[]) {}

  static async open(
    { layers, background }: Scene,
    { isPlain = true, frameAfter = () => undefined, signal }: Partial<ReferenceContext> = {},
  ): Promise<ReferenceScene> {
    const open = async (layer: Layer) =>
      (await renderersOf(layer).reference()).openReference(layer, { background, isPlain, frameAfter, signal });
    return new ReferenceScene(await Promise.all(layers.map(open)));
  }

  /** Given the GPU's states, also says what is wrong with them. */
  async draw(
    frame: number,
    view: View,
    gpuStates?: readonly unknown[],
  ): Promise<{ image: Image; times: StageTimes; problems: string[] }> {
    const { width, height } = view.size;
    const result = {
      image: { width, height, pixels: new Uint8Array(4 * width * height) },
      times: {},
      problems: [] as string[],
    };
    for (const [i, layer] of this.layers.entries()) {
      const { times, problem } = await layer.draw(frame, view, result.image, gpuStates?.[i]);
      Object.assign(result.times, times);
      if (problem) result.problems.push(problem);
    }
    return result;
  }

  dispose(): void {
    for (const layer of this.layers) layer.dispose?.();
  }
}
