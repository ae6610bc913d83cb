import { DT, type State } from '../animation.js';
import { Circle, VELOCITY_WORDS, Y } from '../layout.js';
import { FLAT_LOOK } from '../look.js';
import { BLUE, f, GREEN, RED, type SceneDefinition } from './definition.js';

const BALLS = 10;

function step({ circles, velocities }: State): void {
  for (let i = 0; i < BALLS; i++) {
    const y0 = circles[i * Circle.words + Y];
    const v0 = velocities[i * VELOCITY_WORDS + 1];
    if (y0 === 0 && v0 === 0) continue;
    const v = f((y0 < 0 && v0 < 0 ? f(f(-0.8) * v0) : v0) + f(f(-2.8) * DT));
    const y = f(y0 + f(v * DT));
    const atRest = y0 < 0 && Math.abs(f(v - v0)) < f(0.001) && Math.abs(f(y - y0)) < f(0.001);
    circles[i * Circle.words + Y] = atRest ? 0 : y;
    velocities[i * VELOCITY_WORDS + 1] = atRest ? 0 : v;
  }
}

export const BOUNCING_BALLS: SceneDefinition = {
  name: 'bouncingballs',
  description: 'balls that bounce and come to rest',
  count: BALLS,
  look: { ...FLAT_LOOK, keep: 'bottom' },
  animation: { wgsl: 'render/animation/built-in/bouncing-balls.wgsl', step },
  build(scene, random) {
    for (let i = 0; i < BALLS; i++) {
      scene.add(random.unit(), random.unit(), 0.05, [RED, GREEN, BLUE][i % 3]);
      scene.setMotion(random.unit(), 0, random.unit());
    }
  },
};
