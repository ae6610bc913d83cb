/** AMBER's topologies: sections of values in the fixed widths that each one's Fortran format gives. */
import { inputError } from '../../core/errors.js';
import { requireRowCount, type Column, type Numbers } from '../../data/column.js';
import { elementOfNumber } from '../../data/elements.js';
import { ByteReader, SPACE } from '../bytes.js';
import { labelsOf, validBonds } from '../columns.js';
import type { StoredFrame } from '../format.js';
import type { InputFile } from '../input-file.js';
import { atomFrameOfColumns, ONLY_TOPOLOGY, parsersOf, type ColumnParser } from './atoms.js';

const SECTIONS =
  'POINTERS *ATOM_NAME CHARGE ATOMIC_NUMBER MASS *RESIDUE_LABEL RESIDUE_POINTER *AMBER_ATOM_TYPE BONDS_INC_HYDROGEN BONDS_WITHOUT_HYDROGEN';
/** Charges are stored times this, which gives energies in kcal/mol. */
const CHARGE_FACTOR = 18.2223;
const [PERCENT] = Buffer.from('%');
const ELEMENT_COUNT = 118;

async function readSections(reader: ByteReader): Promise<Record<string, ColumnParser>> {
  const sections = new Map(parsersOf(SECTIONS).map((parser) => [parser.field.name, parser]));
  let current: ColumnParser | undefined;
  let width = 0;
  await reader.eachLineOfBytes((bytes, start, last) => {
    if (bytes[start] === PERCENT) {
      const line = bytes.toString('latin1', start, last);
      if (line.startsWith('%FLAG')) current = sections.get(line.split(/\s+/)[1]);
      if (line.startsWith('%FORMAT')) width = Number(/[AIEF](\d+)/i.exec(line.slice('%FORMAT'.length))?.[1]);
    } else if (current && width > 0) {
      let end = last;
      while (end > start && bytes[end - 1] <= SPACE) end--;
      for (let at = start; at < end; at += width)
        current.addBytes(bytes, at, Math.min(end, at + width), reader.line + 1);
    }
  });
  return Object.fromEntries(sections);
}

function whole(section: ColumnParser, length: number): Column {
  if (section.length === length) return section.column();
  throw inputError(`it is cut short or damaged: ${section.field.name} has ${section.length} of its ${length} values`);
}

/** Returns each atom's residue, counted from 0, given the serial number of each residue's first atom. */
function residuesOf(starts: Numbers, count: number): Uint32Array {
  const residues = new Uint32Array(count);
  for (let row = 0, residue = 0; row < count; row++) {
    while (starts[residue + 1] - 1 <= row) residue++;
    residues[row] = residue;
  }
  return residues;
}

/** Returns the rows at the ends of each bond. A stored bond is two places in the array of coordinates, and its type. */
function endsOf(lists: readonly Numbers[]): number[] {
  const ends: number[] = [];
  for (const list of lists) for (let at = 0; at < list.length; at += 3) ends.push(list[at] / 3, list[at + 1] / 3);
  return ends;
}

export async function* findFrames(file: InputFile): AsyncGenerator<StoredFrame> {
  const sections = await readSections(await ByteReader.ofText(file));
  const numbersIn = (name: string, length: number) => whole(sections[name], length) as Numbers;
  const [count, , withHydrogen, others] = sections.POINTERS.column() as Numbers;
  if (sections.POINTERS.length < 4) throw inputError('it is cut short or damaged: it has no POINTERS');
  const names = whole(sections.ATOM_NAME, count);
  const charges = numbersIn('CHARGE', count);
  const masses = numbersIn('MASS', count);
  const residues = residuesOf(numbersIn('RESIDUE_POINTER', sections.RESIDUE_LABEL.length), requireRowCount(count));
  const lists = [numbersIn('BONDS_INC_HYDROGEN', 3 * withHydrogen), numbersIn('BONDS_WITHOUT_HYDROGEN', 3 * others)];
  const bonds = validBonds(endsOf(lists), count);
  const rows = new Uint32Array(count).map((_, row) => row);
  const symbols = Array.from({ length: 1 + ELEMENT_COUNT }, (_, number) => elementOfNumber(number) ?? '');
  const columns = {
    serial: new Float64Array(rows).map((row) => row + 1),
    name: names,
    resname: sections.RESIDUE_LABEL.column(residues),
    resid: new Float64Array(residues).map((residue) => residue + 1),
    type: sections.AMBER_ATOM_TYPE.column(rows),
    charge: charges.map((charge) => charge / CHARGE_FACTOR),
    mass: masses,
    element: labelsOf(sections.ATOMIC_NUMBER.column(rows) as Numbers, symbols),
  };
  const about = { format: 'AMBER topology', count, withoutPositions: ONLY_TOPOLOGY, hasAllBonds: true };
  yield atomFrameOfColumns(Object.entries(columns), { ...about, bonds: () => bonds });
}
