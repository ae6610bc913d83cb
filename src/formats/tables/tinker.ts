/** Tinker's XYZ and ARC: a count with a title, perhaps a box, and for each atom its number, name, position, type and bonds. */
import { vectorAt } from '../../core/vector.js';
import { cellOfLengths } from '../../data/frame.js';
import type { Schema } from '../../data/trajectory.js';
import type { ReadOptions, StoredFrame } from '../format.js';
import type { InputFile } from '../input-file.js';
import { findTextFrames, parseCount, peekWords } from '../text/frames.js';
import { SPACED } from '../text/row-parser.js';

const SCHEMA: Schema = {
  format: 'Tinker XYZ',
  fields: ['id', 'species', 'x', 'y', 'z', 'type'].map((name) => ({
    name,
    kind: name === 'species' ? 'text' : 'number',
  })),
  nature: 'atoms',
  notes: [],
};

export function findFrames(file: InputFile, options: ReadOptions): AsyncIterable<StoredFrame> {
  return findTextFrames(file, options, async (reader, firstLine) => {
    const count = parseCount(firstLine.split(/\s/)[0], reader);
    const box = (await peekWords(reader)).map(Number);
    const hasBox = box.length === 6 && box.every(Number.isFinite);
    if (hasBox) await reader.nextDataLine();
    const cell = hasBox ? cellOfLengths(vectorAt(box, 0), vectorAt(box, 1)) : undefined;
    return { schema: SCHEMA, count, cell, dialect: { ...SPACED, allowsSurplus: true } };
  });
}
