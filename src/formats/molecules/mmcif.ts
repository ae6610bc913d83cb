/** PDBx/mmCIF: the atom_site table of the first data block. Each model is a frame. */
import { inputError } from '../../core/errors.js';
import { requireRowCount, type Labels } from '../../data/column.js';
import { statedCell } from '../../data/frame.js';
import { cutShort } from '../binary.js';
import { ByteReader } from '../bytes.js';
import type { ReadOptions, StoredFrame } from '../format.js';
import type { InputFile } from '../input-file.js';
import { atomFrame, parsersOf, type ColumnParser } from './atoms.js';
import { cifTokenizer, type TokenTaker } from './cif-tokens.js';

/** For each column, the items that may hold it. The author's names are those that PDB files have. A * marks text. */
const ITEMS = {
  serial: ['id'],
  '*name': ['auth_atom_id', 'label_atom_id'],
  '*altloc': ['label_alt_id'],
  '*resname': ['auth_comp_id', 'label_comp_id'],
  '*chain': ['auth_asym_id', 'label_asym_id'],
  resid: ['auth_seq_id', 'label_seq_id'],
  x: ['cartn_x'],
  y: ['cartn_y'],
  z: ['cartn_z'],
  occupancy: ['occupancy'],
  bfactor: ['b_iso_or_equiv'],
  '*entity': ['label_entity_id'],
  '*element': ['type_symbol'],
  '*record': ['group_pdb'],
  '*model': ['pdbx_pdb_model_num'],
};
const CELL_ITEMS = ['length_a', 'length_b', 'length_c', 'angle_alpha', 'angle_beta', 'angle_gamma'];

class CifParser implements TokenTaker {
  readonly items = new Map<string, string>();
  readonly parsers = parsersOf(Object.keys(ITEMS).join(' '));
  /** The number of atoms that are whole. */
  count = 0;
  /** The number of values that the next atom has so far. */
  place = 0;
  hasFractions = false;
  private names: string[] = [];
  private state: 'item' | 'names' | 'rows' = 'item';
  /** The parser for each place in a row of atoms, and the parsers that get no value. It is unset outside the table of atoms. */
  private table: { byPlace: (ColumnParser | undefined)[]; absent: ColumnParser[] } | undefined;

  constructor(private readonly reader: ByteReader) {}

  takeKeyword(word: string): boolean {
    if (word.startsWith('data_') && this.count > 0) return true;
    if (this.place > 0) throw inputError(`line ${this.reader.line + 1}: the atom before this is short of values`);
    this.hasFractions ||= word.startsWith('_atom_site_fract');
    if (this.state !== 'names' || word === 'loop_') {
      this.names = [];
      this.table = undefined;
      this.state = word === 'loop_' ? 'names' : 'item';
    }
    if (word.startsWith('_')) this.names.push(word);
    return false;
  }

  takeValue(bytes: Buffer, start: number, end: number): void {
    if (this.state === 'item') this.items.set(this.names[0], bytes.toString('latin1', start, end));
    if (this.state === 'names') this.beginRows();
    if (!this.table) return;
    const line = this.reader.line + 1;
    this.table.byPlace[this.place++]?.addBytes(bytes, start, end, line);
    if (this.place < this.names.length) return;
    for (const parser of this.table.absent) parser.addText('', line);
    this.place = 0;
    this.count = requireRowCount(this.count + 1);
  }

  private beginRows(): void {
    const { names, parsers } = this;
    this.state = 'rows';
    if (!names.includes('_atom_site.cartn_x')) return;
    const places = Object.values(ITEMS).map((items) =>
      items.map((item) => names.indexOf(`_atom_site.${item}`)).find((place) => place >= 0),
    );
    this.table = {
      byPlace: names.map((_, place) => parsers[places.indexOf(place)]),
      absent: parsers.filter((_, i) => places[i] === undefined),
    };
  }
}

/** Returns the rows of each model, in the order in which the models first come. */
function rowsByModel({ codes }: Labels, count: number): Uint32Array[] {
  const models = new Map<number, number[]>();
  for (let row = 0; row < count; row++) {
    const rows = models.get(codes[row]);
    if (rows) rows.push(row);
    else models.set(codes[row], [row]);
  }
  return [...models.values()].map((rows) => new Uint32Array(rows));
}

export async function* findFrames(file: InputFile, options: ReadOptions): AsyncGenerator<StoredFrame> {
  const reader = await ByteReader.ofText(file);
  const cif = new CifParser(reader);
  await reader.eachLineOfBytes(cifTokenizer(cif)).catch((error: unknown) => {
    // A file that is cut short may end in half a number.
    if (!(reader.hasUnendedLine && cif.place > 0)) throw error;
  });
  if (cif.count === 0)
    throw inputError(
      cif.hasFractions
        ? 'it is a crystallographic CIF, whose symmetry Flurry does not apply: convert it with ase convert FILE a.extxyz'
        : 'it has no atom_site table with positions',
    );
  const parsers = cif.parsers.slice(0, -1);
  const models = rowsByModel(cif.parsers[parsers.length].column() as Labels, cif.count);
  if (cif.place > 0 || reader.isCutShort) {
    models.pop();
    cutShort(models.length, options);
  }
  const cell = statedCell(CELL_ITEMS.map((item) => Number(cif.items.get(`_cell.${item}`))));
  for (const rows of models)
    yield atomFrame({ parsers, count: cif.count }, { format: 'mmCIF', isCrystal: true, cell }, rows);
}
