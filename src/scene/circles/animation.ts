/** What an animation is. The same step is written twice, in WGSL and for the CPU, and must give the same bits. */
import type { Span } from '../../core/math.js';
import type { Task } from '../../core/parallel.js';
import type { UserCode } from '../../gpu/shader.js';

/** Everything that a step may change. */
export interface State {
  /** Records of `Circle`. */
  readonly circles: Float32Array;
  /** VELOCITY_WORDS floats per circle, or empty in a still scene. */
  readonly velocities: Float32Array;
  /** The circles of earlier frames, oldest first, from which trails are drawn. */
  readonly past?: readonly Float32Array[];
}

export interface Animation {
  /** A built-in animation defines `advance` in this file under wgsl/, and takes the same step on the CPU. */
  readonly wgsl?: string;
  readonly step?: (state: State, table: Float32Array, seed: number) => void;
  /**
   * Takes a span of the circles through many steps. Where circles are independent, this lets all cores share the work.
   */
  readonly leap?: Task<[Span, State, Float32Array, number], void>;
  readonly user?: UserCode;
  /** The user's overrides, with their defaults as the code spells them. */
  readonly parameters?: Readonly<Record<string, string>>;
  readonly hasSpawn?: boolean;
  /** Which other particles a step looks at: those within REACH, those it names, and perhaps all of them. */
  readonly sees?: Readonly<Partial<Record<'neighbors' | 'all', boolean>>>;
  /** The user's code has variables that would outlive a step, if one dispatch took several. */
  readonly hasVariables?: boolean;
  /** The number of steps in a frame. The default is 1. */
  readonly substeps?: number;
  /** The seed of `random` in the WGSL. */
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

/** The most particles that can interact, since they must all fit in one binding. */
export const MAX_INTERACTING = 2 ** 22;
