/** The CS149 course's particle files: a count, then a row for each snowflake. */
import type { Schema } from '../../data/trajectory.js';
import type { ReadOptions, StoredFrame } from '../format.js';
import type { InputFile } from '../input-file.js';
import { findTextFrames, parseCount } from '../text/frames.js';
import { SPACED } from '../text/row-parser.js';

const SCHEMA: Schema = {
  format: 'course particles',
  fields: ['x', 'y', 'z', 'vx', 'vy', 'vz', 'radius'].map((name) => ({ name, kind: 'number' })),
  nature: 'flakes',
  notes: [],
};

export function findFrames(file: InputFile, options: ReadOptions): AsyncIterable<StoredFrame> {
  return findTextFrames(file, options, (reader, firstLine) =>
    Promise.resolve({ schema: SCHEMA, count: parseCount(firstLine, reader), dialect: SPACED }),
  );
}
