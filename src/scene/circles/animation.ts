/** What an animation is. The same step is written twice, in WGSL and in TypeScript, and must give the same bits. */
import { inputError } from '../../core/errors.js';
import { withDefaults } from '../../options/option.js';
import { STEP_OPTIONS, type StepOptions } from '../../options/particles.js';

/** Everything that a step may change. */
export interface State {
  /** Records of `Circle`. */
  readonly circles: Float32Array;
  /** VELOCITY_WORDS floats per circle, or empty in a still scene. */
  readonly velocities: Float32Array;
}

export interface Animation {
  /** Defines `advance` for wgsl/render/circles/animate.wgsl: a path under wgsl/, or a user's code. */
  readonly wgsl: string | { readonly name: string; readonly code: string };
  /** One step of every circle, on the CPU. A user's animation has none. */
  readonly step?: (state: State, table: Float32Array) => void;
  /** For `random` in the WGSL. */
  readonly seed?: number;
}

/** A scene before its first step. */
export interface InitialState extends State {
  /** Constants for the animation. */
  readonly table: Float32Array;
}

/** Circles in a buffer of the caller's. */
export interface LentCircles extends Omit<InitialState, 'circles'> {
  readonly buffer: GPUBuffer;
  readonly count: number;
}

export const NOTHING = new Float32Array(0);

export function stillState(circles: Float32Array): InitialState {
  return { circles, velocities: NOTHING, table: NOTHING };
}

export const DT = Math.fround(1 / 60);

/** `step` is the code itself. */
export function userAnimation(options: StepOptions): Animation | undefined {
  const { step, stepName, seed } = withDefaults(STEP_OPTIONS, options);
  if (step === undefined) return undefined;
  if (!/\badvance\b/.test(step))
    throw inputError(`${stepName} must define fn advance(before: Particle, index: u32) -> Particle`);
  return { wgsl: { name: stepName, code: step }, seed };
}
