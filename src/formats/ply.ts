/** The header of a PLY file, and its elements one item at a time. */
import { inputError } from '../core/errors.js';
import { quoted } from '../core/words.js';
import { requireColumnCount, requireRowCount } from '../data/column.js';
import { parseNumber } from '../data/spellings.js';
import type { ByteReader } from './bytes.js';
import { namedScalarType, scalarReader, viewOf, type ScalarReader, type ScalarType } from './scalars.js';

export interface PlyProperty {
  readonly name: string;
  readonly type: ScalarType;
  /** The type of the list's length, if the property is a list. */
  readonly lengthType?: ScalarType;
}

export interface PlyElement {
  readonly name: string;
  readonly count: number;
  readonly properties: PlyProperty[];
}

export interface PlyHeader {
  readonly encoding: string;
  readonly elements: readonly PlyElement[];
}

const MAX_LIST_LENGTH = 4096;
const MAX_HEADER_LINES = 2 ** 16;

export async function readPlyHeader(reader: ByteReader): Promise<PlyHeader> {
  const elements: PlyElement[] = [];
  let encoding = '';
  while (reader.line < MAX_HEADER_LINES) {
    const line = await reader.nextFilledLine();
    if (line === undefined) break;
    const words = line.split(/\s+/);
    const [keyword, ...rest] = words.map((word) => word.toLowerCase());
    const types = rest
      .slice(rest[0] === 'list' ? 1 : 0, -1)
      .map((name) => namedScalarType(name, encoding !== 'binary_big_endian'));
    const [type, lengthType] = types.toReversed();
    const element = elements.at(-1);
    if (keyword === 'end_header' && encoding) return { encoding, elements };
    if (keyword === 'format' && /^(ascii|binary_(little|big)_endian)$/.test(rest[0])) encoding = rest[0];
    else if (keyword === 'element' && encoding && /^\d+$/.test(rest[1]))
      elements.push({ name: rest[0], count: requireRowCount(Number(rest[1])), properties: [] });
    else if (
      keyword === 'property' &&
      element &&
      type &&
      types.filter(Boolean).length === (rest[0] === 'list' ? 2 : 1)
    ) {
      element.properties.push({ name: words[words.length - 1], type, lengthType });
      requireColumnCount(element.properties.length);
    } else if (!['ply', 'comment', 'obj_info'].includes(keyword)) {
      throw inputError(`line ${reader.line}: ${quoted(line)} does not belong in a PLY header`);
    }
  }
  throw inputError('its PLY header has no end_header');
}

/** An item's values: a list of numbers for each property, of length 1 unless the property is a list. */
export type PlyItem = number[][];

function parseItem({ name, properties }: PlyElement, next: (type: ScalarType) => number): PlyItem {
  return properties.map(({ type, lengthType }) => {
    const length = lengthType ? next(lengthType) : 1;
    if (!(Number.isInteger(length) && length >= 0 && length <= MAX_LIST_LENGTH))
      throw inputError(`a ${name} has a list of ${length} values`);
    return Array.from({ length }, () => next(type));
  });
}

/** Reads an element an item at a time. This is slow, but works for elements with lists. */
export async function readPlyItems(
  reader: ByteReader,
  { encoding }: PlyHeader,
  element: PlyElement,
  take: (item: PlyItem, index: number) => void,
): Promise<void> {
  const cutShort = () => inputError(`it is cut short inside its ${element.name} element`);
  const types = element.properties.flatMap(({ type, lengthType }) => (lengthType ? [type, lengthType] : [type]));
  const readers = new Map(types.map((type) => [type, scalarReader(type) as ScalarReader]));
  const mostBytes = element.properties.reduce(
    (bytes, { lengthType }) => bytes + (lengthType ? 8 * MAX_LIST_LENGTH + 8 : 8),
    0,
  );
  let view = viewOf(reader.buffer);
  const nextBinary = (type: ScalarType) => {
    reader.position += type.bytes;
    if (reader.position > view.byteLength) throw cutShort();
    return (readers.get(type) as ScalarReader)(view, reader.position - type.bytes);
  };

  for (let index = 0; index < element.count && types.length > 0; index++) {
    if (encoding === 'ascii') {
      const words = (await reader.nextFilledLine())?.split(/\s+/).reverse();
      if (!words) throw cutShort();
      const nextWord = () => {
        const value = parseNumber(words.pop() ?? 'absent');
        if (value === undefined) throw inputError(`line ${reader.line} does not hold the numbers of a ${element.name}`);
        return value;
      };
      take(parseItem(element, nextWord), index);
    } else {
      if (reader.buffer.length - reader.position < mostBytes) {
        await reader.peek(mostBytes);
        view = viewOf(reader.buffer);
      }
      take(parseItem(element, nextBinary), index);
    }
  }
}
