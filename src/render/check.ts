/** Proves a frame against the CPU reference, which plays the scene from its start on its own. */
import { CHECK_TOLERANCE, compareImages, describeComparison, type Comparison } from '../core/compare.js';
import type { Image } from '../core/image.js';
import type { StageCheck } from '../core/stages.js';
import type { Layer, Scene } from '../scene/scene.js';
import type { View } from '../scene/view.js';
import type { ReferenceContext, ReferenceLayer } from './layer.js';
import { renderersOf } from './layers.js';
import type { PickedParticle } from './picking/pick.js';

export interface FrameCheck extends Comparison {
  /** Every channel is within 1 level, and every stage on the way gave the reference's result. */
  readonly passed: boolean;
  /** What is wrong, in words. */
  readonly problem?: string;
  /** What was compared, and how. */
  readonly stages: readonly StageCheck[];
  /** In a failed check, those that should make the worst pixel. */
  readonly particles?: readonly PickedParticle[];
  readonly expected: Image;
  readonly actual: Image;
}

/** @internal A scene open for checking, where each layer's reference draws it. */
export class ReferenceScene {
  private constructor(private readonly layers: readonly ReferenceLayer[]) {}

  static async open(
    { layers, background }: Scene,
    { checked = 'gpu', frameAfter = () => undefined, signal }: Partial<ReferenceContext> = {},
  ): Promise<ReferenceScene> {
    const open = async (layer: Layer) =>
      (await renderersOf(layer).reference()).openReference(layer, { background, checked, frameAfter, signal });
    return new ReferenceScene(await Promise.all(layers.map(open)));
  }

  /** `states` are what the renderer under test computed for each layer. */
  async draw(frame: number, view: View, states?: readonly unknown[]): Promise<{ image: Image; stages: StageCheck[] }> {
    const { width, height } = view.size;
    const image = { width, height, pixels: new Uint8Array(4 * width * height) };
    const stages: StageCheck[] = [];
    for (const [i, layer] of this.layers.entries()) stages.push(...(await layer.draw(frame, view, image, states?.[i])));
    return { image, stages };
  }

  async check(frame: number, view: View, actual: Image, states?: readonly unknown[]): Promise<FrameCheck> {
    const { image: expected, stages } = await this.draw(frame, view, states);
    const comparison = compareImages(expected, actual, { tolerance: CHECK_TOLERANCE });
    const problems = stages.flatMap(({ stage, problem }) =>
      problem ? [`the stage "${stage}" is wrong: ${problem}`] : [],
    );
    if (comparison.differingPixels > 0) problems.push(describeComparison(comparison));
    const problem = problems.join('; ');
    return { ...comparison, passed: !problem, ...(problem && { problem }), stages, expected, actual };
  }

  dispose(): void {
    for (const layer of this.layers) layer.dispose?.();
  }
}
