/** Tells the atoms' lines of a PDB file from the rest, and parses a large file's models on other threads. */
import { task } from '../../core/parallel.js';
import type { Stretch } from '../bytes.js';
import { readStored, type FileVersion } from '../file-version.js';
import { FixedRows, parseColumns, requireFrameBytes } from './fixed-rows.js';
import { pdbColumns, type PdbDialect } from './pdb-columns.js';

const isAtom = (line: string) => /^(ATOM[ \d]|HETATM)/i.test(line);

const USUAL_START = Buffer.from('ATOM  ');

/** Returns whether a line is an atom's. The usual spelling is known without making a string. */
export function isRow(bytes: Buffer, start: number): boolean {
  let same = 0;
  while (same < USUAL_START.length && bytes[start + same] === USUAL_START[same]) same++;
  return same === USUAL_START.length || isAtom(bytes.toString('latin1', start, start + 6));
}

type ModelRows = Required<Stretch> & { readonly count: number };

/** A model is not cut into pieces, since the place of its chains and its elements are judged from all its rows. */
export const parseModel = task(
  import.meta.url,
  'parseModel',
  (version: FileVersion, { start, end, line, count }: ModelRows, dialect: PdbDialect, names: readonly string[]) => {
    requireFrameBytes(end - start);
    const rows = FixedRows.of(readStored(version, start, end - start), line, count, isRow);
    return parseColumns(rows, pdbColumns(dialect), names);
  },
  'read',
);
