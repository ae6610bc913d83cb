import { checkOptions } from '../../options/check.js';
import { SEED_OPTIONS } from '../../options/frames.js';
import type { Values } from '../../options/option.js';
import type { Scene } from '../scene.js';
import { buildScene, findScene, SCENES } from './built-in/catalog.js';
import type { SceneDefinition } from './built-in/definition.js';
import { circleScene } from './circle-scene.js';
import { FLAT_LOOK } from './look.js';

/** @internal */
export function sceneOf(definition: SceneDefinition, seed = 0): Scene {
  const { name, look = FLAT_LOOK, animation, stepsAt = (frame: number) => frame + 1 } = definition;
  return circleScene(name, {
    look,
    animation,
    stepsAt,
    count: definition.count,
    initial: () => buildScene(definition, seed),
  });
}

/** One of the scenes that `listScenes` names. */
export function builtInScene(name: string, options: Values<typeof SEED_OPTIONS> = {}): Scene {
  return sceneOf(findScene(name), checkOptions(SEED_OPTIONS, options).seed);
}

export interface SceneSummary {
  readonly name: string;
  readonly description: string;
  readonly circles: number;
  readonly animated: boolean;
}

export function listScenes(): SceneSummary[] {
  return SCENES.map(({ name, description, count, animation, stepsAt }) => ({
    name,
    description,
    circles: count,
    animated: animation !== undefined && (!stepsAt || stepsAt(0) !== stepsAt(1)),
  }));
}
