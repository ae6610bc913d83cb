/** A particle's row as its file has it. */
import { formatDate } from '../../core/dates.js';
import { messageOf } from '../../core/errors.js';
import { lastResult } from '../../core/last-result.js';
import { spellFloat32 } from '../../core/words.js';
import { isLabels, type Column } from '../../data/column.js';
import { requireField, type Field } from '../../data/field.js';
import type { Frame } from '../../data/frame.js';
import { parseNumber } from '../../data/spellings.js';
import type { Trajectory } from '../../data/trajectory.js';
import type { Facts } from '../layer.js';
import type { ParticleFrames } from './particles.js';

/** A date is ISO text, and a missing value is null. */
export type RowValues = Record<string, number | string | null>;

const lastFrame = lastResult<Frame | undefined>();

function valueIn(field: Field, column: Column, row: number): RowValues[string] {
  if (isLabels(column)) {
    const label = column.codes[row] < 0 ? null : column.labels[column.codes[row]];
    return label !== null && field.kind === 'mixed' ? (parseNumber(label) ?? label) : label;
  }
  const value = column[row];
  if (!Number.isFinite(value)) return null;
  if (field.isDate) return formatDate(value, field.zone);
  return column instanceof Float32Array ? Number(spellFloat32(value)) : value;
}

/**
 * Reads a frame with all its columns. If one that is not drawn cannot be read, it warns and reads only the drawn ones.
 */
function wholeFrame({ trajectory, roles }: ParticleFrames, index: number): Promise<Frame | undefined> {
  const used = Object.values<Field | undefined>(roles).filter((field) => !field?.isMark);
  const read = (isWanted: (field: Field) => boolean) =>
    trajectory.frame(index, new Map(trajectory.schema.fields.filter(isWanted).map((field) => [field, 'any'])));
  return lastFrame(trajectory, index, () =>
    read((field) => used.includes(field) || (field.kind !== 'other' && !field.isExtra && !field.isMark)).catch(
      (error: unknown) => {
        trajectory.warnings.add(`only the columns that are drawn are given: ${messageOf(error)}`);
        return read((field) => used.includes(field));
      },
    ),
  );
}

/** Returns some particles' rows as their file has them. `index` is that of a frame, or of a part of one. */
export async function rowsOf(
  frames: ParticleFrames,
  index: number,
  particles: readonly number[],
): Promise<{ row: number; values: RowValues }[]> {
  if (particles.length === 0) return [];
  const { source, frameRows, firstRow = 0 } = await frames.require(index);
  const frame = await wholeFrame(frames, index);
  for (const [{ name }, column] of frame?.columns ?? [])
    if (/id$/i.test(name) && !isLabels(column) && Math.abs(column[frameRows?.[particles[0]] ?? particles[0]]) > 2 ** 53)
      frames.trajectory.warnings.add(
        `${name} is read as float64, which loses its last digits: find the exact one by its row`,
      );
  return particles.map((particle) => ({
    row: firstRow + (source?.rows[particle] ?? particle),
    values: Object.fromEntries(
      [...(frame?.columns ?? [])].map(([field, column]) => [
        field.name,
        valueIn(field, column, frameRows?.[particle] ?? particle),
      ]),
    ),
  }));
}

/** Returns the values that some columns have in a frame's first row. */
export async function firstValues(trajectory: Trajectory, index: number, names: readonly string[]): Promise<Facts> {
  const fields = names.map((name) => requireField(trajectory.schema.fields, name, 'the label'));
  const frame = await trajectory.frame(index, new Map(fields.map((field) => [field, 'any'])));
  const valueOf = (field: Field, column?: Column) =>
    column && frame?.count ? (valueIn(field, column, 0) ?? undefined) : undefined;
  return Object.fromEntries(fields.map((field, i) => [names[i], valueOf(field, frame?.columns.get(field))]));
}
