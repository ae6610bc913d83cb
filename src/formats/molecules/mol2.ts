/** Tripos's MOL2. Each molecule is a frame. */
import { inputError } from '../../core/errors.js';
import { counted } from '../../core/words.js';
import { requireRowCount } from '../../data/column.js';
import { cutShort } from '../binary.js';
import { ByteReader, HASH, isDigit } from '../bytes.js';
import { validBonds } from '../columns.js';
import type { ReadOptions, StoredFrame } from '../format.js';
import type { InputFile } from '../input-file.js';
import { plainDecimal } from '../text/decimal.js';
import { atomFrame, findWords, parsersOf } from './atoms.js';

const COLUMNS = 'serial *name x y z *type resid *resname charge *element';
/** The places of some of COLUMNS, which are those of a line's words. */
const TYPE = 5;
const RESIDUE_NUMBER = 6;
const RESIDUE_NAME = 7;
const ELEMENT = 9;
const MOLECULE = /^\s*@<TRIPOS>MOLECULE/i;
const [AT, POINT, CAPITAL_A, CAPITAL_Z, SMALL_A, SMALL_Z] = Buffer.from('@.AZaz');

/**
 * Returns the length of a type's symbol. SYBYL's types are a symbol with a suffix, as C.ar. Those of force fields, as ca
 * and OS, say nothing sure.
 */
function symbolLength(bytes: Buffer, start: number, end: number): number {
  if (bytes[start] < CAPITAL_A || bytes[start] > CAPITAL_Z) return 0;
  const length = bytes[start + 1] >= SMALL_A && bytes[start + 1] <= SMALL_Z ? 2 : 1;
  return start + length === end || bytes[start + length] === POINT ? length : 0;
}

/** Returns where a residue's name ends, without the number that may follow it, as in ALA12. */
function endOfResidueName(bytes: Buffer, bounds: readonly number[]): number {
  const [numberStart, numberEnd, start, end] = bounds.slice(2 * RESIDUE_NUMBER);
  const cut = end - (numberEnd - numberStart);
  const mayHaveNumber = cut > start + 1 && isDigit(bytes[end - 1]);
  return mayHaveNumber && bytes.compare(bytes, numberStart, numberEnd, cut, end) === 0 ? cut : end;
}

class Molecule {
  readonly parsers = parsersOf(COLUMNS);
  readonly ends: number[] = [];
  count = 0;
  /** Most atoms' serials count up from 1, and only the rows of the others are listed. */
  private readonly rowsBySerial = new Map<string, number>();
  private readonly renumbered = new Set<number>();

  addAtom(bytes: Buffer, bounds: number[], line: number): void {
    const row = this.count;
    this.count = requireRowCount(row + 1);
    if (plainDecimal(bytes, bounds[0], bounds[1]) !== row + 1) {
      this.rowsBySerial.set(bytes.toString('latin1', bounds[0], bounds[1]), row);
      this.renumbered.add(row);
    }
    if (bounds.length > 2 * RESIDUE_NAME) bounds[2 * RESIDUE_NAME + 1] = endOfResidueName(bytes, bounds);
    while (bounds.length < 2 * ELEMENT) bounds.push(0);
    const typeStart = bounds[2 * TYPE];
    bounds[2 * ELEMENT] = typeStart;
    bounds[2 * ELEMENT + 1] = typeStart + symbolLength(bytes, typeStart, bounds[2 * TYPE + 1]);
    this.parsers.forEach((parser, i) => parser.addBytes(bytes, bounds[2 * i], bounds[2 * i + 1], line));
  }

  addBond(bytes: Buffer, bounds: readonly number[]): void {
    this.ends.push(this.rowOf(bytes, bounds[2], bounds[3]), this.rowOf(bytes, bounds[4], bounds[5]));
  }

  private rowOf(bytes: Buffer, start: number, end: number): number {
    const listed = this.rowsBySerial.size > 0 ? this.rowsBySerial.get(bytes.toString('latin1', start, end)) : undefined;
    const usual = plainDecimal(bytes, start, end) - 1;
    return listed ?? (Number.isInteger(usual) && !this.renumbered.has(usual) ? usual : -1);
  }
}

/** Reads lines into `molecule` up to the next one's record, and returns whether there is one. */
function readSections(reader: ByteReader, molecule: Molecule): Promise<boolean> {
  let section = '';
  return reader.eachLineOfBytes((bytes, start, end) => {
    const bounds = findWords(bytes, start, end);
    const words = bounds.length / 2;
    if (words === 0 || bytes[bounds[0]] === HASH) return false;
    if (bytes[bounds[0]] === AT) {
      section = bytes.toString('latin1', bounds[0], bounds[1]).toUpperCase();
      return MOLECULE.test(section);
    }
    if (section === '@<TRIPOS>BOND' && words >= 4) molecule.addBond(bytes, bounds);
    if (section === '@<TRIPOS>ATOM' && words >= 6) molecule.addAtom(bytes, bounds, reader.line + 1);
    return false;
  });
}

export async function* findFrames(file: InputFile, options: ReadOptions): AsyncGenerator<StoredFrame> {
  const reader = await ByteReader.ofText(file);
  if (!(await reader.eachLine((line) => MOLECULE.test(line)))) throw inputError('it has no @<TRIPOS>MOLECULE record');
  for (let whole = 0, hasNext = true; hasNext; whole++) {
    // The record's own line and the molecule's name come before the counts.
    await reader.nextLine();
    await reader.nextLine();
    const [atoms = NaN, stated = 0] = (await reader.nextDataLine())?.split(/\s+/).map(Number) ?? [];
    const molecule = new Molecule();
    hasNext = await readSections(reader, molecule);
    const { count, ends } = molecule;
    if (count !== atoms || ends.length !== 2 * stated) {
      const found = `${counted(count, 'atom')} and ${counted(ends.length / 2, 'bond')}`;
      if (hasNext) throw inputError(`molecule ${whole + 1} has ${found}, and declares ${atoms} and ${stated}`);
      cutShort(whole, options);
      return;
    }
    yield atomFrame(molecule, { format: 'MOL2', hasAllBonds: stated > 0, bonds: () => validBonds(ends, count) });
  }
}
