/** The Protein Data Bank's format of fixed columns. Each model is a frame. */
import { inputError } from '../../core/errors.js';
import { statedCell, type Cell } from '../../data/frame.js';
import { cutShort } from '../binary.js';
import { ByteReader, type Stretch } from '../bytes.js';
import { frameOf, spellTime, validBonds } from '../columns.js';
import type { ReadOptions, StoredFrame } from '../format.js';
import type { InputFile } from '../input-file.js';
import { atomSources, AtomTable, elementFor, GUESSED } from './atoms.js';

const COLUMNS = 'serial *name *altloc *resname *chain resid x y z occupancy bfactor *segid *element *record';
/** Serial numbers start again after 99,999. */
const REPEATED = -2;
const isAtom = (line: string) => /^(ATOM |HETATM)/i.test(line);

export function confirm(head: string, name: string): boolean {
  return /^(HEADER|CRYST1|ATOM |HETATM|REMARK|MODEL |TITLE )/im.test(head) || /\.pdb/i.test(name);
}

/** Hybrid-36 goes on from 9999 with A000 to ZZZZ, and then a000 to zzzz. */
function decimalOf(field: string): string {
  if (!/^([A-Z][A-Z\d]+|[a-z][a-z\d]+)$/.test(field)) return field;
  const perLetter = 36 ** (field.length - 1);
  return String(10 ** field.length + parseInt(field, 36) + (field >= 'a' ? 16 : -10) * perLetter);
}

async function readAtoms(file: InputFile, stretch: Stretch): Promise<AtomTable> {
  const [reader, table] = [new ByteReader(file, stretch), new AtomTable(COLUMNS)];
  await reader.eachLine((line) => {
    if (!isAtom(line)) return;
    const at = (start: number, end: number) => line.slice(start, end);
    const [name, residue] = [at(12, 16), at(17, 21)];
    // prettier-ignore
    table.add([decimalOf(at(6, 11)), name, at(16, 17), residue, at(21, 22), decimalOf(at(22, 26)), at(30, 38), at(38, 46), at(46, 54), at(54, 60), at(60, 66), at(72, 76),
      elementFor(at(76, 78), name, residue), at(0, 6).toUpperCase().replace(/\d/, '')], reader.line + 1);
  });
  return table;
}

export async function* findFrames(file: InputFile, options: ReadOptions): AsyncGenerator<StoredFrame> {
  const reader = await ByteReader.ofText(file);
  const models: {
    start: number;
    line: number;
    end?: number;
    count: number;
    cell?: Cell;
    time?: string;
    step?: string;
  }[] = [];
  const rowsBySerial = new Map<string, number>();
  const links = new Map<string, string[]>();
  const seen = {
    cell: undefined as Cell | undefined,
    title: '',
    isOpen: false,
    isGuessed: false,
    isShort: false,
    isCrystal: false,
  };
  await reader.eachLine((line) => {
    const record = line.slice(0, 6).trimEnd().toUpperCase();
    if (isAtom(line)) {
      const [time, step] = seen.isOpen
        ? []
        : [/\bt= *(\S+)/, /\bstep= *(\d+)/].map((test) => test.exec(seen.title)?.[1]);
      if (!seen.isOpen)
        models.push({
          start: reader.offset,
          line: reader.line,
          count: 0,
          cell: seen.cell,
          time: time && spellTime(Number(time)),
          step,
        });
      const model = models[models.length - 1];
      const serial = line.slice(6, 11).trim();
      if (models.length === 1) rowsBySerial.set(serial, rowsBySerial.has(serial) ? REPEATED : model.count);
      model.count++;
      [seen.isOpen, seen.isShort] = [true, line.length < 54];
      seen.isGuessed ||= line.slice(76, 78).trim() === '';
    } else if (record === 'CRYST1') {
      seen.cell = statedCell(
        [6, 15, 24, 33, 40, 47].map((start, i) => Number(line.slice(start, start + (i < 3 ? 9 : 7)))),
      );
      seen.isCrystal ||= !/^(p ?1)?$/i.test(line.slice(55, 66).trim());
    } else if (record === 'EXPDTA') {
      seen.isCrystal = true;
    } else if (record === 'TITLE') {
      seen.title = line;
    } else if (record === 'CONECT') {
      const [first, ...others] = (line.slice(6, 31).match(/.{1,5}/g) ?? []).map((serial) => serial.trim());
      for (const other of others.filter(Boolean)) links.set([first, other].sort().join(), [first, other]);
    } else if (seen.isOpen && /^(END|ENDMDL|MODEL)$/.test(record)) {
      [models[models.length - 1].end, seen.isOpen] = [reader.offset, false];
    }
  });
  if (models.length === 0) throw inputError('it has no ATOM or HETATM record');
  if (reader.isCutShort || (seen.isOpen && (seen.isShort || models[models.length - 1].count < models[0].count))) {
    models.pop();
    cutShort(models.length, options);
  }
  const ends = [...links.values()].flat().map((serial) => rowsBySerial.get(serial) ?? -1);
  if (ends.includes(REPEATED))
    options.warn('some CONECT bonds are left out, since several atoms have their serial numbers');
  const bonds = validBonds(ends, models[0].count);
  for (const { count, cell, time, step, ...stretch } of models) {
    const about = {
      format: 'PDB',
      nature: 'atoms',
      isCrystal: seen.isCrystal,
      notes: seen.isGuessed ? [GUESSED] : [],
      count,
      cell,
      time,
      step,
    } as const;
    yield frameOf(
      { ...about, bonds: () => (count === models[0].count ? bonds : undefined) },
      atomSources(COLUMNS, () => readAtoms(file, stretch)),
    );
  }
}
