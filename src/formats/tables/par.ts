/** The CS149 course's particle files: a count, then a row for each snowflake. */
import type { ByteReader } from '../bytes.js';
import { SPACED } from './rows.js';
import type { Layout, Table, TableRequest } from './table.js';
import { parseCount, readCountedRows, readFrames } from './trajectory.js';

const NAMES = ['x', 'y', 'z', 'vx', 'vy', 'vz', 'radius'];

const LAYOUT: Layout = {
  format: 'course particles',
  fields: NAMES.map((name) => ({ name, kind: 'number' })),
  nature: 'flakes',
  notes: [],
};

export function readPar(reader: ByteReader, request: TableRequest): AsyncGenerator<Table> {
  return readFrames(reader, request, async (firstLine) => {
    const count = parseCount(firstLine, reader);
    return {
      layout: LAYOUT,
      count,
      columns: await readCountedRows(reader, SPACED, NAMES, request.select(LAYOUT), count),
    };
  });
}
