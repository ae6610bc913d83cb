/** Parquet. Each column of each row group is decoded by itself, so a large file's go to all cores. */
import { parquetReadObjects, type FileMetaData } from 'hyparquet';
import { inputError } from '../../core/errors.js';
import { sum } from '../../core/math.js';
import { pause } from '../../core/pace.js';
import { allocate, onWorker } from '../../core/parallel.js';
import { withPeriodStarts } from '../../data/arrow-types.js';
import { isLabels, joinLabels, requireRowCount, type Column, type Numbers } from '../../data/column.js';
import { leafColumn } from '../../data/nested.js';
import { numbersOfTexts } from '../../data/stored-text.js';
import type { Schema } from '../../data/trajectory.js';
import { partsOf, weakly, type ReadOptions, type Selection, type StoredFrame, type StoredRows } from '../format.js';
import type { InputFile } from '../input-file.js';
import { decodeChunks, type Chunk } from './parquet-chunk.js';
import { columnsOf, geoColumnOf, rangeIndexOf, type ParquetColumn, type RangeIndex } from './parquet-columns.js';
import { chunksOf, openParquet, type ParquetFile } from './parquet-file.js';

const LEAST_PARALLEL_VALUES = 2 ** 20;

const rowsIn = ({ row_groups: groups }: FileMetaData) => sum(groups.map((group) => Number(group.num_rows)));

async function readFlat(
  { file, source, metadata }: ParquetFile,
  { stored: { element }, ticksPerSecond }: ParquetColumn,
  isText: boolean,
  isParallel: boolean,
  { signal }: ReadOptions,
): Promise<Column> {
  const plan = { root: metadata.schema[0], element, ticksPerSecond };
  const count = rowsIn(metadata);
  const NumberArray = element.type === 'FLOAT' ? Float32Array : Float64Array;
  const values = allocate<Numbers | Int32Array>(isText ? Int32Array : NumberArray, count, isParallel);
  const decode = async (run: readonly Chunk[]) => {
    await pause(signal);
    const labels = await (isParallel
      ? onWorker(decodeChunks, [source, plan, run, values], signal)
      : decodeChunks.run(source, plan, run, values));
    file.countRead(sum(run.map(({ bytes }) => bytes)));
    return { first: run[0].first, end: run[0].first + sum(run.map(({ rows }) => rows)), labels };
  };
  const runs = chunksOf(metadata, element.name);
  const parts = [];
  if (isParallel) parts.push(...(await Promise.all(runs.map(decode))));
  else for (const run of runs) parts.push(await decode(run));
  return values instanceof Int32Array ? joinLabels(values, parts) : values;
}

/** A column's JavaScript values, which hyparquet puts together from their pages. */
async function readValues({ buffer, metadata }: ParquetFile, name: string): Promise<unknown[]> {
  const { compressors } = await import('hyparquet-compressors');
  const rows = await parquetReadObjects({ file: buffer, metadata, columns: [name], compressors });
  const values = rows.map((row): unknown => row[name]);
  const shapes = values as ({ type?: string; coordinates?: unknown } | null | undefined)[];
  const shape = shapes.find((value) => value?.coordinates && value.type !== 'Point');
  if (shape)
    throw inputError(
      `its column "${name}" has a ${shape.type}, and only points are read: GeoPandas's get_coordinates() gives its corners`,
    );
  return values;
}

async function readColumns(
  file: ParquetFile,
  columns: readonly ParquetColumn[],
  selection: Selection,
  options: ReadOptions,
): Promise<StoredRows> {
  const count = requireRowCount(rowsIn(file.metadata));
  const isParallel =
    file.file.version !== undefined && (count * selection.size >= LEAST_PARALLEL_VALUES || options.isLarge);
  const assembled = new Map<string, Promise<unknown[]>>();
  const valuesOf = (name: string) => {
    const values = assembled.get(name) ?? readValues(file, name);
    assembled.set(name, values);
    return values;
  };
  const read = async (column: ParquetColumn, as: 'number' | 'text') => {
    const { field, leaf, isSpelled, attached, stored } = column;
    if (leaf) return leafColumn(await valuesOf(stored.element.name), leaf);
    if (isSpelled) return numbersOfTexts(field.name, await valuesOf(field.name), options.dateOrder);
    const isText =
      field.kind === 'text' || (field.kind === 'mixed' && (as === 'text' || stored.element.type === 'BYTE_ARRAY'));
    const values = await readFlat(file, column, isText, isParallel, options);
    return attached && field.isDate && !isLabels(values) ? withPeriodStarts(values, attached) : values;
  };
  const pairs = [...selection].map(async ([place, as]) => [place, await read(columns[place], as)] as const);
  return { count, columns: new Map(await Promise.all(pairs)) };
}

function indexValues({ start, step }: RangeIndex, firstRow: number, count: number): Float64Array {
  const values = allocate(Float64Array, count);
  for (let row = 0; row < count; row++) values[row] = start + step * (firstRow + row);
  return values;
}

export async function* findFrames(input: InputFile, options: ReadOptions): AsyncGenerator<StoredFrame> {
  const load = weakly(() => openParquet(input));
  const { metadata } = await load();
  if (rowsIn(metadata) !== Number(metadata.num_rows))
    throw inputError(`its row groups do not add up to its ${metadata.num_rows} rows`);
  const columns = await columnsOf(await load());
  const geometry = geoColumnOf(metadata);
  const index = rangeIndexOf(metadata);
  const schema: Schema = {
    format: geometry ? 'GeoParquet' : 'Parquet',
    fields: [...columns.map(({ field }) => field), ...(index ? [{ name: index.name, kind: 'number' } as const] : [])],
    notes: [],
    isGeographic: geometry?.isGeographic,
    defaults: geometry && { x: `${geometry.name}.x`, y: `${geometry.name}.y` },
  };
  const sizes = metadata.row_groups.map((group) => Number(group.num_rows));
  const parts = partsOf([...sizes.keys()], (group) => sizes[group], options);
  for (const groups of parts ?? [[...sizes.keys()]]) {
    const read = async (selection: Selection) => {
      const whole = await load();
      const part = { ...whole.metadata, row_groups: groups.map((group) => whole.metadata.row_groups[group]) };
      const file = { ...whole, metadata: { ...part, num_rows: BigInt(rowsIn(part)) } };
      const stored = new Map([...selection].filter(([place]) => place < columns.length));
      const rows = await readColumns(file, columns, stored, options);
      if (!index || stored.size === selection.size) return rows;
      const values = indexValues(index, sum(sizes.slice(0, groups[0])), rows.count);
      return { ...rows, columns: new Map([...rows.columns, [columns.length, values]]) };
    };
    yield { schema, isPart: parts !== undefined, read };
  }
}
