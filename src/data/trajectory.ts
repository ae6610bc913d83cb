/** Frames by index. A table is a trajectory of one frame. */
import { inputError } from '../core/errors.js';
import { ceilDiv } from '../core/math.js';
import type { StageCheck } from '../core/stages.js';
import type { Column } from './column.js';
import { findField, type Field } from './field.js';
import type { Frame } from './frame.js';

export interface Schema {
  readonly format: string;
  readonly fields: readonly Field[];
  /** What the rows are, where the format says. */
  readonly nature?: 'atoms' | 'points' | 'flakes';
  /** The cell is a crystal's, which the molecule does not lie in. */
  readonly isCrystal?: boolean;
  /** The elements are not all stated, and follow from the atoms' names or masses. */
  readonly needsElements?: boolean;
  /** The particles are the beads of a coarse-grained model. */
  readonly hasBeads?: boolean;
  /** The file's bonds are all that there are, so none is guessed. */
  readonly hasAllBonds?: boolean;
  /** The reason why positions are not guessed. If it is set, columns must be named as positions. */
  readonly withoutPositions?: string;
  /** The positions x and y are longitude and latitude. */
  readonly isGeographic?: boolean;
  /** The file does not name its columns. */
  readonly isUnnamed?: boolean;
  /** Every frame has the same particles. */
  readonly hasFixedRows?: boolean;
  /** The options that a picture of such a file takes, where the flags do not say. */
  readonly defaults?: Readonly<Partial<Record<'x' | 'y' | 'z' | 'color' | 'smoothing' | 'weight', string>>>;
  /** How the file was understood, as phrases. */
  readonly notes: readonly string[];
}

/**
 * The columns to read. Text is an error in a column asked for as `number`, and `any` gives a column as it is stored.
 */
export type ColumnRequest = ReadonlyMap<Field, 'number' | 'any'>;

/** One of the values of a column that splits a table into frames, and its text. */
export interface FrameValue {
  readonly value: number | string;
  readonly time: string;
}

export interface FrameValues {
  readonly field: Field;
  readonly values: readonly FrameValue[];
}

export interface Trajectory {
  readonly name: string;
  /** The first frame's schema. Its fields name the columns of every frame. */
  readonly schema: Schema;
  /** What was wrong with the frames read so far. */
  readonly warnings: Set<string>;
  /** What was left out on purpose, as phrases. */
  readonly notices?: Set<string>;
  /** About how many rows a frame has, where that is known before any is read. */
  readonly typicalRows?: number;
  /** The frames are the parts of one table, which need never be in memory together. */
  readonly isInParts?: boolean;
  /** The counts of the frames read so far, by analysis and then by frame. */
  readonly tallies?: ReadonlyMap<string, ReadonlyMap<number, Readonly<Record<string, number>>>>;
  /** Compares the columns that a renderer computes for a frame with the reference's. */
  readonly check?: (index: number) => Promise<StageCheck[]>;
  /** Lists the values that this table's own rows have in the column that splits it into frames. */
  readonly frameValues?: () => Promise<FrameValues>;
  /** The number of frames, which may take a pass over the file to find. */
  length(): Promise<number>;
  /** Reads a frame, or returns undefined past the last. */
  frame(index: number, columns: ColumnRequest): Promise<Frame | undefined>;
}

/** Returns the place of a first frame's field in a later frame, or −1. Columns may have moved or changed case. */
export function placeOf(field: Field, first: Schema, { fields, isUnnamed }: Schema): number {
  const place = first.fields.indexOf(field);
  // A table that has been split has its header in the first part alone.
  if (isUnnamed && !first.isUnnamed && fields.length === first.fields.length) return place;
  if (fields.at(place)?.name === field.name) return place;
  const found = findField(fields, field.name);
  return found ? fields.indexOf(found) : -1;
}

/** The first and the count of the frames that `start` and `stride` select. A negative start counts from the end. */
export function selectFrames(
  name: string,
  length: number,
  start: number,
  stride: number,
): { first: number; count: number } {
  const first = start < 0 ? length + start : start;
  if (first < 0 || first >= length)
    throw inputError(`${name} has frames 0 to ${length - 1}, so there is no frame ${start}`);
  return { first, count: ceilDiv(length - first, stride) };
}

/** A frame in memory. Its columns are converted when they are asked for. */
export interface MemoryTable {
  readonly schema: Schema;
  readonly count: number;
  column(place: number): Column;
}
