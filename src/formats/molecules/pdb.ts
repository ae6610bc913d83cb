/** The Protein Data Bank's format of fixed columns, and AutoDock's PDBQT. Each model is a frame. */
import { inputError } from '../../core/errors.js';
import { onWorker, POOL } from '../../core/parallel.js';
import { statedCell, type Cell } from '../../data/frame.js';
import { cutShort } from '../binary.js';
import { ByteReader } from '../bytes.js';
import { frameOf, spellTime, together, validBonds, type ColumnSource } from '../columns.js';
import type { ReadOptions, StoredFrame } from '../format.js';
import type { InputFile } from '../input-file.js';
import { originRule } from './cell-origin.js';
import { FixedRows, fixedSources, parseColumns } from './fixed-rows.js';
import { pdbColumns, RESIDUE_NUMBER, SERIAL, type PdbDialect } from './pdb-columns.js';
import { isRow, parseModel } from './pdb-rows.js';

/** The row of a serial number that several atoms share, as they do once the numbers start again after 99,999. */
const REPEATED = -2;
const POSITION_END = 54;
const AUTODOCK_ROW = /^.{66} +[-+]?\d\.\d{3} [A-Z][A-Za-z\d]{0,2} *$/;

/** The serial numbers of bonded atoms, by the pair in sorted order. */
type Links = Map<string, readonly string[]>;

interface Model extends Pick<StoredFrame, 'cell' | 'step' | 'time'> {
  readonly start: number;
  readonly line: number;
  end?: number;
  count: number;
  /** The CONECT records within the model, and those between its end and the next model. */
  readonly within: Links;
  readonly after: Links;
}

export function confirm(head: string, name: string): boolean {
  return /^(HEADER|CRYST1|ATOM |HETATM|REMARK|MODEL |TITLE )/im.test(head) || /\.pdb/i.test(name);
}

/** Finds the models in one pass over the lines. */
class PdbIndex implements PdbDialect {
  readonly models: Model[] = [];
  readonly before: Links = new Map();
  isHexadecimal = false;
  isAutoDock = false;
  isCrystal = false;
  isOpen = false;
  /** The lengths of the last two atoms' lines. */
  lastLength = 0;
  previousLength = 0;
  private cell: Cell | undefined;
  private title = '';

  takeLine(bytes: Buffer, start: number, end: number, reader: ByteReader): void {
    if (!isRow(bytes, start)) {
      this.takeRecord(bytes.toString('latin1', start, end), reader);
      return;
    }
    if (!this.isOpen) this.openModel(bytes.toString('latin1', start, end), reader);
    this.models[this.models.length - 1].count++;
    this.previousLength = this.lastLength;
    this.lastLength = end - start;
  }

  private takeRecord(line: string, reader: ByteReader): void {
    const record = line.slice(0, 6).trimEnd().toUpperCase();
    const model = this.models.at(-1);
    if (record === 'CRYST1') {
      const numbers = [6, 15, 24, 33, 40, 47].map((start, i) => Number(line.slice(start, start + (i < 3 ? 9 : 7))));
      this.cell = statedCell(numbers);
      this.isCrystal ||= !/^(p ?1)?$/i.test(line.slice(55, 66).trim());
    } else if (record === 'EXPDTA') {
      this.isCrystal = true;
    } else if (record === 'REMARK') {
      this.isHexadecimal ||= /CREATED WITH OPENMM/i.test(line);
    } else if (record === 'TITLE') {
      this.title = line;
    } else if (record === 'CONECT') {
      const links = model?.[this.isOpen ? 'within' : 'after'] ?? this.before;
      const [first, ...others] = (line.slice(6, 31).match(/.{1,5}/g) ?? []).map((serial) => serial.trim());
      for (const other of others.filter(Boolean)) links.set([first, other].sort().join(), [first, other]);
    } else if (model && this.isOpen && /^(END|ENDMDL|MODEL)$/.test(record)) {
      model.end = reader.offset;
      this.isOpen = false;
    }
  }

  /** CONECT records that stand in one place outside the models are for all of them. */
  linksOf({ within, after }: Model, outside: readonly Links[]): string[] {
    const shared = outside.length === 1 ? outside[0] : after;
    return [...new Map([...shared, ...within]).values()].flat();
  }

  private openModel(line: string, { offset, line: number }: ByteReader): void {
    const [time, step] = [/\bt= *(\S+)/, /\bstep= *(\d+)/].map((test) => test.exec(this.title)?.[1]);
    const clock = { time: time && spellTime(Number(time)), step };
    this.models.push({
      start: offset,
      line: number,
      count: 0,
      cell: this.cell,
      within: new Map(),
      after: new Map(),
      ...clock,
    });
    this.isAutoDock ||= AUTODOCK_ROW.test(line);
    this.isOpen = true;
  }
}

function bondsOf(rows: FixedRows, serials: readonly string[], { warn }: ReadOptions): Uint32Array | undefined {
  const rowsBySerial = new Map<string, number>();
  for (let row = 0; row < rows.count; row++) {
    const serial = rows.textAt(row, SERIAL).trim();
    rowsBySerial.set(serial, rowsBySerial.has(serial) ? REPEATED : row);
  }
  const ends = serials.map((serial) => rowsBySerial.get(serial) ?? -1);
  if (ends.includes(REPEATED)) warn('some CONECT bonds are left out, since several atoms have their serial numbers');
  return validBonds(ends, rows.count);
}

/** Marks with 1 the atoms of each residue in which every atom has a CONECT bond. */
function listedResidues(rows: FixedRows, bonds: Uint32Array): Float32Array {
  const marks = new Float32Array(rows.count);
  for (const row of bonds) marks[row] = 1;
  const { codes } = rows.texts(RESIDUE_NUMBER, (text) => text);
  for (let first = 0, end = 1; first < rows.count; first = end++) {
    while (end < rows.count && codes[end] === codes[first]) end++;
    // A residue of one atom says nothing about its bonds to others.
    if (end - first === 1 || marks.subarray(first, end).includes(0)) marks.fill(0, first, end);
  }
  return marks;
}

export async function* findFrames(file: InputFile, options: ReadOptions): AsyncGenerator<StoredFrame> {
  const reader = await ByteReader.ofText(file);
  const index = new PdbIndex();
  await reader.eachLineOfBytes((bytes, start, end) => index.takeLine(bytes, start, end, reader));
  const { models, isOpen, lastLength, previousLength, isCrystal, isAutoDock } = index;
  if (models.length === 0) throw inputError('it has no ATOM or HETATM record');
  const isInsideRow = lastLength < POSITION_END || (reader.hasUnendedLine && lastLength < previousLength - 2);
  if (reader.isCutShort || (isOpen && (isInsideRow || models[models.length - 1].count < models[0].count))) {
    models.pop();
    cutShort(models.length, options);
  }
  const outside = [index.before, ...models.map(({ after }) => after)].filter(({ size }) => size > 0);
  const dialect = { isAutoDock, isHexadecimal: index.isHexadecimal };
  const columns = pdbColumns(dialect);
  const version = options.isLarge && models.length > 1 && POOL.size > 1 ? file.version : undefined;
  let placeCell: ((cell: Cell) => Cell) | undefined;
  for (const model of models) {
    const { start, end, line, count, cell, time, step } = model;
    const load = together(() => FixedRows.read(file, model, count, isRow));
    const linked = together(async () => {
      const serials = index.linksOf(model, outside);
      if (serials.length === 0) return undefined;
      const atoms = await load();
      const pairs = bondsOf(atoms, serials, options);
      return pairs && { atoms, pairs };
    });
    const bonds = async () => (await linked())?.pairs;
    const listed: ColumnSource = {
      name: 'listed',
      kind: 'number',
      isDerived: true,
      isMark: true,
      async load() {
        const found = await linked();
        return found ? listedResidues(found.atoms, found.pairs) : new Float32Array(count);
      },
    };
    const rows = { start, end: end ?? version?.size ?? Infinity, line, count };
    const parse = async (names: string[]) =>
      version
        ? onWorker(parseModel, [version, rows, dialect, names], options.signal)
        : parseColumns(await load(), columns, names);
    const sources = [...fixedSources(columns, parse), listed];
    if (cell && !isCrystal) placeCell ??= await originRule(cell, sources);
    const format = isAutoDock ? 'PDBQT' : 'PDB';
    const about = { format, nature: 'atoms', needsElements: true, isCrystal, count, time, step, bonds } as const;
    yield frameOf({ ...about, cell: cell && (placeCell?.(cell) ?? cell) }, sources);
  }
}
