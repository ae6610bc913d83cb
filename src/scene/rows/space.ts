/** Which columns are the positions that analyses measure and that motions change. */
import { inputError } from '../../core/errors.js';
import { alongAxes, cellAxesOf, periodicPart, positionFields } from '../../data/cell.js';
import { isLabels, type Numbers } from '../../data/column.js';
import type { Field } from '../../data/field.js';
import type { Cell, Frame } from '../../data/frame.js';
import type { Trajectory } from '../../data/trajectory.js';
import type { TableOptions } from '../../options/particles.js';
import { areAxes, choosePositions } from '../particles/roles.js';

export interface RowSpace {
  readonly fields: readonly Field[];
  readonly isOneSpace: boolean;
  axesIn(frame: Frame): Numbers[];
  /**
   * Returns the periodic part of the frame's cell. A crystal's cell does not count, since the molecule does not lie in
   * it.
   */
  cellIn(frame: Frame): Cell | undefined;
}

/**
 * Returns the space of a table's rows. Atoms use their true positions, whatever is plotted, and other rows use the
 * plotted ones.
 */
export function spaceOf({ name, schema }: Trajectory, options: TableOptions): RowSpace {
  const atomPositions = schema.nature === 'atoms' ? positionFields(schema.fields).at(0) : undefined;
  const fields =
    atomPositions ??
    Object.values<Field | undefined>(choosePositions(schema, options, () => undefined)).filter((field) => !!field);
  const order = schema.isCrystal ? undefined : cellAxesOf(schema.fields, fields);
  return {
    fields,
    isOneSpace: areAxes(fields[0].name, fields[1].name),
    axesIn: ({ columns }) =>
      fields.map((field) => {
        const column = columns.get(field);
        if (!column || isLabels(column)) throw inputError(`a frame of ${name} has no numbers for "${field.name}"`);
        return column;
      }),
    cellIn: ({ cell }) => cell && order && periodicPart(alongAxes(cell, order), fields.length),
  };
}
