import { scramble } from '../../../core/random.js';
import type { State } from '../animation.js';
import { Circle, COLOR, VELOCITY_WORDS, X, Y } from '../layout.js';
import { LIGHT_LOOK } from '../look.js';
import { plus } from './arithmetic.js';
import { f, WHITE, type SceneDefinition } from './definition.js';

const COUNT = 12_000;
const FLOOR = 0.0625;
/** The number of steps that are taken before the first frame is drawn. */
const HEAD_START = 128;

function step({ circles, velocities }: State, _: Float32Array, seed: number): void {
  for (let spark = 0; spark < COUNT; spark++) {
    const at = spark * Circle.words;
    const motionAt = spark * VELOCITY_WORDS;
    let x = circles[at + X];
    let y = circles[at + Y];
    let vx = velocities[motionAt];
    let vy = velocities[motionAt + 1];
    let heat = f(velocities[motionAt + 2] - 2 ** -7);
    if (heat <= 0) {
      const first = 4 * velocities[motionAt + 3]++;
      const random = (n: number) => (scramble(scramble(scramble(seed) + spark) + first + n) >>> 8) / 2 ** 24;
      const across = f(random(0) - random(1));
      const speed = f(1 + random(2) / 2);
      x = 0.5;
      y = 0.125;
      vx = f((across / 2) * speed);
      vy = f(f(1 - Math.abs(across) / 2) * speed);
      heat = f(1 - random(3) / 4);
    }
    vx = plus(f(vx * 0.9921875), 0, 0);
    vy = plus(f(vy * 0.9921875), -1, 1.25 * 2 ** -6);
    y = plus(y, vy, 2 ** -6);
    circles[at + X] = plus(x, vx, 2 ** -6);
    circles[at + Y] = y < FLOOR ? 2 * FLOOR - y : y;
    circles[at + COLOR + 1] = 0.25 + heat / 2;
    circles[at + COLOR + 2] = f(heat * heat) / 2;
    circles[at + COLOR + 3] = heat / 2;
    velocities[motionAt] = vx;
    velocities[motionAt + 1] = y < FLOOR ? -vy / 2 : vy;
    velocities[motionAt + 2] = heat;
  }
}

export const SPARKS: SceneDefinition = {
  name: 'sparks',
  description: 'a fountain of sparks whose light adds up',
  count: COUNT,
  look: { ...LIGHT_LOOK, trails: 6, keep: 'bottom' },
  animation: { wgsl: 'render/animation/built-in/sparks.wgsl', step },
  stepsAt: (frame) => frame + HEAD_START,
  build(scene, random) {
    for (let spark = 0; spark < COUNT; spark++) {
      scene.add(0.5, 0.125, 0.0016, WHITE);
      scene.velocities[spark * VELOCITY_WORDS + 2] = 0.875 * random.unit();
    }
  },
};
