/** The vertices of a PLY file. */
import { inputError } from '../../core/errors.js';
import { sum } from '../../core/math.js';
import type { Column, Numbers } from '../../data/column.js';
import { ByteReader } from '../bytes.js';
import { packedSplats, splatColors } from '../clouds/splats.js';
import { frameOf, type ColumnSource } from '../columns.js';
import type { ReadOptions, StoredFrame } from '../format.js';
import type { InputFile } from '../input-file.js';
import { readPlyHeader, readPlyItems, type PlyElement, type PlyHeader } from '../ply.js';
import { readCountedRows } from '../text/frames.js';
import { LineIndex } from '../text/line-index.js';
import { SPACED } from '../text/row-parser.js';
import { readPieces } from '../text/rows.js';
import { fieldOf, readRecords } from './records.js';

/** Reads an element's properties at the `wanted` indices. */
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
  const has = ({ properties }: PlyElement, ...names: string[]) =>
    names.every((name) => properties.some((property) => property.name === name));
  const propertiesOf =
    (element: PlyElement, stretch = { start: reader.offset, line: reader.line }) =>
    (...names: string[]) => {
      const wanted = names.map((name) => element.properties.findIndex((property) => property.name === name));
      if (wanted.includes(-1)) throw inputError(`its ${element.name} element lacks one of ${names.join(', ')}`);
      return readPlyColumns(new ByteReader(file, stretch), header, element, wanted, options) as Promise<Numbers[]>;
    };
  let chunks: { read: ReturnType<typeof propertiesOf>; hasColors: boolean } | undefined;
  for (const element of header.elements) {
    if (element.name === 'chunk' && has(element, 'min_x'))
      chunks = { read: propertiesOf(element), hasColors: has(element, 'min_r') };
    if (element.name !== 'vertex') {
      await readPlyItems(reader, header, element, () => undefined);
      continue;
    }
    const splats = {
      format: 'PLY',
      nature: 'points',
      notes: ['Gaussian splats, as coloured points'],
      count: element.count,
    } as const;
    if (has(element, 'packed_position')) {
      if (!chunks)
        throw inputError(
          'it has no positions, since it holds packed splats and not the ranges of their chunks: save it as an uncompressed PLY',
        );
      yield frameOf(splats, packedSplats(propertiesOf(element), chunks.read, chunks.hasColors));
      return;
    }
    if (has(element, 'f_dc_0', 'f_dc_1', 'f_dc_2', 'opacity') && !has(element, 'red')) {
      const read = propertiesOf(element);
      const stored = element.properties.map(({ name }): ColumnSource => ({
        name,
        kind: 'number',
        load: async () => (await read(name))[0],
      }));
      yield frameOf(splats, [...stored, ...splatColors(read)]);
      return;
    }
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
