/** The library's functions for users' particles. Readers and fitting load only when one is called. */
import { inputError } from '../../core/errors.js';
import type { TableData } from '../../data/arrays.js';
import type { Input } from '../../formats/inputs.js';
import type { ParticleSource } from '../../formats/open.js';
import { checkOptions, warnOnce } from '../../options/check.js';
import { PARTICLE_OPTIONS, TABLE_OPTIONS, type ParticleOptions, type TableOptions } from '../../options/particles.js';
import type { ParticleScene } from '../scene.js';
import type { BuildHooks } from './build.js';
import type { Inspection } from './inspect.js';

/** @internal */
export async function sceneOfSource(
  source: ParticleSource,
  given: ParticleOptions,
  hooks: BuildHooks = {},
): Promise<ParticleScene> {
  const warnings: string[] = [];
  const options = checkOptions(PARTICLE_OPTIONS, given, (message) => {
    warnings.push(message);
    warnOnce(message);
  });
  return (await import('./build.js')).buildParticleScene(source, options, warnings, hooks);
}

/**
 * Particles in memory: arrays by column name, row objects or an Arrow table; or a list of those, as frames.
 * They must not change while the scene is in use.
 */
export function particleScene(
  frames: TableData | readonly TableData[],
  options: ParticleOptions = {},
): Promise<ParticleScene> {
  return sceneOfSource(frames, options);
}

/** Particles in a file, or in a series of files taken in natural order. */
export async function fileScene(
  inputs: Input | readonly Input[],
  options: ParticleOptions = {},
): Promise<ParticleScene> {
  if (Array.isArray(inputs) && inputs.length === 0) throw inputError('no input file was given');
  return sceneOfSource(inputs, options);
}

/** Says how particles are understood. */
export async function inspectParticles(source: ParticleSource, options: TableOptions = {}): Promise<Inspection> {
  const checked = checkOptions(TABLE_OPTIONS, options);
  const [{ openTrajectory }, { inspectTrajectory }] = await Promise.all([
    import('../../formats/open.js'),
    import('./inspect.js'),
  ]);
  return inspectTrajectory(await openTrajectory(source, checked), checked);
}
