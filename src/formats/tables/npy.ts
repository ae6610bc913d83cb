/** .npy arrays as tables: points × columns or structured points, each with or without a first axis of frames. */
import { inputError } from '../../core/errors.js';
import { clamp, spans } from '../../core/math.js';
import {
  defaultNames,
  isLabels,
  MAX_ROWS,
  requireColumnCount,
  requireRowCount,
  type Column,
} from '../../data/column.js';
import type { Schema } from '../../data/trajectory.js';
import { ByteReader, MAX_LINE_BYTES } from '../bytes.js';
import type { ReadOptions, StoredFrame } from '../format.js';
import type { InputFile } from '../input-file.js';
import { isShape, npyScalarType, parseNpyType, readNpyHeader } from '../npy.js';
import { fieldOf, readRecords, type Slot } from './records.js';

/** A unit's seconds as a fraction, since 10⁻⁹ is not exact. */
const SECONDS: Partial<Record<string, [number, number]>> = { W: [604800, 1], D: [86400, 1], h: [3600, 1], m: [60, 1], s: [1, 1], ms: [1, 1e3], us: [1, 1e6], ns: [1, 1e9] }; // prettier-ignore
/** Fortran order interleaves frames. Each pass over the file gathers about this many values. */
const VALUES_PER_PASS = 2 ** 25;
const MAX_DEPTH = 16;

/** The values in one element of an array, and its size. */
class Element {
  readonly slots: Slot[] = [];
  bytes = 0;

  add(name: string, descr: unknown, depth = 0): this {
    if (!Array.isArray(descr) || depth > MAX_DEPTH) return this.addValue(name, descr);
    for (const member of descr as unknown[]) {
      const [title, type, shape = []] = Array.isArray(member) ? (member as unknown[]) : [];
      if (!isShape(shape) || type === undefined) throw inputError('its structured type is damaged');
      const path = [name, String([title].flat().at(-1))].filter(Boolean).join('.');
      const length = requireColumnCount(shape.reduce((product, size) => product * size, 1));
      const isPosition = /^(pos(itions?)?|coords?|xyz?)$/i.test(path) && length <= 3;
      for (let i = 0; i < length; i++) {
        const component = isPosition ? 'xyz'[i] : `${path}[${i + 1}]`;
        this.add(shape.length === 0 ? path : component, type, depth + 1);
      }
    }
    return this;
  }

  addValue(name: string, descr: unknown): this {
    const { letter, bytes, isLittleEndian, unit } = parseNpyType(descr);
    const type = npyScalarType(descr);
    const offset = this.bytes;
    const seconds = SECONDS[unit];
    if (type) {
      this.slots.push({ name, offset, type });
    } else if (letter === 'c') {
      const half = { kind: 'f', bytes: bytes / 2, isLittleEndian } as const;
      this.slots.push({ name: name ? `${name}.real` : 'x', offset, type: half });
      this.slots.push({ name: name ? `${name}.imag` : 'y', offset: offset + bytes / 2, type: half });
    } else if (/m/i.test(letter) && seconds) {
      const convert = (ticks: number) => (ticks === -(2 ** 63) ? NaN : (ticks * seconds[0]) / seconds[1]);
      this.slots.push({ name, offset, type: { kind: 'i', bytes, isLittleEndian }, convert, isDate: letter === 'M' });
    } else if (letter === 'S' || letter === 'U') {
      const decode = letter === 'S' ? String : (text: Buffer) => decodeUtf32(text, isLittleEndian);
      this.slots.push({
        name,
        offset,
        text: (record, at) => decode(record.subarray(at, at + bytes)).replaceAll('\0', ''),
      });
    } else if (letter !== 'V') {
      throw inputError(`its type, ${String(descr)}, is not known`);
    }
    this.bytes += bytes;
    requireColumnCount(this.slots.length);
    if (this.bytes > MAX_LINE_BYTES) throw inputError('its records are over the limit of 1 MiB');
    return this;
  }
}

function decodeUtf32(text: Buffer, isLittleEndian: boolean): string {
  const point = (i: number) => Math.min(0x10ffff, isLittleEndian ? text.readUInt32LE(4 * i) : text.readUInt32BE(4 * i));
  return Array.from({ length: text.length / 4 }, (_, i) => String.fromCodePoint(point(i))).join('');
}

function part(column: Column, first: number, count: number): Column {
  const end = first + count;
  return isLabels(column) ? { ...column, codes: column.codes.subarray(first, end) } : column.subarray(first, end);
}

export async function* findFrames(file: InputFile, options: ReadOptions): AsyncGenerator<StoredFrame> {
  const reader = new ByteReader(file);
  const { descr, isFortranOrder, shape } = await readNpyHeader(reader);
  const element = new Element().add('', descr);
  // A structured or complex element is a whole point; otherwise the last axis runs over a point's columns.
  const isPoint = Array.isArray(descr) || element.slots.length > 1;
  const axes = isPoint ? [...shape, 1] : [...shape];
  if (axes.length < 2 || axes.length > 3) {
    throw inputError(`its shape, (${shape.join(', ')}), is neither points × columns nor frames × points × columns`);
  }
  const isTransposed = axes.length === 2 && axes[0] <= 3 && axes[1] > 16;
  if (isTransposed) axes.reverse();
  const [frames, count, width] = axes.length === 3 ? axes : [1, ...axes];
  const isInterleaved = isFortranOrder !== isTransposed;
  const { mostRows = Infinity } = options;
  const parts = count > mostRows && frames === 1 && !isInterleaved ? spans(count, Math.ceil(mostRows / 8)) : undefined;
  if (!parts) requireRowCount(count);
  if (frames === 0 || (count === 0 && frames > 1)) throw inputError('it holds no points');
  const names = defaultNames(Array.from({ length: requireColumnCount(width) }, () => true));
  const slots = isPoint
    ? element.slots
    : names.flatMap((name, i) => element.slots.map((slot) => ({ ...slot, name, offset: i * element.bytes })));
  const notes = [`shape (${shape.join(', ')})${isTransposed ? ', taken as columns × points' : ''}`];
  const schema: Schema = { format: 'NumPy array', fields: slots.map(fieldOf), notes };
  const start = reader.offset;
  const frameBytes = count * width * element.bytes;

  async function records(
    offset: number,
    layout: { count: number; stride: number },
    wanted: readonly Slot[],
  ): Promise<Column[]> {
    const end = offset + layout.count * layout.stride;
    const isThere = file.gzip !== undefined || end <= file.size;
    const columns =
      isThere && (await readRecords(new ByteReader(file, { start: offset, end }), layout, wanted, options));
    if (!columns) throw inputError(`it is cut short of its shape, (${shape.join(', ')})`);
    return columns;
  }

  let pass: { key: string; columns: Promise<Column[]> } | undefined;
  /** Reads a frame in Fortran order. A record is then one column of one point in every frame, so one pass gathers many frames. */
  async function readInterleaved(frame: number, wanted: readonly number[]): Promise<Column[]> {
    const runs = isPoint ? 1 : Math.max(0, ...wanted) + 1;
    const inRecord = isPoint ? wanted.map((index) => slots[index]) : element.slots;
    const perPass = clamp(Math.floor(VALUES_PER_PASS / (count * runs * inRecord.length)), 1, 4096);
    const first = frame - (frame % perPass);
    const key = [first, ...wanted].join();
    if (pass?.key !== key) {
      const passSlots = Array.from({ length: Math.min(perPass, frames - first) }, (_, i) =>
        inRecord.map((slot) => ({ ...slot, offset: slot.offset + (first + i) * element.bytes })),
      );
      pass = {
        key,
        columns: records(start, { count: count * runs, stride: frames * element.bytes }, passSlots.flat()),
      };
    }
    const ofFrame = (await pass.columns).slice(
      (frame - first) * inRecord.length,
      (frame - first + 1) * inRecord.length,
    );
    return isPoint ? ofFrame : wanted.map((index) => part(ofFrame[0], index * count, count));
  }

  const stride = width * element.bytes;
  /** Returns the frame, or the part of one, whose rows start at `offset`. */
  const stored = (frame: number, offset: number, rows: number): StoredFrame => ({
    schema,
    // Frames that share a pass over the file are not worth reading ahead.
    count: isInterleaved ? undefined : rows,
    isPart: parts !== undefined,
    async read(selection) {
      const wanted = [...selection.keys()];
      const columns = await (isInterleaved
        ? readInterleaved(frame, wanted)
        : records(
            offset,
            { count: rows, stride },
            wanted.map((index) => slots[index]),
          ));
      return { count: rows, columns: new Map(wanted.map((index, i) => [index, columns[i]])) };
    },
  });
  if (parts) return yield* parts.map(({ first, count: rows }) => stored(0, start + first * stride, rows));

  if (isInterleaved && frames * element.bytes > MAX_ROWS)
    throw inputError(`${frames} frames in Fortran order are over the limit`);
  for (let frame = 0; frame < frames; frame++) {
    if (frame > 0 && !(await file.reaches(start + (isInterleaved ? frames : frame + 1) * frameBytes))) {
      if (isInterleaved || !(await file.reaches(start + frameBytes)))
        throw inputError(`it is cut short of its shape, (${shape.join(', ')})`);
      options.warn(`it is cut short, so only ${frame} of its ${frames} frames can be drawn`);
      return;
    }
    yield stored(frame, start + frame * frameBytes, count);
  }
}
