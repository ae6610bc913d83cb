/** LAMMPS text dumps, in the atom and custom styles. */
import { inputError } from '../../core/errors.js';
import { vector, vectorAt } from '../../core/vector.js';
import { quoted } from '../../core/words.js';
import { requireColumnCount, type Column, type Numbers } from '../../data/column.js';
import type { Field } from '../../data/field.js';
import type { Cell } from '../../data/frame.js';
import { parseNumber } from '../../data/spellings.js';
import type { Schema } from '../../data/trajectory.js';
import type { ByteReader } from '../bytes.js';
import type { ReadOptions, StoredFrame } from '../format.js';
import type { InputFile } from '../input-file.js';
import { findTextFrames, kindOfWord, parseCount, peekWords, requireLine, type FrameHeader } from '../text/frames.js';
import { SPACED } from '../text/row-parser.js';

const AXES = ['x', 'y', 'z'];
/** The endings of plain, scaled, unwrapped and scaled unwrapped coordinates, in order of preference. */
const SUFFIXES = ['', 's', 'u', 'su'];

/** Returns how many numbers each line of a box has: 4 if it is general, 3 if tilted and 2 if upright. */
function boxWidth(heading: string): number {
  if (/\babc\b/i.test(heading)) return 4;
  return /\bxy\b/i.test(heading) ? 3 : 2;
}

async function readBox(reader: ByteReader, heading: string): Promise<Cell> {
  const width = boxWidth(heading);
  const rows: number[][] = [];
  while (rows.length < 3) {
    const line = requireLine(await reader.nextDataLine());
    const row = line.split(/\s+/).map((word) => parseNumber(word) ?? NaN);
    if (row.length !== width || !row.every(Number.isFinite)) {
      throw inputError(`line ${reader.line}: the box needs ${width} numbers here, not ${quoted(line)}`);
    }
    rows.push(row);
  }
  // Old dumps name no boundaries, and LAMMPS's default is periodic.
  const boundaries = heading.match(/\b[pfsm]{2}\b/gi);
  const [px, py, pz] = [0, 1, 2].map((axis) => /^pp$/i.test(boundaries?.at(axis) ?? 'pp'));
  const isPeriodic = [px, py, pz] as const;
  if (width === 4) {
    const [a, b, c] = rows.map((row) => vectorAt(row, 0));
    return { origin: vector((axis) => rows[axis][3]), edges: [a, b, c], isPeriodic };
  }
  // A tilted box is given by the upright box around it.
  const [xy, xz, yz] = rows.map((row) => row.at(2) ?? 0);
  const overhangs = [[0, xy, xz, xy + xz], [0, yz], [0]];
  const origin = vector((axis) => rows[axis][0] - Math.min(...overhangs[axis]));
  const [a, b, c] = rows.map(([, high], axis) => high - Math.max(...overhangs[axis]) - origin[axis]);
  return { origin, edges: [[a, 0, 0], [xy, b, 0], [xz, yz, c]], isPeriodic }; // prettier-ignore
}

/** The column that gives an axis, if any does. */
type Source = { readonly index: number; readonly isScaled: boolean } | undefined;

function positions(
  box: Cell,
  sources: readonly Source[],
  columns: ReadonlyMap<number, Column>,
  count: number,
): Numbers[] {
  const given = sources.map((source) => (source ? (columns.get(source.index) as Numbers) : new Float64Array(count)));
  const isScaled = sources.map((source) => source?.isScaled ?? true);
  const results = given.map((values, axis) => (isScaled[axis] ? new Float64Array(count) : values));
  const [a, b, c] = box.edges;
  if (isScaled.includes(false) && (a[1] !== 0 || a[2] !== 0 || b[2] !== 0)) {
    throw inputError('in a general triclinic box, the coordinates must be all scaled or all unscaled');
  }
  const fractions = new Float64Array(3);
  const offset = (axis: number) => fractions[0] * a[axis] + fractions[1] * b[axis] + fractions[2] * c[axis];
  for (let i = 0; i < count; i++) {
    // The axes go from z down, since an edge leans only along the axes before its own.
    fractions.fill(0);
    for (let axis = 2; axis >= 0; axis--) {
      const value = given[axis][i];
      fractions[axis] = isScaled[axis] ? value : (value - box.origin[axis] - offset(axis)) / box.edges[axis][axis];
    }
    for (let axis = 0; axis < 3; axis++) if (isScaled[axis]) results[axis][i] = box.origin[axis] + offset(axis);
  }
  return results;
}

async function describeAtoms(
  reader: ByteReader,
  names: string[],
  count: number,
  box: Cell | undefined,
  isLocal: boolean,
): Promise<FrameHeader> {
  requireColumnCount(names.length);
  const lower = names.map((name) => name.toLowerCase());
  const sources = AXES.map((axis): Source => {
    const suffix = SUFFIXES.find((ending) => lower.includes(axis + ending));
    return suffix === undefined ? undefined : { index: lower.indexOf(axis + suffix), isScaled: suffix.startsWith('s') };
  });
  const derivedAxes = [0, 1, 2].filter((axis) => sources[axis] && !lower.includes(AXES[axis]));
  const firstRow = count > 0 ? await peekWords(reader) : [];
  const fields: Field[] = [
    ...names.map((name, i) => ({ name, kind: lower[i] === 'element' ? 'text' : kindOfWord(firstRow[i]) }) as const),
    ...derivedAxes.map((axis) => ({ name: AXES[axis], kind: 'number', isDerived: true }) as const),
  ];
  const used = sources.filter((source) => source !== undefined);
  const notes = used.length > 0 ? [`positions from ${used.map(({ index }) => names[index]).join(' ')}`] : [];
  const lacking = isLocal ? 'it lists pairs or other entries, not positions' : 'it has no positions';
  const withoutPositions = `${lacking}: --x and --y plot two of its columns`;
  const schema: Schema = { format: 'LAMMPS dump', fields, nature: 'atoms', notes, withoutPositions };
  const storedCount = names.length;

  const derive: FrameHeader['derive'] = async (selection, readFromFile) => {
    if ([...selection.keys()].every((index) => index < storedCount)) return readFromFile(selection);
    const columns = await readFromFile(new Map([...selection, ...used.map(({ index }) => [index, 'number'] as const)]));
    const isAnyScaled = used.some(({ isScaled }) => isScaled);
    if (isAnyScaled && !box) throw inputError('its coordinates are scaled, but a frame has no BOX BOUNDS');
    const placed =
      isAnyScaled && box
        ? positions(box, sources, columns, count)
        : sources.map((source) => source && columns.get(source.index));
    derivedAxes.forEach((axis, i) => columns.set(storedCount + i, placed[axis] as Column));
    return columns;
  };
  return {
    schema,
    count,
    dialect: SPACED,
    endsLines: true,
    cell: box,
    derive: derivedAxes.length > 0 ? derive : undefined,
  };
}

export function findFrames(file: InputFile, options: ReadOptions): AsyncIterable<StoredFrame> {
  return findTextFrames(file, options, async (reader, firstLine) => {
    const nextLine = async () => requireLine(await reader.nextDataLine());
    let count: number | undefined;
    let box: Cell | undefined;
    const clock: { step?: string; time?: string } = {};
    for (let line = firstLine; ; line = await nextLine()) {
      const item = /^ITEM:\s*(.*)$/i.exec(line)?.[1] ?? '';
      if (/^TIMESTEP/i.test(item)) clock.step = await nextLine();
      else if (/^TIME$/i.test(item)) clock.time = await nextLine();
      else if (/^UNITS/i.test(item)) await nextLine();
      else if (/^NUMBER OF (ATOMS|ENTRIES)/i.test(item)) count = parseCount(await nextLine(), reader);
      else if (/^BOX BOUNDS/i.test(item)) box = await readBox(reader, item);
      else if (/^(ATOMS|ENTRIES)\s/i.test(item) && count !== undefined) {
        const names = item.split(/\s+/).slice(1);
        return { ...(await describeAtoms(reader, names, count, box, /^ENTRIES/i.test(item))), ...clock };
      } else throw inputError(`line ${reader.line}: ${quoted(line)} does not belong here in a LAMMPS dump`);
    }
  });
}
