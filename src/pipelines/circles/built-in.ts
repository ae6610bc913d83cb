import { FLAT_LOOK } from '../../circles/look.js';
import type { SceneDefinition } from '../../circles/scenes/definition.js';
import { buildScene, findScene, SCENES } from '../../circles/scenes/index.js';
import { requireSeed } from '../../core/random.js';
import type { Scene } from '../scene.js';
import { circleScript, constantReel, type CircleScene } from './script.js';

/** @internal */
export function sceneOf(definition: SceneDefinition, seed = 0): CircleScene {
  const { name, look = FLAT_LOOK, animation, stepsAt = (frame: number) => frame + 1 } = definition;
  requireSeed(seed);
  return {
    name,
    frameCount: undefined,
    script: circleScript({
      look,
      animation,
      expectedCount: definition.count,
      stepsAt,
      open: () => constantReel(() => buildScene(definition, seed)),
    }),
  };
}

/** One of the scenes that `listScenes` names. */
export function builtInScene(name: string, { seed = 0 }: { seed?: number } = {}): Scene {
  return sceneOf(findScene(name), seed);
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
