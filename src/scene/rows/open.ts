/** Opens a user's files or data as the trajectory that their options select. */
import type { TableData } from '../../data/arrays.js';
import type { Trajectory } from '../../data/trajectory.js';
import { namesFiles, resolveInputs, type Located } from '../../formats/inputs.js';
import { wholeFiles, wholeTable, type ParticleSource } from '../../formats/open.js';
import type { FileOptions } from '../../formats/trajectory.js';
import type { RowOptions } from './row-options.js';
import { applyRowOptions } from './select.js';

type OpenOptions = RowOptions & FileOptions;

export async function openFiles(files: readonly Located[], options: OpenOptions): Promise<Trajectory> {
  return applyRowOptions(await wholeFiles(files, options), options);
}

export async function openTrajectory(source: ParticleSource, options: OpenOptions): Promise<Trajectory> {
  options.signal?.throwIfAborted();
  if (namesFiles(source)) return openFiles(await resolveInputs(source, { takesFolder: options.concat }), options);
  return applyRowOptions(await wholeTable(source as TableData, options), options);
}
