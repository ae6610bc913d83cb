import type { State } from '../animation.js';
import { Circle, RADIUS } from '../layout.js';
import { f, type SceneDefinition } from './definition.js';
import { ANY_COLOR } from './still.js';

const RINGS = 25;

function step({ circles }: State): void {
  for (let at = RADIUS; at < circles.length; at += Circle.words) {
    circles[at] = circles[at] > 0.5 ? 0.02 : circles[at] + f(0.01);
  }
}

export const HYPNOSIS: SceneDefinition = {
  name: 'hypnosis',
  description: 'concentric circles that grow',
  count: RINGS,
  animation: { wgsl: 'render/animation/built-in/hypnosis.wgsl', step },
  build(scene, random) {
    for (let i = 0; i < RINGS; i++) scene.add(0.5, 0.5, f(0.02) + f(i * f(0.02)), ANY_COLOR(random));
  },
};
