/** Particles as bare points. */
import { inputError } from '../../core/errors.js';
import { counted } from '../../core/words.js';
import type { Numbers } from '../../data/column.js';
import { isNumeric, type Field } from '../../data/field.js';
import { selectFrames, type Trajectory } from '../../data/trajectory.js';
import type { TableOptions } from '../../options/particles.js';
import { ParticleFrames, type Particles } from './particles.js';
import { areAxes, choosePositions } from './roles.js';
import { reasonForNone } from './warnings.js';

/** Reads the positions of the frame at `options.start`. */
export async function readPositions(
  trajectory: Trajectory,
  options: TableOptions,
): Promise<Particles & { positions: Numbers[]; axes: string[] }> {
  const { name, schema, warnings } = trajectory;
  const frames = new ParticleFrames(
    trajectory,
    choosePositions(schema, options, (doubt) => warnings.add(doubt)),
  );
  const used = Object.values<Field | undefined>(frames.roles);
  const isAxis = (field: Field) => /^column\d+$/.test(field.name) || areAxes(frames.roles.x.name, field.name);
  const unused = schema.fields.filter((field) => isNumeric(field) && !used.includes(field) && isAxis(field));
  const isChosen =
    (options.x ?? options.z) !== undefined || schema.nature !== undefined || schema.defaults?.x !== undefined;
  if (unused.length > 0 && !isChosen)
    throw inputError(
      `${name} has ${counted(unused.length, 'more column')} of coordinates, from ${unused[0].name} on, and distances take up to three: choose them with --x, --y and --z`,
    );
  const { start = 0 } = options;
  const particles = await frames.require(
    start < 0 ? selectFrames(name, await trajectory.length(), start, 1).first : start,
  );
  if (options.start === undefined && (await trajectory.frame(1, new Map())))
    warnings.add('only the first frame is used; --start chooses another');
  if (particles.count === 0)
    throw inputError(`${name} has no points: ${reasonForNone(frames, particles.dropped, options)}`);
  const { x, y, z } = particles.columns;
  const axes = Object.values(frames.roles).flatMap((field?: Field) => field?.name ?? []);
  return { ...particles, positions: z ? [x, y, z] : [x, y], axes };
}
