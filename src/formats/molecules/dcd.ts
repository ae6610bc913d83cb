/** DCD, as CHARMM, NAMD, X-PLOR, LAMMPS and OpenMM write it: Fortran records in either byte order, with markers of 4 or 8 bytes. */
import { inputError } from '../../core/errors.js';
import { counted } from '../../core/words.js';
import { requireRowCount } from '../../data/column.js';
import { cellOfEdges, statedCell, type Cell } from '../../data/frame.js';
import { arrayAt, bytesAt, cutShort } from '../binary.js';
import { frameOf, spellTime, type ColumnSource } from '../columns.js';
import type { ReadOptions, StoredFrame } from '../format.js';
import type { InputFile } from '../input-file.js';
import { viewOf } from '../scalars.js';
import { originRule } from './cell-origin.js';

/** CHARMM's unit of time, in picoseconds. */
const AKMA = 0.04888821;

/** The six numbers are A, γ, B, β, α and C, with angles or their cosines; or from CHARMM 25, half a symmetric matrix of edges. */
function cellOf([a, gamma, b, beta, alpha, c]: number[], version: number): Cell | undefined {
  const angles = [alpha, beta, gamma];
  if (
    version >= 25 &&
    !angles.every((angle) => angle > 0 && angle < 180 && angle > 0.7 * Math.max(a, b, c)) &&
    !angles.every((angle) => angle === 90)
  )
    return cellOfEdges([a, gamma, beta, gamma, b, alpha, beta, alpha, c]);
  return statedCell([
    a,
    b,
    c,
    ...(angles.every((angle) => Math.abs(angle) <= 1)
      ? angles.map((cosine) => 90 - (Math.asin(cosine) * 180) / Math.PI)
      : angles),
  ]);
}

export async function* findFrames(file: InputFile, options: ReadOptions): AsyncGenerator<StoredFrame> {
  const head = await bytesAt(file, 0, 104, 'its header');
  const marker = /^(CORD|VELD)/.test(head.toString('latin1', 4, 8)) ? 4 : 8;
  const isLittleEndian = head[0] === 84;
  const integerAt = async (at: number) => viewOf(await bytesAt(file, at, 4, 'its header')).getInt32(0, isLittleEndian);
  const control = (i: number) => viewOf(head).getInt32(marker + 4 + 4 * i, isLittleEndian);
  const [firstStep, interval, fixed, version] = [1, 2, 8, 19].map(control);
  const [hasCell, hasFourth] = [10, 11].map((i) => version !== 0 && control(i) !== 0);
  const timeStep =
    version === 0
      ? viewOf(head).getFloat64(marker + 40, isLittleEndian)
      : viewOf(head).getFloat32(marker + 40, isLittleEndian);
  const record = (bytes: number) => bytes + 2 * marker;
  const lengthAt = (at: number) => integerAt(at + (isLittleEndian ? 0 : marker - 4));

  let at = record(84) + record(await lengthAt(record(84)));
  const title = await bytesAt(file, record(84), Math.min(at - record(84), 256), 'its title');
  // LAMMPS stores the time step in the run's own unit.
  const timeUnit = title.includes('Written by LAMMPS') ? 1 : AKMA;
  const count = requireRowCount(await integerAt(at + marker));
  if (count < 1 || fixed < 0 || fixed > count)
    throw inputError(`its header has ${count} atoms, ${fixed} of them fixed`);
  at += record(4);
  const [free] =
    fixed > 0
      ? await arrayAt(
          file,
          at + marker,
          { count: count - fixed, width: 1, type: { kind: 'i', bytes: 4, isLittleEndian } },
          options,
        )
      : [];
  if (fixed > 0) at += record(4 * (count - fixed));
  const axisAt = async (start: number, length: number, axis: number) => {
    const from = start + (hasCell ? record(48) : 0) + axis * record(4 * length);
    if ((await lengthAt(from)) !== 4 * length)
      throw inputError(`a frame's record does not hold its ${counted(length, 'atom')}`);
    return (
      await arrayAt(
        file,
        from + marker,
        { count: length, width: 1, type: { kind: 'f', bytes: 4, isLittleEndian } },
        options,
      )
    )[0];
  };

  let placeCell: ((cell: Cell) => Cell) | undefined;
  // The header's count of frames is often stale, so the file's length decides.
  for (let frame = 0, first = at; frame === 0 || (await file.reaches(at + 1)); frame++) {
    // After the first frame, only the free atoms are stored.
    const start = at;
    const length = frame === 0 ? count : count - fixed;
    at += (hasCell ? record(48) : 0) + (hasFourth ? 4 : 3) * record(4 * length);
    if (!(await file.reaches(at))) {
      cutShort(frame, options);
      return;
    }
    const box = hasCell ? viewOf(await bytesAt(file, start + marker, 48, 'a frame')) : undefined;
    const load = async (axis: number) => {
      const values = await axisAt(start, length, axis);
      if (length === count) return values;
      const all = await axisAt(first, count, axis);
      free.forEach((atom, i) => (all[atom - 1] = values[i]));
      return all;
    };
    const step = firstStep + frame * interval;
    const cell =
      box &&
      cellOf(
        [0, 1, 2, 3, 4, 5].map((i) => box.getFloat64(8 * i, isLittleEndian)),
        version,
      );
    const sources = ['x', 'y', 'z'].map((name, axis): ColumnSource => ({
      name,
      kind: 'number',
      load: () => load(axis),
    }));
    if (cell) placeCell ??= await originRule(cell, sources);
    const about = {
      format: 'DCD',
      nature: 'atoms',
      hasFixedRows: true,
      count,
      cell: cell && placeCell?.(cell),
      step: String(step),
      time: spellTime(step * timeStep * timeUnit),
    } as const;
    yield frameOf(about, sources);
  }
}
