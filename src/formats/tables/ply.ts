/** The vertices of a PLY file. */
import { inputError } from '../../core/errors.js';
import { sum } from '../../core/math.js';
import type { Column } from '../../data/column.js';
import { ByteReader } from '../bytes.js';
import type { StoredFrame } from '../format.js';
import type { InputFile } from '../input-file.js';
import { readPlyHeader, readPlyItems, type PlyElement, type PlyHeader } from '../ply.js';
import { readCountedRows } from '../text/frames.js';
import { SPACED } from '../text/rows.js';
import { fieldOf, readRecords } from './records.js';

/** The properties at the `wanted` indices. */
export async function readPlyColumns(
  reader: ByteReader,
  header: PlyHeader,
  element: PlyElement,
  wanted: readonly number[],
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
    const columns = await readCountedRows(
      reader,
      SPACED,
      names,
      new Map(wanted.map((index) => [index, 'number'])),
      count,
    );
    return wanted.map((index) => columns.get(index) as Column);
  }
  const sizes = properties.map(({ type }) => type.bytes);
  const slots = wanted.map((index) => ({ ...properties[index], offset: sum(sizes.slice(0, index)) }));
  const columns = await readRecords(reader, { count, stride: sum(sizes) }, slots);
  if (!columns) throw inputError(`it is cut short of its ${count} vertices`);
  return columns;
}

export async function* findFrames(file: InputFile): AsyncGenerator<StoredFrame> {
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
        const columns = await readPlyColumns(new ByteReader(file, vertices), header, element, wanted);
        return { count: element.count, columns: new Map(wanted.map((index, i) => [index, columns[i]])) };
      },
    };
    return;
  }
  throw inputError('it has no vertex element');
}
