/** Proves a GPU frame against the CPU reference, which plays the scene from its start on its own. */
import type { State } from '../circles/animation.js';
import { Circle, VELOCITY_WORDS } from '../circles/layout.js';
import { compareImages, describeComparison, type Comparison } from '../core/compare.js';
import type { Image } from '../core/image.js';
import type { CpuPainter } from './cpu-painter.js';

/** @internal */
export const CHECK_TOLERANCE = 1;

export interface FrameCheck extends Comparison {
  /** Every channel is within 1 level, and any animation's state has the same bits. */
  readonly passed: boolean;
  /** What is wrong, in words. */
  readonly problem?: string;
  readonly expected: Image;
  readonly actual: Image;
}

const FIELD_NAMES = {
  circles: ['x', 'y', 'z', 'radius', 'red', 'green', 'blue', 'opacity'],
  velocities: ['vx', 'vy', 'vz', 'vw'],
};

/** @internal The first value whose bits differ. */
export function stateMismatch(expected: State, actual: State): string | undefined {
  for (const [part, words] of [
    ['circles', Circle.words],
    ['velocities', VELOCITY_WORDS],
  ] as const) {
    const [cpu, gpu] = [expected[part], actual[part]];
    for (let i = 0; i < cpu.length; i++) {
      if (Object.is(cpu[i], gpu[i])) continue;
      const value = `${FIELD_NAMES[part][i % words]} of circle ${Math.floor(i / words)}`;
      return `the animation's state differs: ${value} is ${cpu[i]} on the CPU and ${gpu[i]} on the GPU`;
    }
  }
  return undefined;
}

/** @internal */
export async function checkFrame(
  reference: CpuPainter,
  frame: number,
  actual: Image,
  gpuState?: State,
): Promise<FrameCheck> {
  const state = await reference.advanceTo(frame, gpuState);
  const expected = await reference.draw(state, frame);
  const comparison = compareImages(expected, actual, { tolerance: CHECK_TOLERANCE });
  const problem = [
    comparison.maxError > CHECK_TOLERANCE && describeComparison(comparison),
    gpuState && gpuState !== state && stateMismatch(state, gpuState),
  ]
    .filter(Boolean)
    .join('; ');
  return { ...comparison, passed: !problem, ...(problem && { problem }), expected, actual };
}
