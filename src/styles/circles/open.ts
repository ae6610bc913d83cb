import { inputError } from '../../core/errors.js';
import { readText } from '../../formats/files.js';
import { flagOf, pickOptions, type Options } from '../../options/option.js';
import { WGSL_SCENE_OPTIONS, type CustomSceneOptions } from '../../options/particles.js';
import { isWgsl, type LayerOptions } from '../../options/scene.js';
import { findScene } from '../../scene/circles/built-in/catalog.js';
import type { Layer } from '../../scene/layer.js';
import { finished, type Draft } from '../style.js';
import { builtInLayer } from './layer.js';

const USUAL_COUNT = 10_000;
/** This many circles can be made in the time that a driver takes to start on its own thread. */
const MOST_BUILT_EARLY = 2 ** 18;

async function layerOf(options: LayerOptions & CustomSceneOptions): Promise<Layer> {
  const { scene: name = '', count = USUAL_COUNT, seed } = options;
  const definition = isWgsl(name) ? undefined : findScene(name);
  const unfit: Options = definition ? WGSL_SCENE_OPTIONS : {};
  const stray = Object.keys(pickOptions(unfit, options)).at(0);
  if (stray)
    throw inputError(`${flagOf(stray, unfit[stray])} does not apply to ${name}, which has its own particles and look`);
  if (definition) return builtInLayer(definition, seed, options, definition.count <= MOST_BUILT_EARLY);
  return (await import('./custom.js')).customLayer({ ...options, count, step: await readText(name), stepName: name });
}

export async function open(options: LayerOptions & CustomSceneOptions): Promise<Draft> {
  return finished(await layerOf(options));
}
