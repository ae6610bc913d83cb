/** An operator maps each frame of a trajectory to another. */
import type { Field } from '../field.js';
import type { Frame } from '../frame.js';
import type { ColumnRequest, Trajectory } from '../trajectory.js';

export interface Operator {
  /** A column that the operator adds. */
  readonly field?: Field;
  /** The columns that it needs in order to give those `wanted`. */
  needs(wanted: ColumnRequest): Iterable<Field>;
  /** The result need hold only the columns `wanted`. */
  apply(frame: Frame, index: number, wanted: ColumnRequest): Promise<Frame>;
}

/** Adds fields to a request. A mixed column is then read as it is stored, since the rows with words may yet be left out. */
export function withFields(request: ColumnRequest, fields: Iterable<Field>): Map<Field, 'number' | 'any'> {
  const joined = new Map(request);
  for (const field of fields) if (!joined.has(field) || field.kind === 'mixed') joined.set(field, 'any');
  return joined;
}

export function onlyColumns(frame: Frame, wanted: Pick<ColumnRequest, 'has'>): Frame {
  return { ...frame, columns: new Map([...frame.columns].filter(([field]) => wanted.has(field))) };
}

/** A field replaces one of the same name. */
export function addField(fields: readonly Field[], field: Field): Field[] {
  const place = fields.findIndex(({ name }) => name === field.name);
  return place < 0 ? [...fields, field] : fields.with(place, field);
}

export function applyOperator(source: Trajectory, operator: Operator): Trajectory {
  const { schema } = source;
  const { field } = operator;
  return {
    ...source,
    schema: field ? { ...schema, fields: addField(schema.fields, field) } : schema,
    async frame(index, wanted) {
      const request = withFields(wanted, operator.needs(wanted));
      if (field) request.delete(field);
      const frame = await source.frame(index, request);
      return frame && onlyColumns(await operator.apply(frame, index, wanted), wanted);
    },
  };
}
