/** XYZ and extended XYZ: for each frame a count, a comment, and a row for each atom. */
import { inputError } from '../../core/errors.js';
import { vector, vectorAt } from '../../core/vector.js';
import { quoted } from '../../core/words.js';
import { requireColumnCount } from '../../data/column.js';
import type { Field } from '../../data/field.js';
import type { Cell } from '../../data/frame.js';
import { parseNumber } from '../../data/spellings.js';
import type { ReadOptions, StoredFrame } from '../format.js';
import type { InputFile } from '../input-file.js';
import { findTextFrames, kindOfWord, parseCount, peekWords, requireLine } from '../text/frames.js';
import { SPACED } from '../text/row-parser.js';

function valueOf(key: string, comment: string): string | undefined {
  return new RegExp(`(?:^|[\\s,])(?:${key})\\s*[=:]\\s*"?([^\\s",]+)`, 'i').exec(comment)?.[1];
}

/** Returns the fields that a list of NAME:TYPE:WIDTH triples declares. */
function declaredFields(properties: string, line: number): Field[] {
  if (!/^([^:]+:[SRIL]:[1-9]\d*(:|$))+$/i.test(properties)) {
    throw inputError(`line ${line}: Properties=${quoted(properties)} is not a list of NAME:TYPE:WIDTH`);
  }
  let total = 0;
  return [...properties.matchAll(/([^:]+):(.):(\d+)/g)].flatMap(([, name, type, width]) => {
    total += Number(width);
    requireColumnCount(total);
    const kind = /[RI]/i.test(type) ? 'number' : 'text';
    return Array.from({ length: Number(width) }, (_, i): Field => {
      if (/^pos(itions?)?$/i.test(name) && i < 3) return { name: 'xyz'[i], kind };
      // Z is the atomic number, and would be taken for the coordinate.
      if (name === 'Z') return { name: 'atomic_number', storedName: name, kind };
      return { name: width === '1' ? name : `${name}[${i + 1}]`, kind };
    });
  });
}

function plainFields(firstRow: readonly string[]): Field[] {
  const names =
    firstRow.length === 3 && kindOfWord(firstRow[0]) === 'number' ? ['x', 'y', 'z'] : ['species', 'x', 'y', 'z'];
  const length = requireColumnCount(Math.max(names.length, firstRow.length));
  return Array.from({ length }, (_, i) => {
    if (i >= names.length) return { name: `column${i + 1}`, kind: kindOfWord(firstRow[i]) };
    return { name: names[i], kind: names[i] === 'species' ? 'text' : 'number' };
  });
}

/** Extended XYZ's Lattice is the three edges in turn. With no pbc, all of them are periodic. */
function cellOf(comment: string): Cell | undefined {
  const wordsOf = (key: string) =>
    new RegExp(`(?:^|\\s)${key}\\s*=\\s*(?:["'{]([^"'}]*)|(\\[[^=]*\\]))`, 'i')
      .exec(comment)
      ?.slice(1)
      .join('')
      .match(/[^\s,[\]]+/g);
  const [lattice, origin] = ['Lattice', 'Origin'].map((key) => wordsOf(key)?.map((word) => parseNumber(word) ?? NaN));
  if (lattice?.length !== 9 || !lattice.every(Number.isFinite)) return undefined;
  const [a, b, c] = [0, 1, 2].map((edge) => /^[t1]/i.test(wordsOf('pbc')?.at(edge) ?? 'T'));
  return {
    origin: vector((axis) => origin?.at(axis) || 0),
    edges: [vectorAt(lattice, 0), vectorAt(lattice, 1), vectorAt(lattice, 2)],
    isPeriodic: [a, b, c],
  };
}

/** After the count come a comment and an atom. Without a name in its row, only the file's name can tell this from a table. */
export function confirm(head: string, name: string): boolean {
  const [, comment = '', ...rest] = head.trimStart().split(/\r\n?|\n/);
  const isRowOfNumbers = (line: string) =>
    line
      .trim()
      .split(/\s+/)
      .filter((word) => Number.isFinite(parseNumber(word))).length >= 3;
  const firstRow = rest.find((line) => line.trim()) ?? '';
  const isAlike = (line: string) => isRowOfNumbers(line) && /\p{L}{2}/u.test(line) === /\p{L}{2}/u.test(firstRow);
  if (/Properties\s*=/i.test(comment) || /^\s*\p{L}\S*(\s+[-+.\d]\S*){3}/u.test(firstRow)) return true;
  return /Timestep/.test(comment) || (/\.(ext)?xyz(\.gz)?$/i.test(name) && !isAlike(comment));
}

export function findFrames(file: InputFile, options: ReadOptions): AsyncIterable<StoredFrame> {
  return findTextFrames(file, options, async (reader, firstLine) => {
    const count = parseCount(firstLine, reader);
    const comment = requireLine(await reader.nextLine());
    const properties = valueOf('Properties', comment);
    const fields = properties
      ? declaredFields(properties, reader.line)
      : plainFields(count > 0 ? await peekWords(reader) : []);
    return {
      schema: { format: properties ? 'extended XYZ' : 'XYZ', fields, nature: 'atoms', notes: [] },
      count,
      dialect: { ...SPACED, allowsSurplus: !properties },
      cell: cellOf(comment),
      allowsTrailer: true,
      // Some programs mean by a timestep the length of one.
      step: valueOf('step', comment) ?? valueOf('timestep', comment)?.match(/^\d+$/)?.[0],
      time: valueOf('time', comment),
    };
  });
}
