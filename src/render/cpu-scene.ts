/** A scene open on the CPU renderer. */
import type { Image } from '../core/image.js';
import type { StageTimes } from '../gpu/commands.js';
import type { Layer, Scene } from '../scene/scene.js';
import type { View } from '../scene/view.js';
import type { CpuContext, CpuLayer } from './layer.js';
import { renderersOf } from './layers.js';

export class CpuScene {
  private constructor(private readonly layers: readonly CpuLayer[]) {}

  static async open(
    { layers, background }: Scene,
    { frameAfter = () => undefined, signal }: Partial<CpuContext> = {},
  ): Promise<CpuScene> {
    const open = async (layer: Layer) =>
      (await renderersOf(layer).cpu()).openOnCpu(layer, { background, frameAfter, signal });
    return new CpuScene(await Promise.all(layers.map(open)));
  }

  async draw(frame: number, view: View): Promise<{ image: Image; times: StageTimes; states: unknown[] }> {
    const { width, height } = view.size;
    const image = { width, height, pixels: new Uint8Array(4 * width * height) };
    const times: StageTimes = {};
    const states: unknown[] = [];
    for (const layer of this.layers) {
      const drawn = await layer.draw(frame, view, image);
      Object.assign(times, drawn.times);
      states.push(drawn.state);
    }
    return { image, times, states };
  }

  dispose(): void {
    for (const layer of this.layers) layer.dispose?.();
  }
}
