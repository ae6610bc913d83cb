/** Proves a frame against the CPU reference, which plays the scene from its start on its own. */
import { CHECK_TOLERANCE, compareImages, describeComparison, type Comparison } from '../core/compare.js';
import type { Image } from '../core/image.js';
import type { StageCheck } from '../core/stages.js';
import type { Layout } from '../scene/layout.js';
import type { ReferenceContext, ReferencePass } from '../scene/pass.js';
import type { Scene } from '../scene/scene.js';
import { Compositor, type HostOptions } from './cpu-scene.js';
import { referenceStack } from './host-stack.js';
import { groundOf } from './pass-views.js';
import type { PickedParticle } from './pick.js';

export interface FrameCheck extends Comparison {
  /** Whether every channel is within 1 level, and every stage on the way gave the reference's result. */
  readonly passed: boolean;
  /** What is wrong, in words. */
  readonly problem?: string;
  /** What was compared, and how. */
  readonly stages: readonly StageCheck[];
  /** The particles that should make the worst pixel, if the check failed. */
  readonly particles?: readonly PickedParticle[];
  readonly expected: Image;
  readonly actual: Image;
}

/** @internal A scene open for checking, where each pass's reference draws it. */
export class ReferenceScene {
  private constructor(
    private readonly compositor: Compositor,
    private readonly passes: readonly ReferencePass[],
  ) {}

  static async open(
    scene: Scene,
    {
      checked = 'gpu',
      frameAfter = () => undefined,
      signal,
      isVector,
    }: HostOptions & Partial<Pick<ReferenceContext, 'checked'>> = {},
  ): Promise<ReferenceScene> {
    const compositor = new Compositor(scene, referenceStack, isVector);
    const context = { ...groundOf(scene), checked, frameAfter, signal };
    return new ReferenceScene(
      compositor,
      await Promise.all(compositor.passes.map(({ pass }) => pass.reference(context))),
    );
  }

  /** Draws the reference's frame. `states` are what the renderer under test computed for each pass. */
  async draw(
    frame: number,
    layout: Layout,
    states?: readonly unknown[],
  ): Promise<{ image: Image; stages: StageCheck[] }> {
    const stages: StageCheck[] = [];
    const image = await this.compositor.compose(frame, layout, async (i, view, canvas) =>
      stages.push(...(await this.passes[i].draw(frame, view, canvas, states?.[i]))),
    );
    return { image, stages };
  }

  async check(frame: number, layout: Layout, actual: Image, states?: readonly unknown[]): Promise<FrameCheck> {
    const { image: expected, stages } = await this.draw(frame, layout, states);
    const comparison = compareImages(expected, actual, { tolerance: CHECK_TOLERANCE });
    const problems = stages.flatMap(({ stage, problem }) =>
      problem ? [`the stage "${stage}" is wrong: ${problem}`] : [],
    );
    if (comparison.differingPixels > 0) problems.push(describeComparison(comparison));
    const problem = problems.join('; ');
    return { ...comparison, passed: !problem, ...(problem && { problem }), stages, expected, actual };
  }

  dispose(): void {
    for (const pass of this.passes) pass.dispose?.();
  }
}
