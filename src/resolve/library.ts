/** The library's functions that make a scene from a description, or from particles. Readers load when one is called. */
import { inputError } from '../core/errors.js';
import { requireSize } from '../core/image.js';
import type { TableData } from '../data/arrays.js';
import { pathOf, type Input } from '../formats/inputs.js';
import type { ParticleSource } from '../formats/open.js';
import { backendOn, type Backend } from '../gpu/backend.js';
import { AGGREGATE_OPTIONS } from '../options/aggregates.js';
import { checkOptions } from '../options/check.js';
import { FRAME_OPTIONS } from '../options/frames.js';
import { pickOptions, type Options, type Values } from '../options/option.js';
import {
  PARTICLE_OPTIONS,
  STEP_OPTIONS,
  TABLE_OPTIONS,
  type ParticleOptions,
  type TableOptions,
} from '../options/particles.js';
import { LAYER_OPTIONS, PANEL_OPTIONS, SCENE_OPTIONS } from '../options/scene.js';
import { objectWith, SIGNAL } from '../options/types.js';
import { prepareLayout } from '../scene/layout.js';
import type { Inspection } from '../scene/particles/inspect.js';
import type { ParticleScene, Scene } from '../scene/scene.js';
import { Sources, type BuildHooks } from '../scene/sources.js';
import { checkDescription } from './check.js';
import { choicesOf, warningsOf } from './choices.js';
import { readSceneFile } from './file.js';
import type { SceneDescription } from './keys.js';
import { resolveScene } from './resolve.js';

const BUILD_OPTIONS = {
  /**
   * The renderer that finds the neighbours for `color: 'density'`. It must last as long as the scene. The default is
   * the CPU.
   */
  renderer: { type: objectWith<Backend>('a renderer', 'frames') },
  signal: { type: SIGNAL },
} as const satisfies Options;

export type BuildOptions = Values<typeof BUILD_OPTIONS>;

const hooksOf = ({ renderer, signal }: BuildOptions): BuildHooks => ({
  signal,
  renderer: renderer && (() => Promise.resolve(renderer)),
});

/** A scene from its description, or from the path of a scene file. */
export async function createScene(
  description: SceneDescription | string | URL,
  options: BuildOptions = {},
): Promise<Scene> {
  const sources = new Sources(hooksOf(checkOptions(BUILD_OPTIONS, options)));
  if (typeof description !== 'string' && !(description instanceof URL))
    return resolveScene(checkDescription(description), sources);
  const path = pathOf(description);
  return resolveScene(
    checkDescription(await readSceneFile(path), (place, key) => `"${place}${key}" in ${path}`),
    sources,
  );
}

const TABLE_SCENE_OPTIONS = {
  ...SCENE_OPTIONS,
  ...PANEL_OPTIONS,
  ...LAYER_OPTIONS,
  ...PARTICLE_OPTIONS,
  ...AGGREGATE_OPTIONS,
  ...BUILD_OPTIONS,
};

/** @internal */
export async function sceneOfSource(
  input: ParticleSource,
  given: ParticleOptions & BuildOptions,
  hooks: BuildHooks = {},
): Promise<ParticleScene> {
  const options = checkOptions(TABLE_SCENE_OPTIONS, given);
  const stepName = options.step === undefined ? undefined : (options.stepName ?? STEP_OPTIONS.stepName.default);
  const description = checkDescription(
    { ...options, input, stepName, renderer: undefined, signal: undefined },
    (_, key) => `the option ${key}`,
  );
  const scene = await resolveScene(
    description,
    new Sources({ ...hooksOf(pickOptions(BUILD_OPTIONS, options)), ...hooks }),
  );
  const layOut = await prepareLayout(scene, {
    start: 0,
    backend: () => Promise.resolve(options.renderer ?? backendOn(undefined)),
    signal: options.signal,
  });
  const side = FRAME_OPTIONS.width.default;
  return {
    ...scene,
    get warnings() {
      return warningsOf(scene, layOut(scene.options.size ?? { width: side, height: side }));
    },
    choices: (size) => choicesOf(scene, layOut(requireSize(size))),
  };
}

/**
 * Particles in memory: arrays by column name, row objects or an Arrow table; or a list of those, as frames.
 * The values must not change while the scene is in use.
 */
export function particleScene(
  frames: TableData | readonly TableData[],
  options: ParticleOptions & BuildOptions = {},
): Promise<ParticleScene> {
  return sceneOfSource(frames, options);
}

/** Particles in a file, or in a series of files taken in natural order. */
export async function fileScene(
  inputs: Input | readonly Input[],
  options: ParticleOptions & BuildOptions = {},
): Promise<ParticleScene> {
  if (Array.isArray(inputs) && inputs.length === 0) throw inputError('no input file was given');
  return sceneOfSource(inputs, options);
}

/** Says how particles are understood. */
export async function inspectParticles(source: ParticleSource, options: TableOptions = {}): Promise<Inspection> {
  const checked = checkOptions(TABLE_OPTIONS, options);
  const [{ openTrajectory }, { inspectTrajectory }] = await Promise.all([
    import('../scene/rows/open.js'),
    import('../scene/particles/inspect.js'),
  ]);
  return inspectTrajectory(await openTrajectory(source, checked), checked);
}
