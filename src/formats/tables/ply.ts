/** The vertices of a PLY file. */
import { inputError } from '../../core/errors.js';
import { sum } from '../../core/math.js';
import type { Column } from '../../data/column.js';
import { ByteReader } from '../bytes.js';
import type { ReadOptions, StoredFrame } from '../format.js';
import type { InputFile } from '../input-file.js';
import { readPlyHeader, readPlyItems, type PlyElement, type PlyHeader } from '../ply.js';
import { readCountedRows } from '../text/frames.js';
import { LineIndex } from '../text/line-index.js';
import { SPACED } from '../text/row-parser.js';
import { readPieces } from '../text/rows.js';
import { fieldOf, readRecords } from './records.js';

/** The properties at the `wanted` indices. */
export async function readPlyColumns(
  reader: ByteReader,
  header: PlyHeader,
  element: PlyElement,
  wanted: readonly number[],
  options?: ReadOptions,
): Promise<Column[]> {
  const { properties, count } = element;
  if (properties.some(({ lengthType }) => lengthType)) {
    const columns = wanted.map(() => new Float64Array(count));
    await readPlyItems(reader, header, element, (item, row) =>
      wanted.forEach((index, i) => (columns[i][row] = item[index][0])),
    );
    return columns;
  }
  if (header.encoding === 'ascii') {
    const names = properties.map(({ name }) => name);
    const plan = {
      dialect: SPACED,
      names,
      selection: new Map(wanted.map((index) => [index, 'number' as const])),
      count,
    };
    const rest = { start: reader.offset, line: reader.line };
    const pieces = options && (await LineIndex.of(reader.file, options)?.cut(new ByteReader(reader.file, rest), count));
    const columns =
      (await readPieces(reader.file, pieces ?? [], plan, options?.signal))?.columns ??
      (await readCountedRows(reader, plan, options?.signal));
    return wanted.map((index) => columns.get(index) as Column);
  }
  const sizes = properties.map(({ type }) => type.bytes);
  const slots = wanted.map((index) => ({ ...properties[index], offset: sum(sizes.slice(0, index)) }));
  const columns = await readRecords(reader, { count, stride: sum(sizes) }, slots, options);
  if (!columns) throw inputError(`it is cut short of its ${count} vertices`);
  return columns;
}

export async function* findFrames(file: InputFile, options: ReadOptions): AsyncGenerator<StoredFrame> {
  const reader = await ByteReader.ofText(file);
  const header = await readPlyHeader(reader);
  for (const element of header.elements) {
    if (element.name !== 'vertex') {
      await readPlyItems(reader, header, element, () => undefined);
      continue;
    }
    if (element.properties.some(({ name }) => name === 'packed_position'))
      throw inputError('it has no positions, since it holds packed splats: save it as an uncompressed PLY');
    const fields = element.properties.map((property) =>
      property.lengthType ? ({ name: property.name, kind: 'other' } as const) : fieldOf({ ...property, offset: 0 }),
    );
    const vertices = { start: reader.offset, line: reader.line };
    yield {
      schema: { format: 'PLY', fields, nature: 'points', notes: [header.encoding.replaceAll('_', ' ')] },
      async read(selection) {
        const wanted = [...selection.keys()];
        const columns = await readPlyColumns(new ByteReader(file, vertices), header, element, wanted, options);
        return { count: element.count, columns: new Map(wanted.map((index, i) => [index, columns[i]])) };
      },
    };
    return;
  }
  throw inputError('it has no vertex element');
}
