/** A caller's own circles, which their own WGSL may move. */
import { basename } from 'node:path';
import { inputError, requireInteger } from '../../core/errors.js';
import { Random } from '../../core/random.js';
import { MAX_ROWS } from '../../data/column.js';
import { Usage } from '../../gpu/flags.js';
import type { CustomSceneOptions } from '../../options/particles.js';
import { NOTHING } from '../../scene/circles/animation.js';
import { Circle, CIRCLE_BYTES, COLOR, RADIUS, VELOCITY_WORDS, X, Y } from '../../scene/circles/layout.js';
import { chooseLook } from '../../scene/circles/look.js';
import { userAnimation } from '../../scene/circles/user-animation.js';
import type { Layer } from '../../scene/layer.js';
import { DEFAULT_COLOR } from '../../scene/palettes.js';
import { markerRadius } from '../../scene/particles/defaults.js';
import { circleLayer } from './layer.js';

function scatter(count: number, seed: number): Float32Array {
  const random = new Random(seed);
  const circles = new Float32Array(count * Circle.words);
  const radius = markerRadius(count, 1024) / 1024;
  for (let at = 0; at < circles.length; at += Circle.words) {
    circles[at + X] = random.unit();
    circles[at + Y] = random.unit();
    circles[at + RADIUS] = radius;
    circles.set(DEFAULT_COLOR, at + COLOR);
  }
  return circles;
}

export function customLayer(options: CustomSceneOptions): Layer {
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
  const look = chooseLook(options);
  const layer = circleLayer(basename(options.stepName ?? 'circles'), {
    look,
    animation: userAnimation(options),
    count,
    initial,
    stepsAt: (frame) => frame + 1,
  });
  return { ...layer, settled: () => ({ count, shading: look.shading }) };
}
