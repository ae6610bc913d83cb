import { inverseRoot } from '../../../core/float32.js';
import { plainBackground } from '../../background.js';
import type { State } from '../animation.js';
import { Circle, VELOCITY_WORDS, X } from '../layout.js';
import { FLAT_LOOK } from '../look.js';
import { eachPair, plus } from './arithmetic.js';
import { f, uniform, type Rgb, type SceneDefinition } from './definition.js';

const DIAMETER = 2 ** -7;
const GRAINS = 2600;
/** The number of fixed grains in each side of the glass, and in its floor. */
const GLASS = { side: 400, floor: 240 };
const COUNT = GRAINS + 2 * GLASS.side + GLASS.floor;
/** The unit of speed in which kicks are summed as whole numbers. */
const KICK = 2 ** -18;
const GRAVITY_KICKS = 512;
const BANDS: readonly Rgb[] = [
  [0.93, 0.76, 0.42],
  [0.8, 0.36, 0.22],
  [0.96, 0.9, 0.74],
  [0.24, 0.55, 0.6],
];

/** Grains that overlap push each other apart, and drag each other along. */
function step({ circles, velocities }: State): void {
  const kicks = new Int32Array(2 * COUNT);
  eachPair(circles, DIAMETER, (grain, other, dx, dy, square) => {
    if (grain >= GRAINS) return;
    const overlap = f(f(DIAMETER * inverseRoot(Math.max(square, 2 ** -30), 2)) - 1);
    for (let axis = 0; axis < 2; axis++) {
      const drag = f(velocities[other * VELOCITY_WORDS + axis] - velocities[grain * VELOCITY_WORDS + axis]) / 8;
      kicks[2 * grain + axis] += Math.trunc(plus(drag, (axis === 0 ? dx : dy) * overlap, -192) / KICK);
    }
  });
  for (let grain = 0; grain < GRAINS; grain++) {
    for (let axis = 0; axis < 2; axis++) {
      const velocity = plus(
        velocities[grain * VELOCITY_WORDS + axis],
        kicks[2 * grain + axis] - axis * GRAVITY_KICKS,
        KICK,
      );
      velocities[grain * VELOCITY_WORDS + axis] = velocity;
      circles[grain * Circle.words + X + axis] = plus(circles[grain * Circle.words + X + axis], velocity, 2 ** -9);
    }
  }
}

/** Returns half the glass's width at a height. */
function halfWidth(y: number): number {
  const fromNeck = Math.min(Math.abs(y - 0.48) / 0.36, 1);
  return 0.025 + 0.275 * fromNeck * fromNeck * (3 - 2 * fromNeck);
}

export const SAND: SceneDefinition = {
  name: 'sand',
  description: 'grains that collide as they run through an hourglass',
  count: COUNT,
  look: { ...FLAT_LOOK, shading: 'sphere', antialias: true, background: plainBackground([0.09, 0.08, 0.1, 1]) },
  animation: { wgsl: 'render/animation/built-in/sand.wgsl', step, sees: { neighbors: true }, substeps: 8 },
  build(scene, random) {
    for (let row = 0; scene.added < GRAINS; row++) {
      const y = 0.5 + 0.92 * DIAMETER * row;
      const half = Math.floor(halfWidth(y) / (1.08 * DIAMETER) - 2);
      for (let column = -half; column <= half && scene.added < GRAINS; column++) {
        const x = 0.5 + 1.08 * DIAMETER * (column + (row % 2) / 2 - 0.25) + uniform(random, -0.0003, 0.0006);
        scene.add(x, y, 0.56 * DIAMETER, BANDS[(row >> 3) % BANDS.length], 1);
      }
    }
    const addGlass = (x: number, y: number) => {
      scene.add(x, y, 0.5 * DIAMETER, [0.55, 0.6, 0.68], 1);
      scene.velocities[scene.added * VELOCITY_WORDS - 1] = 1;
    };
    for (let i = 0; i < GLASS.floor; i++) addGlass(0.2 + (0.6 * i) / (GLASS.floor - 1), 0.03);
    for (let i = 0; i < 2 * GLASS.side; i++) {
      const y = 0.03 + (0.94 * (i >> 1)) / GLASS.side;
      addGlass(0.5 + (i % 2 ? 1 : -1) * halfWidth(y), y);
    }
  },
};
