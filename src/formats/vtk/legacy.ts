/** VTK's legacy format, as text or big-endian binary: the points and their data. */
import { unescape } from 'node:querystring';
import { inputError } from '../../core/errors.js';
import { quoted } from '../../core/words.js';
import { requireRowCount } from '../../data/column.js';
import { afterLineEnd, CR, LF, SPACE, wholeFile } from '../bytes.js';
import { spellTime, together, validBonds, type About } from '../columns.js';
import { weakly, type ReadOptions, type StoredFrame } from '../format.js';
import type { InputFile } from '../input-file.js';
import { namedScalarType } from '../scalars.js';
import {
  POLYGON,
  STRIP,
  trianglesOf,
  type VtkSurface,
  decodeValues,
  isLine,
  NO_POINTS,
  polylineSegments,
  unreadArray,
  vtkFrame,
  type PointArray,
} from './arrays.js';
import { parseValues } from './text-values.js';

// prettier-ignore
const TYPES: Partial<Record<string, string>> = {
  unsigned_char: 'uint8', signed_char: 'int8', unsigned_short: 'uint16', unsigned_int: 'uint32', long: 'int64', unsigned_long: 'uint64',
  vtkidtype: 'int32', vtktypeint64: 'int64', vtktypeuint64: 'uint64', vtktypeint32: 'int32',
};
const WIDTHS: Partial<Record<string, number>> = {
  vectors: 3,
  normals: 3,
  tensors: 9,
  tensors6: 6,
  global_ids: 1,
  pedigree_ids: 1,
  edge_flags: 1,
};

/** Returns where the next `count` words end, or Infinity if there are fewer. */
function afterWords(bytes: Buffer, start: number, count: number): number {
  const { length } = bytes;
  let at = start;
  for (let left = count; left > 0; left--) {
    while (at < length && bytes[at] <= SPACE) at++;
    if (at >= length) return Infinity;
    while (at < length && bytes[at] > SPACE) at++;
  }
  return at;
}

class Scanner {
  isBinary = false;
  private at = 0;
  /** The width of the last array, which any METADATA describes. */
  private width = 0;

  constructor(private readonly bytes: Buffer) {}

  line(): string | undefined {
    const { bytes, at: start } = this;
    if (start >= bytes.length) return undefined;
    while (this.at < bytes.length && bytes[this.at] !== LF && bytes[this.at] !== CR) this.at++;
    const line = bytes.toString('utf8', start, Math.min(this.at, start + 1024));
    this.at = afterLineEnd(bytes, this.at);
    return line;
  }

  /** Returns the words of the next line that has any, and none at the end of the file. */
  words(): string[] {
    for (let line; (line = this.line()?.trim()) !== undefined;) {
      if (/^METADATA$/i.test(line)) this.skipMetadata();
      else if (line !== '') return line.split(/\s+/);
    }
    return [];
  }

  /** Skips a block of metadata. A blank line ends it, unless that stands for a component with no name. */
  private skipMetadata(): void {
    for (let line; (line = this.line()?.trim());) if (/^COMPONENT_NAMES$/i.test(line)) this.skipLines(this.width);
  }

  private skipLines(count: number): boolean {
    while (count > 0 && this.line() !== undefined) count--;
    return count === 0;
  }

  /** Passes over an array of strings or bits. */
  skip(name: string, count: number, width: number, isBits: boolean): void {
    const { bytes, isBinary } = this;
    let left = this.lengthOf(name, count, width);
    if (isBits) {
      this.array(name, isBinary ? Math.ceil(left / 8) : left, 1, 'uchar');
      this.width = width;
      return;
    }
    for (; isBinary && left > 0 && this.at < bytes.length; left--) {
      // The top two bits of a string's length say how many bytes that length has.
      const headBytes = 8 >> (bytes[this.at] >> 6);
      const head = bytes.subarray(this.at, this.at + headBytes);
      this.at += headBytes + head.reduce((length, byte, i) => 256 * length + (i === 0 ? byte & 63 : byte), 0);
    }
    if (!this.skipLines(left) || this.at > bytes.length + 1) throw inputError(`it is cut short inside ${name}`);
  }

  private lengthOf(name: string, count: number, width: number): number {
    if (!(Number.isSafeInteger(count * width) && count >= 0 && width >= 1))
      throw inputError(`the size of ${name} is damaged`);
    this.width = width;
    return count * width;
  }

  /** Takes the next line only if it starts with `keyword`. */
  optional(keyword: string): string[] | undefined {
    const start = this.at;
    const words = this.words();
    if (words.at(0)?.toLowerCase() === keyword) return words;
    this.at = start;
    return undefined;
  }

  /** Passes over an array, and returns it with a function that reads its values. */
  array(name: string, count: number, width: number, typeName = ''): PointArray {
    const { bytes, at: start, isBinary } = this;
    const type = namedScalarType(TYPES[typeName.toLowerCase()] ?? typeName.toLowerCase(), false);
    if (!type) throw inputError(`the type ${quoted(typeName)} of ${name} is not read`);
    const length = this.lengthOf(name, count, width);
    this.at = isBinary ? start + length * type.bytes : afterWords(bytes, start, length);
    if (this.at > bytes.length) throw inputError(`it is cut short inside ${name}`);
    const stored = bytes.subarray(start, this.at);
    const load = async () => (isBinary ? decodeValues(stored, type) : parseValues(stored, type));
    return {
      name: unescape(name),
      width,
      type,
      load,
    };
  }
}

/** Gives the points of all cells, and where each cell ends among them. */
type Cells = () => Promise<[points: ArrayLike<number>, ends: ArrayLike<number>]>;

/** Passes over a list of cells, and returns a function that reads them. */
function scanCells(scanner: Scanner, count: number, size: number): Cells {
  const offsets = scanner.optional('offsets');
  if (offsets) {
    const starts = scanner.array('the offsets', count, 1, offsets[1]);
    const points = scanner.array('the cells', size, 1, scanner.optional('connectivity')?.[1]);
    return async () => [await points.load(), Array.from(await starts.load()).slice(1)];
  }
  const cells = scanner.array('the cells', size, 1, 'int');
  return async () => {
    const values = await cells.load();
    const points = [] as number[];
    const ends = [] as number[];
    // Each cell is its count of points, and then those points.
    for (let at = 0; at < values.length && values[at] >= 0;) {
      for (let left = values[at++]; left > 0 && at < values.length; left--) points.push(values[at++]);
      ends.push(points.length);
    }
    return [points, ends];
  };
}

/** Colours are bytes, which text gives as fractions of 255. */
function scanColors(scanner: Scanner, name: string, count: number, width: number): PointArray {
  const array = scanner.array(name, count, width, 'uchar');
  const load = async () => Float32Array.from(await array.load(), (value) => Math.round(255 * value));
  return scanner.isBinary ? array : { ...array, load };
}

interface Contents {
  count: number;
  arrays: PointArray[];
  readonly warnings: string[];
  time?: string;
  lines?: Cells;
  cells?: Cells;
  polygons?: Cells;
  strips?: Cells;
  cellTypes?: PointArray;
}

async function scanFile(file: InputFile): Promise<Contents> {
  const scanner = new Scanner(Buffer.from(await wholeFile(file)));
  scanner.words();
  scanner.line();
  scanner.isBinary = /^binary$/i.test(scanner.words().at(0) ?? '');
  const found: Contents = { count: 0, arrays: [], warnings: [] };
  let owner = '';
  let rows = 0;
  const keep = (array?: PointArray) => {
    if (array && owner === 'point_data') found.arrays.push(array);
  };
  const scan = (name: string, count: number, width: number, type = '') => {
    if (!/^(bit|(utf8_)?string)$/i.test(type)) return scanner.array(name, count, width, type);
    scanner.skip(name, count, width, /^bit$/i.test(type));
    if (owner === 'point_data') found.warnings.push(unreadArray(name, type));
    return undefined;
  };
  const scanField = async (arrayCount: number) => {
    for (let left = arrayCount; left > 0; left--) {
      const [name = '', width, count, type] = scanner.words();
      const array = name === 'NULL_ARRAY' ? undefined : scan(name, Number(count), Number(width), type);
      if (array && owner === '' && /^time(value)?$/i.test(name))
        found.time = Array.from(await array.load(), spellTime).at(0);
      if (Number(count) === found.count) keep(array);
    }
  };
  for (let words; (words = scanner.words()).length > 0;) {
    const keyword = words[0].toLowerCase();
    const [, name = '', second, third] = words;
    if (keyword === 'dataset' && /^(structured_points|rectilinear_grid)$/i.test(name)) throw inputError(NO_POINTS);
    if (keyword === 'points') {
      found.count = requireRowCount(Number(name));
      found.arrays = [scanner.array('the points', found.count, 3, second)];
    } else if (keyword === 'point_data' || keyword === 'cell_data') {
      owner = keyword;
      rows = Number(name);
    } else if (keyword === 'lines') found.lines = scanCells(scanner, Number(name), Number(second));
    else if (keyword === 'cells') found.cells = scanCells(scanner, Number(name), Number(second));
    else if (keyword === 'polygons') found.polygons = scanCells(scanner, Number(name), Number(second));
    else if (keyword === 'triangle_strips') found.strips = scanCells(scanner, Number(name), Number(second));
    else if (keyword === 'vertices') scanCells(scanner, Number(name), Number(second));
    else if (keyword === 'cell_types') found.cellTypes = scanner.array('the cell types', Number(name), 1, 'int');
    else if (keyword === 'scalars') {
      scanner.optional('lookup_table');
      keep(scan(name, rows, Number(words.at(3) ?? 1), second));
    } else if (keyword === 'color_scalars') keep(scanColors(scanner, name, rows, Number(second)));
    else if (keyword === 'texture_coordinates') keep(scanner.array(name, rows, Number(second), third));
    else if (keyword === 'lookup_table') scanColors(scanner, name, Number(second), 4);
    else if (Object.hasOwn(WIDTHS, keyword)) keep(scan(name, rows, WIDTHS[keyword] ?? 1, second));
    else if (keyword === 'field') await scanField(Number(second));
    else if (!/^(dataset|dimensions)$/.test(keyword))
      throw inputError(`${quoted(words[0])} does not belong in a VTK file`);
  }
  if (found.arrays.at(0)?.name !== 'the points') throw inputError('it has no POINTS');
  return found;
}

export async function* findFrames(file: InputFile, { warn }: ReadOptions): AsyncGenerator<StoredFrame> {
  const scanned = together(weakly(() => scanFile(file)));
  const { count, time, arrays, warnings, lines, cells } = await scanned();
  for (const warning of warnings) warn(warning);
  // The arrays go by way of `scanned`, so that a long series of files does not stay in memory.
  const lasting = arrays.map(({ name, width, type }, i) => ({ name, width, type, load: loaderOf(scanned, i) }));
  yield vtkFrame({ format: 'VTK', count, time, bonds: (lines ?? cells) && bondsOf(scanned) }, lasting);
}

function loaderOf(scanned: () => Promise<Contents>, place: number): PointArray['load'] {
  return async () => (await scanned()).arrays[place].load();
}

function bondsOf(scanned: () => Promise<Contents>): About['bonds'] {
  return async () => {
    const { lines, cells, cellTypes, count } = await scanned();
    const types = Array.from((await cellTypes?.load()) ?? []);
    const lists = await (types.some(isLine) ? cells : lines)?.();
    return lists && validBonds(polylineSegments(...lists, types.some(isLine) ? types : undefined), count);
  };
}

export async function readSurface(file: InputFile): Promise<VtkSurface> {
  const { arrays, cells, cellTypes, polygons, strips } = await scanFile(file);
  const cornersOf = async (lists: Cells | undefined, types: ArrayLike<number> | number = []) =>
    lists ? trianglesOf(...(await lists()), types) : [];
  const corners = [cornersOf(cells, await cellTypes?.load()), cornersOf(polygons, POLYGON), cornersOf(strips, STRIP)];
  return { points: await arrays[0].load(), corners: (await Promise.all(corners)).flat() };
}
