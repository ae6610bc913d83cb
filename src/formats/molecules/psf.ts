/** The PSF topologies of CHARMM, NAMD and X-PLOR: atoms and bonds, with no positions. */
import { inputError } from '../../core/errors.js';
import { counted } from '../../core/words.js';
import { requireRowCount } from '../../data/column.js';
import { ByteReader, isDigit } from '../bytes.js';
import { validBonds } from '../columns.js';
import type { StoredFrame } from '../format.js';
import type { InputFile } from '../input-file.js';
import { plainDecimal } from '../text/decimal.js';
import { atomFrame, findWords, ONLY_TOPOLOGY, parsersOf, type ColumnParser } from './atoms.js';

const COLUMNS = 'serial *segid resid *resname *name *type charge mass';
/** The places of three of COLUMNS. */
const SEGMENT = 1;
const RESIDUE_NUMBER = 2;
const CHARGE = 6;
/** A section's count and name, as in "12 !NATOM". */
const HEADING = /^\s*(\d+)[ \d]*!(N\w+)/i;
const [BANG, PLUS, MINUS, POINT] = Buffer.from('!+-.');

function hasBang(bytes: Buffer, start: number, end: number): boolean {
  for (let at = start; at < end; at++) if (bytes[at] === BANG) return true;
  return false;
}

/** Returns the place where a word's sign and digits end. */
function afterDigits(bytes: Buffer, start: number): number {
  let at = bytes[start] === PLUS || bytes[start] === MINUS ? start + 1 : start;
  while (isDigit(bytes[at])) at++;
  return at;
}

function hasDecimals(bytes: Buffer, start: number): boolean {
  const point = afterDigits(bytes, start);
  return bytes[point] === POINT && isDigit(bytes[point + 1]);
}

function addAtom(parsers: readonly ColumnParser[], bytes: Buffer, bounds: number[], line: number): void {
  // The charge and the mass are the first two numbers with a point, and the segment may be blank.
  let charge = 0;
  while (2 * charge < bounds.length && !hasDecimals(bytes, bounds[2 * charge])) charge++;
  if (2 * charge === bounds.length || (charge !== CHARGE && charge !== CHARGE - 1))
    throw inputError(`line ${line} is not an atom with a name, a type, a charge and a mass`);
  if (charge < CHARGE) bounds.splice(2 * SEGMENT, 0, 0, 0);
  // A residue's number may end in an insertion code.
  bounds[2 * RESIDUE_NUMBER + 1] = afterDigits(bytes, bounds[2 * RESIDUE_NUMBER]);
  parsers.forEach((parser, i) => parser.addBytes(bytes, bounds.at(2 * i) ?? 0, bounds.at(2 * i + 1) ?? 0, line));
}

function requireDeclared(noun: string, declared: number | undefined, found: number): void {
  if (declared === undefined) throw inputError(`it is cut short or damaged: it declares no ${noun}s`);
  if (declared !== found)
    throw inputError(`it is cut short or damaged: it declares ${counted(declared, noun)}, and has ${found}`);
}

export async function* findFrames(file: InputFile): AsyncGenerator<StoredFrame> {
  const reader = await ByteReader.ofText(file);
  const parsers = parsersOf(COLUMNS);
  const stated = new Map<string, number>();
  const ends: number[] = [];
  let section = '';
  await reader.eachLineOfBytes((bytes, start, end) => {
    const bounds = findWords(bytes, start, end);
    const heading = hasBang(bytes, start, end) ? HEADING.exec(bytes.toString('latin1', start, end)) : null;
    if (heading) {
      section = heading[2].toUpperCase();
      stated.set(section, Number(heading[1]));
    } else if (section === 'NATOM' && bounds.length > 0) addAtom(parsers, bytes, bounds, reader.line + 1);
    else if (section === 'NBOND')
      for (let i = 0; i < bounds.length; i += 2) ends.push(plainDecimal(bytes, bounds[i], bounds[i + 1]) - 1);
    // Nothing after the bonds is needed.
    return stated.has('NBOND') && section !== 'NBOND';
  });
  const count = requireRowCount(parsers[0].length);
  requireDeclared('atom', stated.get('NATOM'), count);
  // Some files end after their atoms.
  if (stated.has('NBOND')) requireDeclared('bond', stated.get('NBOND'), ends.length / 2);
  else if (reader.hasUnendedLine || reader.isCutShort) throw inputError('it is cut short before its bonds');
  const bonds = validBonds(ends, count);
  const about = { format: 'PSF', withoutPositions: ONLY_TOPOLOGY, hasAllBonds: bonds !== undefined };
  yield atomFrame({ parsers, count }, { ...about, bonds: () => bonds });
}
