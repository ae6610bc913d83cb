/** AMBER's topologies: sections of values in the fixed widths that each one's Fortran format gives. */
import { inputError } from '../../core/errors.js';
import { elementOfNumber } from '../../data/elements.js';
import { ByteReader } from '../bytes.js';
import { validBonds } from '../columns.js';
import type { StoredFrame } from '../format.js';
import type { InputFile } from '../input-file.js';
import { atomFrame, AtomTable, ONLY_TOPOLOGY } from './atoms.js';

const COLUMNS = 'serial *name *resname resid *type charge mass *element';
const WANTED =
  /^(POINTERS|ATOM_NAME|CHARGE|ATOMIC_NUMBER|MASS|RESIDUE_(LABEL|POINTER)|AMBER_ATOM_TYPE|BONDS_(INC|WITHOUT)_HYDROGEN)$/;
/** Charges are stored times this, which gives energies in kcal/mol. */
const CHARGE_FACTOR = 18.2223;

async function readSections(reader: ByteReader): Promise<Map<string, string[]>> {
  const sections = new Map<string, string[]>();
  let values: string[] | undefined;
  let width = 0;
  await reader.eachLine((line) => {
    const flag = /^%FLAG\s+(\S+)/.exec(line)?.[1];
    if (flag !== undefined) {
      values = WANTED.test(flag) ? [] : undefined;
      if (values) sections.set(flag, values);
    } else if (line.startsWith('%FORMAT')) {
      width = Number(/[AIEF](\d+)/i.exec(line.slice('%FORMAT'.length))?.[1]);
    } else if (values && width > 0 && !line.startsWith('%')) {
      for (let at = 0; at < line.trimEnd().length; at += width) values.push(line.slice(at, at + width).trim());
    }
  });
  return sections;
}

export async function* findFrames(file: InputFile): AsyncGenerator<StoredFrame> {
  const sections = await readSections(await ByteReader.ofText(file));
  const [count = 0, , withHydrogen, others] = sections.get('POINTERS')?.map(Number) ?? [];
  const section = (name: string, length: number) => {
    const values = sections.get(name) ?? [];
    if (values.length === length) return values;
    throw inputError(`it is cut short or damaged: ${name} has ${values.length} of its ${length} values`);
  };
  const [names, charges, masses] = ['ATOM_NAME', 'CHARGE', 'MASS'].map((name) => section(name, count));
  const residues = sections.get('RESIDUE_LABEL') ?? [];
  const starts = section('RESIDUE_POINTER', residues.length).map((serial) => Number(serial) - 1);
  const table = new AtomTable(COLUMNS);
  for (let row = 0, residue = 0; row < count; row++) {
    while (starts[residue + 1] <= row) residue++;
    const type = sections.get('AMBER_ATOM_TYPE')?.[row];
    const charge = Number(charges[row]) / CHARGE_FACTOR;
    const element = elementOfNumber(Number(sections.get('ATOMIC_NUMBER')?.[row]));
    table.add(
      [`${row + 1}`, names[row], residues[residue], `${residue + 1}`, type, `${charge}`, masses[row], element],
      0,
    );
  }
  // A bond is two places in the array of coordinates, and its type.
  const triples = [
    ...section('BONDS_INC_HYDROGEN', 3 * withHydrogen),
    ...section('BONDS_WITHOUT_HYDROGEN', 3 * others),
  ];
  const ends = triples.filter((_, i) => i % 3 < 2).map((place) => Number(place) / 3);
  const bonds = validBonds(ends, count);
  yield atomFrame(table, {
    format: 'AMBER topology',
    withoutPositions: ONLY_TOPOLOGY,
    hasAllBonds: true,
    bonds: () => bonds,
  });
}
