/** Scenes that only the benchmark draws. */
import { sceneOf } from '../resolve/circle-scenes.js';
import type { SceneDefinition } from '../scene/circles/built-in/definition.js';
import { ANY_COLOR } from '../scene/circles/built-in/still.js';
import { Circle, X } from '../scene/circles/layout.js';
import type { Scene } from '../scene/scene.js';

function stressScene(name: string, count: number, build: SceneDefinition['build']): Scene {
  return sceneOf({ name, description: name, count, build }, 0);
}

/** Makes evenly spread circles, so faint that no pixel turns opaque and stops early, even with 10⁸ of them. */
export function evenDust(name: string, count: number, radius: number): Scene {
  return stressScene(name, count, (scene, random) => {
    for (let i = 0; i < count; i++) scene.add(random.unit(), random.unit(), radius, ANY_COLOR(random), 0.005);
  });
}

function sortByX(circles: Float32Array): void {
  const unsorted = circles.slice();
  const order = Uint32Array.from({ length: circles.length / Circle.words }, (_, i) => i * Circle.words);
  order.sort((a, b) => unsorted[a + X] - unsorted[b + X]);
  order.forEach((from, i) => circles.set(unsorted.subarray(from, from + Circle.words), i * Circle.words));
}

/** Makes five million tiny circles, with a thousand huge faint ones evenly spaced in their order. */
export function mixedSizes(name: string, { sorted }: { sorted: boolean }): Scene {
  return stressScene(name, 5_001_000, (scene, random) => {
    for (let i = 0; i < 5_001_000; i++) {
      const [radius, opacity] = i % 5001 === 0 ? [0.2 + 0.3 * random.unit(), 0.005] : [0.001, 0.05];
      scene.add(random.unit(), random.unit(), radius, ANY_COLOR(random), opacity);
    }
    if (sorted) sortByX(scene.circles);
  });
}
