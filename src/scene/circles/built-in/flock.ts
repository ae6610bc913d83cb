import { inverseRoot, reciprocal } from '../../../core/float32.js';
import { clamp } from '../../../core/math.js';
import { plainBackground } from '../../background.js';
import type { State } from '../animation.js';
import { Circle, COLOR, VELOCITY_WORDS, X } from '../layout.js';
import { FLAT_LOOK } from '../look.js';
import { eachPair, plus, squareOf } from './arithmetic.js';
import { f, uniform, WHITE, type SceneDefinition } from './definition.js';

const BIRDS = 4000;
const REACH = 0.025;
const CLOSE_SQUARED = 2 ** -13;

/** A bird turns with its neighbours, towards them, away from the closest, and back from the edges. */
function step({ circles, velocities }: State): void {
  const birds = new Int32Array(BIRDS).fill(1);
  const offsets = new Int32Array(2 * BIRDS);
  const pushes = new Int32Array(2 * BIRDS);
  const headings = new Int32Array(2 * BIRDS).map(
    (_, at) => velocities[(at >> 1) * VELOCITY_WORDS + (at & 1)] * 2 ** 11,
  );
  eachPair(circles, REACH, (bird, other, dx, dy, square) => {
    birds[bird]++;
    for (let axis = 0; axis < 2; axis++) {
      const offset = axis === 0 ? dx : dy;
      offsets[2 * bird + axis] += Math.trunc(offset * 2 ** 16);
      headings[2 * bird + axis] += Math.trunc(velocities[other * VELOCITY_WORDS + axis] * 2 ** 11);
      pushes[2 * bird + axis] -= Math.trunc(f(offset * f(Math.max(CLOSE_SQUARED - square, 0))) * 2 ** 32);
    }
  });
  for (let bird = 0; bird < BIRDS; bird++) {
    const at = bird * Circle.words;
    const share = reciprocal(birds[bird]);
    const turned = [0, 1].map((axis) => {
      const position = circles[at + X + axis];
      let heading = plus(velocities[bird * VELOCITY_WORDS + axis], headings[2 * bird + axis] * share, 0.2 * 2 ** -11);
      heading = plus(heading, offsets[2 * bird + axis] * share, 3 * 2 ** -16);
      heading = plus(heading, pushes[2 * bird + axis], 2 ** -15);
      return plus(heading, clamp(position, 0.125, 0.875) - position, 1.5);
    });
    const shrink = inverseRoot(Math.max(squareOf(turned[0], turned[1]), 2 ** -20), 2);
    for (let axis = 0; axis < 2; axis++) {
      const heading = f(turned[axis] * shrink);
      velocities[bird * VELOCITY_WORDS + axis] = heading;
      circles[at + X + axis] = plus(circles[at + X + axis], heading, 2 ** -8);
      circles[at + COLOR + axis] = plus(0.625, heading, 0.375);
    }
    circles[at + COLOR + 2] = 1.25 - circles[at + COLOR];
  }
}

export const FLOCK: SceneDefinition = {
  name: 'flock',
  description: 'birds that follow their neighbours, coloured by their heading',
  count: BIRDS,
  look: { ...FLAT_LOOK, antialias: true, trails: 8, background: plainBackground([0.03, 0.04, 0.09, 1]) },
  animation: { wgsl: 'render/animation/built-in/flock.wgsl', step, sees: { neighbors: true } },
  build(scene, random) {
    for (let bird = 0; bird < BIRDS; bird++) {
      scene.add(uniform(random, 0.1, 0.8), uniform(random, 0.1, 0.8), 0.002, WHITE, 0.9);
      scene.setMotion(0, uniform(random, -1, 2), uniform(random, -1, 2));
    }
  },
};
