/** Scenes of a caller's own circles, in the unit square, which their own WGSL may move. */
import { inputError, requireInteger } from '../../core/errors.js';
import { Random } from '../../core/random.js';
import { MAX_ROWS } from '../../data/column.js';
import { Usage } from '../../gpu/flags.js';
import { checkOptions } from '../../options/check.js';
import { withDefaults } from '../../options/option.js';
import {
  CUSTOM_SCENE_OPTIONS,
  STEP_OPTIONS,
  type CustomSceneOptions,
  type StepOptions,
} from '../../options/particles.js';
import { DEFAULT_COLOR } from '../palettes.js';
import { markerRadius } from '../particles/defaults.js';
import type { Scene } from '../scene.js';
import { NOTHING, type Animation } from './animation.js';
import { circleScene } from './circle-scene.js';
import { Circle, CIRCLE_BYTES, COLOR, RADIUS, VELOCITY_WORDS, X, Y } from './layout.js';
import { chooseLook } from './look.js';

/** @internal */
export function userAnimation(options: StepOptions): Animation | undefined {
  const { step, stepName, seed } = withDefaults(STEP_OPTIONS, options);
  if (step === undefined) return undefined;
  if (!/\badvance\b/.test(step))
    throw inputError(`${stepName} must define fn advance(before: Particle, index: u32) -> Particle`);
  return { wgsl: { name: stepName, code: step }, seed };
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

export function customScene(given: CustomSceneOptions): Scene {
  const options = checkOptions(CUSTOM_SCENE_OPTIONS, given);
  const { circles, velocities = NOTHING, seed = 0 } = options;
  const isLent = circles !== undefined && 'usage' in circles;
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
  const initial = () => ({
    velocities,
    table: NOTHING,
    ...(isLent
      ? { buffer: circles, count }
      : { circles: circles?.subarray(0, count * Circle.words) ?? scatter(count, seed) }),
  });
  const [look, animation] = [chooseLook(options), userAnimation(options)];
  return circleScene(options.stepName ?? 'circles', { look, animation, count, initial, stepsAt: (frame) => frame + 1 });
}
