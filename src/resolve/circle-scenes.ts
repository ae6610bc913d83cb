/** The library's scenes of circles in the unit square. */
import { checkOptions } from '../options/check.js';
import { SEED_OPTIONS } from '../options/frames.js';
import type { Values } from '../options/option.js';
import { CUSTOM_SCENE_OPTIONS, type CustomSceneOptions } from '../options/particles.js';
import { findScene, SCENES } from '../scene/circles/built-in/catalog.js';
import type { SceneDefinition } from '../scene/circles/built-in/definition.js';
import type { Scene } from '../scene/scene.js';
import { customLayer } from '../styles/circles/custom.js';
import { builtInLayer } from '../styles/circles/layer.js';
import { composeOne } from './compose.js';

/** @internal */
export function sceneOf(definition: SceneDefinition, seed?: number): Scene {
  return composeOne(builtInLayer(definition, seed), {}, {}, { scene: definition.name, seed });
}

/** One of the scenes that `listScenes` names. */
export function builtInScene(name: string, options: Values<typeof SEED_OPTIONS> = {}): Scene {
  return sceneOf(findScene(name), checkOptions(SEED_OPTIONS, options).seed);
}

export function customScene(given: CustomSceneOptions): Scene {
  const options = checkOptions(CUSTOM_SCENE_OPTIONS, given);
  return composeOne(customLayer(options), { background: options.background }, {}, { input: options });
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
