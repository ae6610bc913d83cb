/** VTK's XML formats with points, such as VTU and VTP: arrays as text, base64 or appended, plain or compressed. */
import { inflateSync } from 'node:zlib';
import { inputError, messageOf } from '../../core/errors.js';
import { sum } from '../../core/math.js';
import { joinColumns, type Numbers } from '../../data/column.js';
import { bytesAt } from '../binary.js';
import { wholeFile } from '../bytes.js';
import { spellTime, validBonds } from '../columns.js';
import type { ReadOptions, StoredFrame } from '../format.js';
import type { InputFile } from '../input-file.js';
import { unpackLz4Blocks } from '../lz4.js';
import { namedScalarType, type ScalarType } from '../scalars.js';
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

type Attributes = Partial<Record<string, string>>;

/** An array's attributes, the element that holds it, and its bytes in the file. */
interface StoredArray {
  readonly attributes: Attributes;
  readonly parent: string;
  readonly piece: number;
  readonly start: number;
  end: number;
}

interface Layout {
  readonly root: Attributes;
  readonly counts: number[];
  readonly arrays: StoredArray[];
  readonly isRaw: boolean;
}

const ENTITIES: Partial<Record<string, string>> = { amp: '&', lt: '<', gt: '>', quot: '"', apos: "'" };
/** A ratio of compression that neither zlib nor LZ4 reaches. */
const MOST_RATIO = 1100;
const MOST_TAG_BYTES = 2 ** 16;

function attributesIn(tag: string): Attributes {
  const plain = (text: string) => text.replace(/&(\w+);/g, (whole, name: string) => ENTITIES[name] ?? whole);
  return Object.fromEntries(
    [...tag.matchAll(/(\w+)\s*=\s*(["'])([^]*?)\2/g)].map(([, name, , value]) => [name.toLowerCase(), plain(value)]),
  );
}

/** Returns the place after the tag at `start`, or 0 if it does not end. VTK writes a > in a name as it is. */
function tagEnd(bytes: Buffer, start: number): number {
  if (bytes.toString('latin1', start, start + 4) === '<!--')
    return bytes.includes('-->', start) ? bytes.indexOf('-->', start) + 3 : 0;
  const tag = /^<\w(?:[^>"']|"[^"]*"|'[^']*')*>/.exec(bytes.toString('latin1', start, start + MOST_TAG_BYTES));
  return tag ? start + tag[0].length : bytes.indexOf('>', start) + 1;
}

/** Returns the number of points that a piece states, or else that its extent spans. */
function pointCountOf({ numberofpoints, extent }: Attributes): number {
  if (numberofpoints !== undefined) return Number(numberofpoints);
  const bounds = (extent?.match(/-?\d+\s+-?\d+/g) ?? []).map((pair) => pair.split(/\s+/).map(Number));
  return bounds.reduce((points, [low, high]) => points * (high - low + 1), 1);
}

/** Gives each appended array its bytes, which run from its offset after `origin` to the next array or to `fileEnd`. */
function placeAppended(arrays: readonly StoredArray[], origin: number, fileEnd: number): StoredArray[] {
  const starts = arrays.flatMap(({ attributes: { offset } }) =>
    offset === undefined ? [] : [origin + Number(offset)],
  );
  return arrays.map((array) => {
    if (!/^appended$/i.test(array.attributes.format ?? '')) return array;
    const start = origin + Number(array.attributes.offset);
    return { ...array, start, end: Math.min(fileEnd, ...starts.filter((other) => other > start)) };
  });
}

/** Finds the pieces and the arrays. Appended data is not XML, so an XML parser cannot be given the file. */
function layoutOf(bytes: Buffer): Layout {
  const layout = { root: {} as Attributes, counts: [] as number[], arrays: [] as StoredArray[], isRaw: false };
  let parent = '';
  for (let at = bytes.indexOf('<'); at >= 0; at = bytes.indexOf('<', at)) {
    const end = tagEnd(bytes, at);
    if (end === 0) break;
    const tag = bytes.toString('utf8', at, Math.min(end, at + MOST_TAG_BYTES));
    const name = /^<(\/?\w+)/.exec(tag)?.[1].toLowerCase() ?? '';
    const attributes = name === '' ? {} : attributesIn(tag);
    at = end;
    if (name === 'vtkfile') layout.root = attributes;
    else if (attributes.timevalues) layout.root.timevalues = attributes.timevalues;
    else if (name === '/vtkfile') return layout;
    else if (name === 'piece') layout.counts.push(pointCountOf(attributes));
    else if (/^(points|pointdata|celldata|fielddata|cells|verts|lines|strips|polys)$/.test(name)) parent = name;
    else if (name === 'dataarray' || name === 'array')
      layout.arrays.push({
        attributes,
        parent,
        piece: layout.counts.length - 1,
        start: end,
        end: bytes.indexOf('<', end),
      });
    else if (name === 'appendeddata') {
      if (!/<\/VTKFile>/i.test(bytes.toString('latin1', Math.max(end, bytes.length - MOST_TAG_BYTES)))) break;
      return {
        ...layout,
        arrays: placeAppended(layout.arrays, bytes.indexOf('_', end) + 1, bytes.length),
        isRaw: /^raw$/i.test(attributes.encoding ?? ''),
      };
    }
  }
  throw inputError('it is cut short');
}

/** Returns an array's bytes from a stream that has a header of lengths, and then the data, whole or in compressed blocks. */
function unpack(stream: Buffer, { compressor, header_type: headerType, byte_order: order }: Attributes): Buffer {
  const size = /64/.test(headerType ?? '') ? 8 : 4;
  const take = (start: number, length: number) => {
    if (start + length > stream.length) throw inputError('an array is cut short');
    return stream.subarray(start, start + length);
  };
  const word = (i: number) =>
    decodeValues(take(i * size, size), { kind: 'u', bytes: size, isLittleEndian: !/^big/i.test(order ?? '') })[0];
  if (!compressor) return take(size, word(0));
  if (!/zlib|lz4/i.test(compressor))
    throw inputError(`its compressor, ${compressor}, is not read: save it from ParaView with ZLib or LZ4`);
  const isLz4 = /lz4/i.test(compressor);
  const blocks: Uint8Array[] = [];
  for (let i = 0, at = size * (3 + word(0)); i < word(0); at += word(3 + i++)) {
    const block = take(at, word(3 + i));
    const length = (i === word(0) - 1 && word(2)) || word(1);
    if (length > MOST_RATIO * block.length) throw inputError("an array's header is damaged");
    try {
      blocks.push(
        isLz4
          ? unpackLz4Blocks([{ bytes: block }], length)
          : inflateSync(block, { maxOutputLength: Math.max(1, length) }),
      );
    } catch (error) {
      throw inputError(`an array's compressed data is damaged (${messageOf(error)})`);
    }
  }
  return Buffer.concat(blocks);
}

function typeOf({ attributes }: StoredArray, root: Attributes): ScalarType | undefined {
  return namedScalarType(attributes.type?.toLowerCase() ?? '', !/^big/i.test(root.byte_order ?? ''));
}

async function readArray(file: InputFile, { root, isRaw }: Layout, array: StoredArray | undefined): Promise<Numbers> {
  const type = array && typeOf(array, root);
  if (!type) throw inputError('a piece lacks an array that another has');
  const stored = await bytesAt(file, array.start, array.end - array.start, 'an array');
  const format = array.attributes.format?.toLowerCase();
  if (format === 'ascii') return parseValues(stored, type);
  // The header and the data may each be encoded and padded by itself.
  const decoded = () =>
    Buffer.concat(
      (stored.toString('latin1').split('<')[0].match(/[^=]+/g) ?? []).map((part) => Buffer.from(part, 'base64')),
    );
  return decodeValues(unpack(format === 'appended' && isRaw ? stored : decoded(), root), type);
}

function piecesOf(file: InputFile, layout: Layout) {
  const { counts, arrays } = layout;
  const has = (parent: string, each: number) =>
    arrays.filter((array) => array.parent === parent).length >= each * counts.length;
  // The arrays that describe cells have fixed names, in any case.
  const nameOf = ({ parent, attributes: { name } }: StoredArray) =>
    /^(lines|cells|polys|strips)$/.test(parent) ? name?.toLowerCase() : name;
  const inPieces = (parent: string, name?: string) => {
    const isWanted = (array: StoredArray) => array.parent === parent && (name === undefined || name === nameOf(array));
    const found = counts.map((_, piece) => arrays.find((array) => array.piece === piece && isWanted(array)));
    return Promise.all(found.map((array) => readArray(file, layout, array)));
  };
  return { inPieces, has };
}

async function frameIn(file: InputFile, layout: Layout, { warn }: ReadOptions, stated?: string): Promise<StoredFrame> {
  const { root, counts, arrays } = layout;
  if (/^(P[A-Z]\w*(Grid|Data)|Collection|vtkMulti)/.test(root.type ?? ''))
    throw inputError('it only lists other VTK files: give those, with --concat if they are parts of one frame');
  const points = arrays.find(({ parent }) => parent === 'points');
  if (!points) throw inputError(/image|rectilinear/i.test(root.type ?? '') ? NO_POINTS : 'it has no points');
  if (!counts.every((count) => Number.isInteger(count) && count >= 0))
    throw inputError("a piece's number of points is damaged");
  const { inPieces, has } = piecesOf(file, layout);
  const pointData = arrays.filter((array) => array.parent === 'pointdata' && array.piece === points.piece);
  const pointArrays = [points, ...pointData].flatMap((array): PointArray[] => {
    const { name, numberofcomponents: width = 1 } = array.attributes;
    const type = typeOf(array, root);
    if (!(Number.isInteger(Number(width)) && Number(width) >= 1) || (array === points && !type))
      throw inputError(`the type of ${name ?? 'an array'} is damaged`);
    if (!type) {
      warn(unreadArray(name ?? '', array.attributes.type ?? 'none'));
      return [];
    }
    const load = async () => joinColumns(await inPieces(array.parent, name)) as Numbers;
    return [{ name: name ?? '', width: Number(width), type, load }];
  });
  const bonds = async () => {
    const types = has('cells', 3) ? await inPieces('cells', 'types') : undefined;
    if (!(types ? types.some((values) => values.some(isLine)) : has('lines', 2))) return undefined;
    const parent = types ? 'cells' : 'lines';
    const [joined, ends] = await Promise.all([inPieces(parent, 'connectivity'), inPieces(parent, 'offsets')]);
    return validBonds(
      joined.flatMap((values, piece) =>
        polylineSegments(values, ends[piece], types?.[piece], sum(counts.slice(0, piece))),
      ),
      sum(counts),
    );
  };
  const clock = arrays.find(
    (array) =>
      array.parent === 'fielddata' && /^time(value)?$/i.test(array.attributes.name ?? '') && typeOf(array, root),
  );
  const time = stated ?? (clock && Array.from(await readArray(file, layout, clock), spellTime).at(0));
  return vtkFrame({ format: `VTK XML ${root.type ?? ''}`, count: sum(counts), time, bonds }, pointArrays);
}

export async function* findFrames(file: InputFile, options: ReadOptions): AsyncGenerator<StoredFrame> {
  const layout = layoutOf(Buffer.from(await wholeFile(file)));
  const times = layout.root.timevalues?.match(/\S+/g) ?? [undefined];
  for (const [step, time] of times.entries()) {
    const isNow = ({ attributes: { timestep } }: StoredArray) => timestep?.split(/\s+/).includes(String(step)) ?? true;
    yield await frameIn(file, { ...layout, arrays: layout.arrays.filter(isNow) }, options, time);
  }
}

export async function readSurface(file: InputFile): Promise<VtkSurface> {
  const layout = layoutOf(Buffer.from(await wholeFile(file)));
  const { inPieces, has } = piecesOf(file, layout);
  const cornersOf = async (parent: string, type?: number) => {
    if (!has(parent, 2)) return [];
    const [joined, ends] = await Promise.all([inPieces(parent, 'connectivity'), inPieces(parent, 'offsets')]);
    const types = type === undefined ? await inPieces(parent, 'types') : [];
    return joined.flatMap((points, piece) =>
      trianglesOf(points, ends[piece], type ?? types[piece], sum(layout.counts.slice(0, piece))),
    );
  };
  const corners = await Promise.all([cornersOf('cells'), cornersOf('polys', POLYGON), cornersOf('strips', STRIP)]);
  return { points: joinColumns(await inPieces('points')) as Numbers, corners: corners.flat() };
}
