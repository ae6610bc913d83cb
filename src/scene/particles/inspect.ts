import { rangeOf } from '../../core/range.js';
import type { Numbers } from '../../data/column.js';
import type { Cell } from '../../data/frame.js';
import { selectFrames, type Trajectory } from '../../data/trajectory.js';
import { withDefaults } from '../../options/option.js';
import { TABLE_OPTIONS, type TableOptions } from '../../options/particles.js';
import { ParticleFrames } from './particles.js';
import { choosePositions } from './roles.js';
import { reasonForNone } from './warnings.js';

/** How a particle file was understood. All but `frames` and `warnings` are of the frame at `start`. */
export interface Inspection {
  readonly format: string;
  readonly frames: number;
  readonly columns: readonly string[];
  /** The columns that hold text. */
  readonly textColumns: readonly string[];
  /** The columns taken for the axes. */
  readonly axes: { readonly x: string; readonly y: string; readonly z?: string };
  /** The rows that can be drawn, and those that lack a position. */
  readonly particles: number;
  readonly dropped: number;
  /** The least and the greatest value along each axis. */
  readonly bounds: Partial<Record<'x' | 'y' | 'z', readonly [number, number]>>;
  /** The first frame's cell and number of bonds, where the file has them. */
  readonly cell?: Cell;
  readonly bonds?: number;
  readonly notes: readonly string[];
  readonly warnings: readonly string[];
}

/** @internal */
export async function inspectTrajectory(trajectory: Trajectory, options: TableOptions): Promise<Inspection> {
  const { name, schema } = trajectory;
  const { start, stride, signal } = withDefaults(TABLE_OPTIONS, options);
  const frames = new ParticleFrames(
    trajectory,
    choosePositions(schema, options, (doubt) => trajectory.warnings.add(doubt)),
  );
  // Every frame is read, so that a fault anywhere is found.
  frames.bytesLeft = 0;
  let length = 0;
  const reading = frames.each(() => Promise.resolve(), signal);
  while (!(await reading.next()).done) length++;
  const selected = selectFrames(name, length, start, stride);
  const { count, dropped, columns, cell, bonds } = await frames.require(selected.first);
  const stored = schema.fields.filter(({ isDerived, isExtra }) => !isDerived && !isExtra);
  const ranges = await Promise.all(
    Object.entries(count > 0 ? columns : {}).map(
      async ([axis, values]) => [axis, await rangeOf(values as Numbers)] as const,
    ),
  );
  const { x, y, z } = frames.roles;
  return {
    format: schema.format,
    columns: stored.map((field) => field.name),
    textColumns: stored.filter(({ kind }) => kind === 'text').map((field) => field.name),
    particles: count,
    dropped,
    bounds: Object.fromEntries(ranges.map(([axis, { min, max }]) => [axis, [min, max]])),
    ...(cell && { cell }),
    ...(bonds && { bonds: bonds.length / 2 }),
    notes: schema.notes,
    frames: selected.count,
    axes: { x: x.name, y: y.name, z: z?.name },
    warnings: [
      ...trajectory.warnings,
      ...(count === 0 && options.where !== undefined ? [reasonForNone(frames, dropped, options)] : []),
    ],
  };
}
