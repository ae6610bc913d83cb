/** PDBx/mmCIF: the atom_site table of the first data block. Each model is a frame. */
import { inputError } from '../../core/errors.js';
import { statedCell } from '../../data/frame.js';
import { cutShort } from '../binary.js';
import { ByteReader } from '../bytes.js';
import type { ReadOptions, StoredFrame } from '../format.js';
import type { InputFile } from '../input-file.js';
import { atomFrame, AtomTable, splitWords } from './atoms.js';

const COLUMNS = 'serial *name *altloc *resname *chain resid x y z occupancy bfactor *entity *element *record';
/** For each column, the items that may hold it. The author's names are those that PDB files have. */
// prettier-ignore
const ITEMS = [['id'], ['auth_atom_id', 'label_atom_id'], ['label_alt_id'], ['auth_comp_id', 'label_comp_id'], ['auth_asym_id', 'label_asym_id'], ['auth_seq_id', 'label_seq_id'],
  ['cartn_x'], ['cartn_y'], ['cartn_z'], ['occupancy'], ['b_iso_or_equiv'], ['label_entity_id'], ['type_symbol'], ['group_pdb'], ['pdbx_pdb_model_num']];
const X = 6;
const MODEL = 14;
const CELL_ITEMS = ['length_a', 'length_b', 'length_c', 'angle_alpha', 'angle_beta', 'angle_gamma'];

/** A quote ends a value only before a blank. */
const TOKEN = /'(.*?)'(?=\s|$)|"(.*?)"(?=\s|$)|(#.*)|(\S+)/g;

/** A line with none of these, as nearly every atom's is, holds only bare values. */
const SPECIAL = /['"#_]/;

const valueOf = (word: string) => (word === '.' || word === '?' ? '' : word);

class CifParser {
  readonly models = new Map<string, AtomTable>();
  readonly items = new Map<string, string>();
  row: string[] = [];
  hasFractions = false;
  private names: string[] = [];
  private places: number[] | undefined;
  private state: 'item' | 'names' | 'rows' = 'item';
  private isInText = false;

  /** Returns true at a second data block. */
  takeLine(line: string, number: number): boolean {
    if (line.startsWith(';') && (this.isInText = !this.isInText)) this.takeValue('', number);
    if (this.isInText || line.startsWith(';')) return false;
    if (!SPECIAL.test(line)) {
      for (const word of splitWords(line)) this.takeValue(valueOf(word), number);
      return false;
    }
    for (const [token, single, double, comment] of line.matchAll(TOKEN) as Iterable<(string | undefined)[]>) {
      const quotedText = single ?? double;
      if (comment !== undefined || token === undefined) break;
      if (quotedText !== undefined || !/^(_|loop_$|data_)/i.test(token))
        this.takeValue(quotedText ?? valueOf(token), number);
      else if (/^data_/i.test(token) && this.models.size > 0) return true;
      else this.takeKeyword(token.toLowerCase(), number);
    }
    return false;
  }

  private takeKeyword(word: string, line: number): void {
    if (this.places && this.row.length > 0) throw inputError(`line ${line}: the atom before this is short of values`);
    this.hasFractions ||= word.startsWith('_atom_site_fract');
    if (this.state !== 'names' || word === 'loop_')
      [this.names, this.row, this.places, this.state] = [[], [], undefined, word === 'loop_' ? 'names' : 'item'];
    if (word.startsWith('_')) this.names.push(word);
  }

  private takeValue(value: string, line: number): void {
    if (this.state === 'item') this.items.set(this.names[0], value);
    if (this.state === 'names') {
      const places = ITEMS.map(
        (items) => items.map((item) => this.names.indexOf(`_atom_site.${item}`)).find((place) => place >= 0) ?? -1,
      );
      this.state = 'rows';
      this.places = places[X] >= 0 ? places : undefined;
    }
    if (!this.places || this.row.push(value) < this.names.length) return;
    const cells = this.places.map((place) => this.row[place] ?? '');
    if (!this.models.has(cells[MODEL])) this.models.set(cells[MODEL], new AtomTable(COLUMNS));
    this.models.get(cells[MODEL])?.add(cells, line);
    this.row = [];
  }
}

export async function* findFrames(file: InputFile, options: ReadOptions): AsyncGenerator<StoredFrame> {
  const reader = await ByteReader.ofText(file);
  const parser = new CifParser();
  await reader.eachLine((line) => parser.takeLine(line, reader.line + 1));
  const models = [...parser.models.values()];
  if (models.length === 0)
    throw inputError(
      parser.hasFractions
        ? 'it is a crystallographic CIF, whose symmetry Flurry does not apply: convert it with ase convert FILE a.extxyz'
        : 'it has no atom_site table with positions',
    );
  if (parser.row.length > 0 || reader.isCutShort) {
    models.pop();
    cutShort(models.length, options);
  }
  const cell = statedCell(CELL_ITEMS.map((item) => Number(parser.items.get(`_cell.${item}`))));
  for (const table of models) yield atomFrame(table, { format: 'mmCIF', isCrystal: true, cell });
}
