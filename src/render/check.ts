/** Proves a GPU frame against the CPU reference, which plays the scene from its start on its own. */
import { compareImages, describeComparison, type Comparison } from '../core/compare.js';
import type { Image } from '../core/image.js';
import type { PickedParticle } from './picking/pick.js';

/** @internal */
export const CHECK_TOLERANCE = 1;

export interface FrameCheck extends Comparison {
  /** Every channel is within 1 level, and any animation's state or mesh is the reference's. */
  readonly passed: boolean;
  /** What is wrong, in words. */
  readonly problem?: string;
  /** In a failed check, those that should make the worst pixel. */
  readonly particles?: readonly PickedParticle[];
  readonly expected: Image;
  readonly actual: Image;
}

/** @internal */
export function checkFrame(
  { image: expected, problems }: { image: Image; problems: readonly string[] },
  actual: Image,
): FrameCheck {
  const comparison = compareImages(expected, actual, { tolerance: CHECK_TOLERANCE });
  const problem = [comparison.maxError > CHECK_TOLERANCE && describeComparison(comparison), ...problems]
    .filter(Boolean)
    .join('; ');
  return { ...comparison, passed: !problem, ...(problem && { problem }), expected, actual };
}
