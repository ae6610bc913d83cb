/** The records and sizes that the animation kernels and their host share. */
import { struct, wgslConstants } from '../../core/struct.js';
import type { ShaderText } from '../../gpu/shader.js';
import type { Animation } from '../../scene/circles/animation.js';
import { Circle } from '../../scene/circles/layout.js';

/** Threads from `first_thread` take `steps` steps. `first` and `count` place their slice among `total` particles. */
export const StepJob = struct('StepJob', {
  first: 'u32',
  count: 'u32',
  total: 'u32',
  first_thread: 'u32',
  steps: 'u32',
  steps_before: 'u32',
  spawns: 'u32',
  seed: 'u32',
  zero: 'u32',
});

/** A cell's bucket is its coordinates times the strides, modulo the number of buckets. */
export const GridJob = struct('GridJob', { strides: 'vec2u', buckets: 'u32', count: 'u32', zero: 'u32' });

/**
 * The starts past the last bucket's, so that a row of cells may run over the end. One more word says whether the
 * particles have depth.
 */
export const SPARE_STARTS = 15;
/** A bucket with this many particles is a crowd. */
export const CROWD = 1024;

export function animationLayout({ substeps = 1 }: Pick<Animation, 'substeps'> = {}): ShaderText {
  return {
    name: 'render/animation/layout.ts',
    code: [Circle.wgsl, StepJob.wgsl, GridJob.wgsl, wgslConstants({ SPARE_STARTS, CROWD, SUBSTEPS: substeps })].join(
      '\n',
    ),
  };
}
