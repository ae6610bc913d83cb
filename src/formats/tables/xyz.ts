/** XYZ and extended XYZ: for each frame a count, a comment, and a row for each atom. */
import { inputError } from '../../core/errors.js';
import type { ByteReader } from '../bytes.js';
import { quoted } from './cells.js';
import { SPACED } from './rows.js';
import { requireColumnCount, type Field, type Layout, type Table, type TableRequest } from './table.js';
import { kindOfWord, parseCount, peekWords, readCountedRows, readFrames, requireLine } from './trajectory.js';

function valueOf(key: string, comment: string): string | undefined {
  return new RegExp(`(?:^|[\\s,])(?:${key})\\s*[=:]\\s*"?([^\\s",]+)`, 'i').exec(comment)?.[1];
}

/** From NAME:TYPE:WIDTH triples. */
function declaredFields(properties: string, line: number): Field[] {
  if (!/^([^:]+:[SRIL]:[1-9]\d*(:|$))+$/i.test(properties)) {
    throw inputError(`line ${line}: Properties=${quoted(properties)} is not a list of NAME:TYPE:WIDTH`);
  }
  let total = 0;
  return [...properties.matchAll(/([^:]+):(.):(\d+)/g)].flatMap(([, name, type, width]) => {
    requireColumnCount((total += Number(width)));
    return Array.from({ length: Number(width) }, (_, i): Field => {
      const isPosition = /^pos(itions?)?$/i.test(name) && i < 3;
      // Z is the atomic number, and would be taken for the coordinate.
      const own = name === 'Z' ? 'atomic_number' : width === '1' ? name : `${name}[${i + 1}]`;
      return { name: isPosition ? 'xyz'[i] : own, kind: /[RI]/i.test(type) ? 'number' : 'text' };
    });
  });
}

function plainFields(firstRow: readonly string[]): Field[] {
  const names =
    firstRow.length === 3 && kindOfWord(firstRow[0]) === 'number' ? ['x', 'y', 'z'] : ['species', 'x', 'y', 'z'];
  const length = requireColumnCount(Math.max(names.length, firstRow.length));
  return Array.from({ length }, (_, i) => {
    const name = names.at(i) ?? `column${i + 1}`;
    return { name, kind: name === 'species' ? 'text' : i < names.length ? 'number' : kindOfWord(firstRow[i]) };
  });
}

export function readXyz(reader: ByteReader, request: TableRequest): AsyncGenerator<Table> {
  return readFrames(reader, request, async (firstLine) => {
    const count = parseCount(firstLine, reader);
    const comment = requireLine(await reader.nextLine());
    const properties = valueOf('Properties', comment);
    const fields = properties
      ? declaredFields(properties, reader.line)
      : plainFields(count > 0 ? await peekWords(reader) : []);
    const layout: Layout = { format: properties ? 'extended XYZ' : 'XYZ', fields, nature: 'atoms', notes: [] };
    const names = fields.map(({ name }) => name);
    const dialect = { ...SPACED, allowsSurplus: !properties };
    const columns = await readCountedRows(reader, dialect, names, request.select(layout), count);
    return { layout, count, columns, step: valueOf('timestep|step', comment), time: valueOf('time', comment) };
  });
}
