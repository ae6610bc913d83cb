/** From what a user names or holds to the trajectory that their options select. */
import { memoryTrajectory, type TableData } from '../data/arrays.js';
import { applyRowOptions } from '../data/operators/select.js';
import type { Trajectory } from '../data/trajectory.js';
import type { TableOptions } from '../options/particles.js';
import { isInput, resolveInputs, type Input } from './inputs.js';
import { fileTrajectory, type FileOptions } from './trajectory.js';

export type ParticleSource = Input | readonly Input[] | TableData | readonly TableData[];

export async function openTrajectory(source: ParticleSource, options: TableOptions & FileOptions): Promise<Trajectory> {
  options.signal?.throwIfAborted();
  const isFiles = Array.isArray(source) ? isInput(source[0]) : isInput(source);
  const trajectory = isFiles
    ? await fileTrajectory(await resolveInputs(source as Input, { takesFolder: options.concat }), options)
    : memoryTrajectory(source as TableData);
  return applyRowOptions(trajectory, options);
}
