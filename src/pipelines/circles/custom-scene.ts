/** Scenes of a caller's own circles, in the unit square, which their own WGSL may move. */
import { NOTHING, type Animation } from '../../circles/animation.js';
import { Circle, CIRCLE_BYTES, COLOR, RADIUS, VELOCITY_WORDS, X, Y } from '../../circles/layout.js';
import { inputError, requireInteger } from '../../core/errors.js';
import { Random, requireSeed } from '../../core/random.js';
import { MAX_ROWS } from '../../formats/tables/table.js';
import { Usage } from '../../gpu/flags.js';
import { chooseLook } from '../../particles/css.js';
import { markerRadius } from '../../particles/defaults.js';
import { DEFAULT_COLOR } from '../../particles/palettes.js';
import type { AppearanceOptions } from '../../particles/style.js';
import type { Scene } from '../scene.js';
import { circleScript, constantReel } from './script.js';

export interface StepOptions {
  /** WGSL that defines `fn advance(before: Particle, index: u32) -> Particle`, and perhaps `spawn` like it. */
  readonly step?: string;
  /** What error messages call that WGSL. */
  readonly stepName?: string;
  readonly seed?: number;
}

export interface CustomSceneOptions extends AppearanceOptions, StepOptions {
  /**
   * Eight floats a circle, farthest first: x, y, z, radius, red, green, blue and opacity. A GPUBuffer, from the
   * renderer's device, is used where it lies, and a step changes it. Without this, `count` dots are scattered.
   */
  readonly circles?: Float32Array | GPUBuffer;
  /** The default is all that `circles` holds. */
  readonly count?: number;
  /** Four floats a circle, for the step. The default is zeros. */
  readonly velocities?: Float32Array;
}

/** @internal */
export function userAnimation({ step, stepName = 'step.wgsl', seed = 0 }: StepOptions): Animation | undefined {
  if (step === undefined) return undefined;
  if (!/\badvance\b/.test(step))
    throw inputError(`${stepName} must define fn advance(before: Particle, index: u32) -> Particle`);
  return { wgsl: { name: stepName, code: step }, seed: requireSeed(seed) };
}

function scatter(count: number, seed: number): Float32Array {
  const random = new Random(seed);
  const circles = new Float32Array(count * Circle.words);
  const radius = markerRadius(count, 1024) / 1024;
  for (let at = 0; at < circles.length; at += Circle.words) {
    [circles[at + X], circles[at + Y], circles[at + RADIUS]] = [random.unit(), random.unit(), radius];
    circles.set(DEFAULT_COLOR, at + COLOR);
  }
  return circles;
}

export function customScene(options: CustomSceneOptions): Scene {
  const { circles, velocities = NOTHING, seed = 0 } = options;
  const isLent = circles !== undefined && 'usage' in circles;
  if (circles && !isLent && !(circles instanceof Float32Array))
    throw inputError('circles must be a Float32Array or a GPUBuffer');
  const room = circles && (isLent ? circles.size : circles.byteLength) / CIRCLE_BYTES;
  const count = requireInteger(
    'the number of circles',
    options.count ?? room ?? NaN,
    0,
    Math.floor(Math.min(room ?? MAX_ROWS, MAX_ROWS)),
  );
  if (velocities.length > 0 && velocities.length !== count * VELOCITY_WORDS) {
    throw inputError(`${count} circles need ${count * VELOCITY_WORDS} floats of velocity, not ${velocities.length}`);
  }
  if (isLent && !(circles.usage & Usage.STORAGE)) throw inputError('a buffer of circles needs STORAGE usage');
  const state = () => ({
    velocities,
    table: NOTHING,
    ...(isLent
      ? { buffer: circles, count }
      : { circles: circles?.subarray(0, count * Circle.words) ?? scatter(count, seed) }),
  });
  return {
    name: options.stepName ?? 'circles',
    frameCount: undefined,
    script: circleScript({
      look: chooseLook(options),
      animation: userAnimation(options),
      expectedCount: count,
      stepsAt: (frame) => frame + 1,
      open: () => constantReel(state),
    }),
  };
}
