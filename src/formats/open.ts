/** Opens a user's files or arrays as a trajectory with all its rows. */
import { extname } from 'node:path';
import { memoryTrajectory, type TableData } from '../data/arrays.js';
import type { Trajectory } from '../data/trajectory.js';
import type { TableOptions } from '../options/particles.js';
import { explained } from './file-errors.js';
import { InputFile } from './input-file.js';
import { resolveInputs, type Input, type Located } from './inputs.js';
import { roleOf } from './registry.js';
import { fileTrajectory, type FileOptions } from './trajectory.js';

export type ParticleSource = Input | readonly Input[] | TableData | readonly TableData[];

type OpenOptions = TableOptions & FileOptions;

/** Finds the one structure among files of positions, as in `run.gro run.xtc`. No other file may have its extension. */
async function topologyAmong(files: readonly Located[]): Promise<Located | undefined> {
  const endingOf = ({ name }: Located) => extname(name.replace(/\.gz$/i, ''));
  const roleIn = async ({ source, name }: Located) => {
    try {
      return await roleOf(new InputFile(source, { name, innerName: name }));
    } catch (error) {
      throw explained(name, error);
    }
  };
  if (files.length < 2) return undefined;
  const oneOfEachEnding = new Map(files.map((file) => [endingOf(file), file])).values();
  for (const odd of oneOfEachEnding) {
    const others = files.filter((file) => endingOf(file) !== endingOf(odd));
    if (
      others.length === files.length - 1 &&
      (await roleIn(odd)) === 'topology' &&
      (await roleIn(others[0])) === 'positions'
    )
      return odd;
  }
  return undefined;
}

async function withTopology(source: Trajectory, files: readonly Located[] | undefined, { signal }: OpenOptions) {
  if (!files) return source;
  const operators = await import('../data/operators/topology.js');
  return operators.withTopology(source, await fileTrajectory(files, { signal }));
}

const namedTopology = ({ topology }: OpenOptions) => (topology === undefined ? undefined : resolveInputs(topology));

/** Opens all the rows of some files, with their topology. */
export async function wholeFiles(given: readonly Located[], options: OpenOptions): Promise<Trajectory> {
  const found = (options.topology ?? options.format) === undefined ? await topologyAmong(given) : undefined;
  const files = given.filter((file) => file !== found);
  const isOneTable = options.frameBy === undefined && (options.concat === true || files.length === 1);
  const mostRows = isOneTable ? options.mostRows : undefined;
  const trajectory = await fileTrajectory(files, { ...options, mostRows });
  const source = mostRows && options.concat ? { ...trajectory, isInParts: true } : trajectory;
  return withTopology(source, found ? [found] : await namedTopology(options), options);
}

export async function wholeTable(data: TableData, options: OpenOptions): Promise<Trajectory> {
  return withTopology(memoryTrajectory(data), await namedTopology(options), options);
}
