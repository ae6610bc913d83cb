/** DCD, as CHARMM, NAMD, X-PLOR, LAMMPS and OpenMM write it: Fortran records in either byte order, with markers of 4 or 8 bytes. */
import { inputError } from '../../core/errors.js';
import { counted } from '../../core/words.js';
import { requireRowCount, type Numbers } from '../../data/column.js';
import { cellOfEdges, statedCell, type Cell } from '../../data/frame.js';
import { arrayAt, bytesAt, cutShort } from '../binary.js';
import { frameOf, spellTime, type ColumnSource } from '../columns.js';
import type { ReadOptions, StoredFrame } from '../format.js';
import type { InputFile } from '../input-file.js';
import { viewOf } from '../scalars.js';
import { originRule } from './cell-origin.js';

/** CHARMM's unit of time, in picoseconds. */
const AKMA = 0.04888821;

const WORD_BYTES = 4;
/** The first record is CORD or VELD, and then twenty control words. */
const CONTROL_BYTES = 84;
/** The places of the control words that are used. X-PLOR's version is 0. */
const CONTROL = { firstStep: 1, interval: 2, fixedAtoms: 8, timeStep: 9, hasCell: 10, hasFourthAxis: 11, version: 19 };
/** The first record with the longer markers, and a word of the next. No file is shorter. */
const HEAD_BYTES = 104;
const MOST_TITLE_BYTES = 256;
/** A cell is six float64 numbers. */
const CELL_BYTES = 48;

/** A file of Fortran records, each of which has its length in a marker before it and another after it. */
class Records {
  constructor(
    readonly file: InputFile,
    readonly markerBytes: number,
    readonly isLittleEndian: boolean,
    private readonly options: ReadOptions,
  ) {}

  /** Returns the size of a record with its markers. */
  sizeOf(contentBytes: number): number {
    return contentBytes + 2 * this.markerBytes;
  }

  async integerAt(at: number): Promise<number> {
    return viewOf(await bytesAt(this.file, at, WORD_BYTES, 'its header')).getInt32(0, this.isLittleEndian);
  }

  /** Returns the length that the record at `start` states, from the low word of its marker. */
  lengthAt(start: number): Promise<number> {
    return this.integerAt(start + (this.isLittleEndian ? 0 : this.markerBytes - WORD_BYTES));
  }

  /** Reads the record at `start` as integers or floats. */
  async numbersAt(start: number, count: number, kind: 'i' | 'f'): Promise<Numbers> {
    const type = { kind, bytes: WORD_BYTES, isLittleEndian: this.isLittleEndian };
    return (await arrayAt(this.file, start + this.markerBytes, { count, width: 1, type }, this.options))[0];
  }
}

interface Header {
  readonly records: Records;
  readonly version: number;
  readonly count: number;
  /** The numbers, from 1, of the atoms that move, if some are fixed. Frames after the first store only these. */
  readonly freeAtoms?: Numbers;
  readonly firstStep: number;
  /** The number of steps from one frame to the next. */
  readonly interval: number;
  readonly timeStep: number;
  readonly timeUnit: number;
  /** The size of the record that starts each frame with its cell, or 0 if there is none. */
  readonly cellRecordBytes: number;
  readonly axisCount: number;
  /** The offset of the first frame. */
  readonly end: number;
}

/** Reads the records of the control words, the title, the count of atoms and any free atoms. */
async function readHeader(file: InputFile, options: ReadOptions): Promise<Header> {
  const head = await bytesAt(file, 0, HEAD_BYTES, 'its header');
  const markerBytes = /^(CORD|VELD)/.test(head.toString('latin1', 4, 8)) ? 4 : 8;
  const isLittleEndian = head[0] === CONTROL_BYTES;
  const records = new Records(file, markerBytes, isLittleEndian, options);
  const words = viewOf(head.subarray(markerBytes + WORD_BYTES));
  const control = (name: keyof typeof CONTROL) => words.getInt32(WORD_BYTES * CONTROL[name], isLittleEndian);
  // X-PLOR's time step is a float64, which takes the place of the cell's flag too.
  const isXplor = control('version') === 0;
  const timeStep = words[isXplor ? 'getFloat64' : 'getFloat32'](WORD_BYTES * CONTROL.timeStep, isLittleEndian);

  const titleStart = records.sizeOf(CONTROL_BYTES);
  const titleBytes = records.sizeOf(await records.lengthAt(titleStart));
  const title = await bytesAt(file, titleStart, Math.min(titleBytes, MOST_TITLE_BYTES), 'its title');

  const countStart = titleStart + titleBytes;
  const count = requireRowCount(await records.integerAt(countStart + markerBytes));
  const fixed = control('fixedAtoms');
  if (count < 1 || fixed < 0 || fixed > count)
    throw inputError(`its header has ${count} atoms, ${fixed} of them fixed`);

  const freeStart = countStart + records.sizeOf(WORD_BYTES);
  const freeAtoms = fixed > 0 ? await records.numbersAt(freeStart, count - fixed, 'i') : undefined;
  return {
    records,
    version: control('version'),
    count,
    freeAtoms,
    firstStep: control('firstStep'),
    interval: control('interval'),
    timeStep,
    // LAMMPS stores the time step in the run's own unit.
    timeUnit: title.includes('Written by LAMMPS') ? 1 : AKMA,
    cellRecordBytes: !isXplor && control('hasCell') !== 0 ? records.sizeOf(CELL_BYTES) : 0,
    axisCount: !isXplor && control('hasFourthAxis') !== 0 ? 4 : 3,
    end: freeStart + (freeAtoms ? records.sizeOf(WORD_BYTES * freeAtoms.length) : 0),
  };
}

/**
 * Reads the cell of the frame at `start`. Its six numbers are A, γ, B, β, α and C, with angles or their cosines; or from
 * CHARMM 25, half a symmetric matrix of edges.
 */
async function readCell({ records, version }: Header, start: number): Promise<Cell | undefined> {
  const view = viewOf(await bytesAt(records.file, start + records.markerBytes, CELL_BYTES, 'a frame'));
  const [a, gamma, b, beta, alpha, c] = [0, 1, 2, 3, 4, 5].map((i) => view.getFloat64(8 * i, records.isLittleEndian));
  const angles = [alpha, beta, gamma];
  const areDegrees =
    angles.every((angle) => angle > 0 && angle < 180 && angle > 0.7 * Math.max(a, b, c)) ||
    angles.every((angle) => angle === 90);
  if (version >= 25 && !areDegrees) return cellOfEdges([a, gamma, beta, gamma, b, alpha, beta, alpha, c]);
  const areCosines = angles.every((angle) => Math.abs(angle) <= 1);
  const degrees = areCosines ? angles.map((cosine) => 90 - (Math.asin(cosine) * 180) / Math.PI) : angles;
  return statedCell([a, b, c, ...degrees]);
}

/** Reads one axis of the frame at `start`, which stores so many atoms. */
async function readAxis({ records, cellRecordBytes }: Header, start: number, atoms: number, axis: number) {
  const at = start + cellRecordBytes + axis * records.sizeOf(WORD_BYTES * atoms);
  if ((await records.lengthAt(at)) !== WORD_BYTES * atoms)
    throw inputError(`a frame's record does not hold its ${counted(atoms, 'atom')}`);
  return records.numbersAt(at, atoms, 'f');
}

/** Returns x, y and z of the frame at `start`. Atoms that it does not store are where the first frame has them. */
function positionSources(header: Header, start: number, atoms: number): ColumnSource[] {
  const load = async (axis: number) => {
    const values = await readAxis(header, start, atoms, axis);
    if (atoms === header.count) return values;
    const all = await readAxis(header, header.end, header.count, axis);
    header.freeAtoms?.forEach((atom, i) => (all[atom - 1] = values[i]));
    return all;
  };
  return ['x', 'y', 'z'].map((name, axis) => ({ name, kind: 'number', load: () => load(axis) }));
}

export async function* findFrames(file: InputFile, options: ReadOptions): AsyncGenerator<StoredFrame> {
  const header = await readHeader(file, options);
  const { records, count, freeAtoms, cellRecordBytes } = header;
  let placeCell: ((cell: Cell) => Cell) | undefined;
  // The header's count of frames is often stale, so the file's length decides.
  for (let frame = 0, start = header.end; frame === 0 || (await file.reaches(start + 1)); frame++) {
    const atoms = frame > 0 && freeAtoms ? freeAtoms.length : count;
    const end = start + cellRecordBytes + header.axisCount * records.sizeOf(WORD_BYTES * atoms);
    if (!(await file.reaches(end))) {
      cutShort(frame, options);
      return;
    }
    const cell = cellRecordBytes > 0 ? await readCell(header, start) : undefined;
    const sources = positionSources(header, start, atoms);
    if (cell) placeCell ??= await originRule(cell, sources);
    const step = header.firstStep + frame * header.interval;
    const about = {
      format: 'DCD',
      nature: 'atoms',
      hasFixedRows: true,
      count,
      cell: cell && placeCell?.(cell),
      step: String(step),
      time: spellTime(step * header.timeStep * header.timeUnit),
    } as const;
    yield frameOf(about, sources);
    start = end;
  }
}
