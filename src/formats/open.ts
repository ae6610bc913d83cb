/** From what a user names or holds to the trajectory that their options select. */
import { extname } from 'node:path';
import { memoryTrajectory, type TableData } from '../data/arrays.js';
import { applyRowOptions, type RowOptions } from '../data/operators/select.js';
import type { Trajectory } from '../data/trajectory.js';
import { explained } from './file-errors.js';
import { InputFile } from './input-file.js';
import { isInput, resolveInputs, type Input, type Located } from './inputs.js';
import { roleOf } from './registry.js';
import { fileTrajectory, type FileOptions } from './trajectory.js';

export type ParticleSource = Input | readonly Input[] | TableData | readonly TableData[];

type OpenOptions = RowOptions & FileOptions;

/** The one structure among files of positions, as in `run.gro run.xtc`. Its ending is its own. */
async function topologyAmong(files: readonly Located[]): Promise<Located | undefined> {
  const endingOf = ({ name }: Located) => extname(name.replace(/\.gz$/i, ''));
  const roleIn = async ({ source, name }: Located) => {
    try {
      return await roleOf(new InputFile(source, { name, innerName: name }));
    } catch (error) {
      throw explained(name, error);
    }
  };
  for (const odd of files.length > 1 ? new Map(files.map((file) => [endingOf(file), file])).values() : []) {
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

async function withRowOptions(source: Trajectory, topology: readonly Located[] | undefined, options: OpenOptions) {
  if (!topology) return applyRowOptions(source, options);
  const { withTopology } = await import('../data/operators/topology.js');
  return applyRowOptions(
    await withTopology(source, await fileTrajectory(topology, { signal: options.signal })),
    options,
  );
}

const namedTopology = ({ topology }: OpenOptions) => (topology === undefined ? undefined : resolveInputs(topology));

export async function openFiles(given: readonly Located[], options: OpenOptions): Promise<Trajectory> {
  // A program may give one object of options to a scene and to its frames, whose format is another thing.
  const format = /^(png|rgba)$/.test(options.format ?? '') ? undefined : options.format;
  const found = options.topology === undefined && format === undefined ? await topologyAmong(given) : undefined;
  const files = given.filter((file) => file !== found);
  const isOneTable = options.frameBy === undefined && (options.concat === true || files.length === 1);
  const mostRows = isOneTable ? options.mostRows : undefined;
  const trajectory = await fileTrajectory(files, { ...options, format, mostRows });
  const source = mostRows && options.concat ? { ...trajectory, isInParts: true } : trajectory;
  return withRowOptions(source, found ? [found] : await namedTopology(options), options);
}

export async function openTrajectory(source: ParticleSource, options: OpenOptions): Promise<Trajectory> {
  options.signal?.throwIfAborted();
  if (Array.isArray(source) ? isInput(source[0]) : isInput(source))
    return openFiles(await resolveInputs(source as Input, { takesFolder: options.concat }), options);
  return withRowOptions(memoryTrajectory(source as TableData), await namedTopology(options), options);
}
