import { inputError } from '../../../core/errors.js';
import { Random } from '../../../core/random.js';
import { didYouMean } from '../../../core/suggest.js';
import type { InitialState } from '../animation.js';
import { BOUNCING_BALLS } from './bouncing-balls.js';
import { SceneBuilder, type SceneDefinition } from './definition.js';
import { FIREWORKS } from './fireworks.js';
import { FLOCK } from './flock.js';
import { HYPNOSIS } from './hypnosis.js';
import { SAND } from './sand.js';
import { SNOW_SCENES } from './snow.js';
import { SPARKS } from './sparks.js';
import { STILL_SCENES } from './still.js';

export const SCENES: readonly SceneDefinition[] = [
  ...SNOW_SCENES,
  FIREWORKS,
  HYPNOSIS,
  BOUNCING_BALLS,
  FLOCK,
  SAND,
  SPARKS,
  ...STILL_SCENES,
];

/** Finds a scene by its name, ignoring letter case, hyphens and underscores. */
export function sceneCalled(name: string): SceneDefinition | undefined {
  const wanted = name.toLowerCase().replace(/[-_]/g, '');
  return SCENES.find((known) => known.name.toLowerCase() === wanted);
}

export function findScene(name: string): SceneDefinition {
  const scene = sceneCalled(name);
  if (scene) return scene;
  const suggestion = didYouMean(
    name,
    SCENES.map((known) => known.name),
  );
  throw inputError(`there is no scene called "${name}".${suggestion} \`render scenes\` lists them.`);
}

export function buildScene(definition: SceneDefinition, seed: number): InitialState {
  const scene = new SceneBuilder(definition);
  definition.build(scene, new Random(seed));
  if (scene.added !== definition.count) {
    throw new Error(`${definition.name} declares ${definition.count} circles and adds ${scene.added}`);
  }
  return scene;
}
