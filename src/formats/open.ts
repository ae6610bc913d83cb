/** From what a user names or holds to the trajectory that their options select. */
import { memoryTrajectory, type TableData } from '../data/arrays.js';
import { applyRowOptions } from '../data/operators/select.js';
import type { Trajectory } from '../data/trajectory.js';
import type { TableOptions } from '../options/particles.js';
import { isInput, resolveInputs, type Input } from './inputs.js';
import { fileTrajectory, type FileOptions } from './trajectory.js';

export type ParticleSource = Input | readonly Input[] | TableData | readonly TableData[];

export async function withTableOptions(trajectory: Trajectory, options: TableOptions): Promise<Trajectory> {
  if (options.topology === undefined) return applyRowOptions(trajectory, options);
  const [{ withTopology }, files] = await Promise.all([
    import('../data/operators/topology.js'),
    resolveInputs(options.topology),
  ]);
  return applyRowOptions(
    await withTopology(trajectory, await fileTrajectory(files, { signal: options.signal })),
    options,
  );
}

export async function openTrajectory(source: ParticleSource, options: TableOptions & FileOptions): Promise<Trajectory> {
  options.signal?.throwIfAborted();
  const isFiles = Array.isArray(source) ? isInput(source[0]) : isInput(source);
  // A program may give one object of options to a scene and to its frames, whose format is another thing.
  const format = /^(png|rgba)$/.test(options.format ?? '') ? undefined : options.format;
  const files = isFiles ? await resolveInputs(source as Input, { takesFolder: options.concat }) : undefined;
  const isOneTable = options.frameBy === undefined && (options.concat === true || files?.length === 1);
  const mostRows = isOneTable ? options.mostRows : undefined;
  const trajectory = files
    ? await fileTrajectory(files, { ...options, format, mostRows })
    : memoryTrajectory(source as TableData);
  return withTableOptions(mostRows && options.concat ? { ...trajectory, isInParts: true } : trajectory, options);
}
