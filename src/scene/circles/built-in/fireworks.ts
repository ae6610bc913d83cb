import { DT, type State } from '../animation.js';
import { Circle, VELOCITY_WORDS, X, Y } from '../layout.js';
import { BLUE, f, GREEN, RED, WHITE, type SceneDefinition } from './definition.js';

const CENTRES = 15;
const SPARKS = 20;
const COUNT = CENTRES * (1 + SPARKS);

function step({ circles, velocities }: State, table: Float32Array): void {
  for (let i = CENTRES; i < COUNT; i++) {
    const [centreX, centreY, startX, startY] = table.subarray(4 * i, 4 * i + 4);
    const x = f(circles[i * Circle.words + X] + f(velocities[i * VELOCITY_WORDS] * DT));
    const y = f(circles[i * Circle.words + Y] + f(velocities[i * VELOCITY_WORDS + 1] * DT));
    const dx = f(x - centreX);
    const dy = f(y - centreY);
    const isSpent = f(Math.sqrt(f(f(dx * dx) + f(dy * dy)))) > 0.25;
    circles[i * Circle.words + X] = isSpent ? startX : x;
    circles[i * Circle.words + Y] = isSpent ? startY : y;
  }
}

export const FIREWORKS: SceneDefinition = {
  name: 'fireworks',
  description: 'rings of sparks that spread and start again',
  count: COUNT,
  animation: { wgsl: 'render/animation/built-in/fireworks.wgsl', step },
  build(scene, random) {
    scene.table = new Float32Array(4 * COUNT);
    const centres = Array.from({ length: CENTRES }, () => [random.unit(), random.unit()]);
    for (const [x, y] of centres) {
      scene.table.set([x, y, x, y], 4 * scene.added);
      scene.add(x, y, 0.005, WHITE);
    }
    centres.forEach(([x, y], i) => {
      for (let spark = 0; spark < SPARKS; spark++) {
        const angle = f(f(2 * spark * f(3.14159)) / SPARKS);
        const dx = f(Math.cos(angle));
        const dy = f(Math.sin(angle));
        const startX = x + f(dx * f(0.005));
        const startY = y + f(dy * f(0.005));
        scene.table.set([x, y, startX, startY], 4 * scene.added);
        scene.add(startX, startY, 0.01, [RED, GREEN, BLUE][i % 3]);
        scene.setMotion(0, dx / 5, dy / 5);
      }
    });
  },
};
