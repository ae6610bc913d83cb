/** What the columns of a Parquet file hold, by its own schema and by the Arrow schema that pandas and polars attach. */
import { parquetSchema, type FileMetaData, type SchemaTree } from 'hyparquet';
import { isOrdered, pandasType, ticksPerSecond, zoneOf, type ArrowField } from '../../data/arrow-types.js';
import type { Field } from '../../data/field.js';
import { leavesOf, type Leaf, type Shape } from '../../data/nested.js';
import { kindOfTexts, SAMPLED_TEXTS } from '../../data/stored-text.js';
import { decodeChunks } from './parquet-chunk.js';
import { chunksOf, type ParquetFile } from './parquet-file.js';

export interface ParquetColumn {
  readonly field: Field;
  /** The top-level column of the schema that this column is, or is part of. */
  readonly stored: SchemaTree;
  readonly attached?: ArrowField;
  readonly ticksPerSecond: number;
  /** The column holds numbers or dates that are stored as text. */
  readonly isSpelled?: boolean;
  readonly leaf?: Leaf;
}

const isGeometry = ({ element }: SchemaTree) => /^GEO/.test(element.logical_type?.type ?? '');

function fieldOf(column: SchemaTree): Field {
  const {
    name,
    type = '',
    converted_type: converted,
    logical_type: logical,
    repetition_type: repetition,
  } = column.element;
  if (column.children.length > 0 || repetition === 'REPEATED' || isGeometry(column)) return { name, kind: 'other' };
  const isPackedNumber = converted === 'DECIMAL' || logical?.type === 'DECIMAL' || logical?.type === 'FLOAT16';
  const isText = type === 'BOOLEAN' || (type.endsWith('BYTE_ARRAY') && !isPackedNumber);
  const isDate = type === 'INT96' || /^(DATE|TIMESTAMP)/.test(logical?.type ?? converted ?? '');
  return { name, kind: isText ? 'text' : 'number', isDate, ...(converted === 'UINT_8' && { fullScale: 255 }) };
}

function firstChunkOf({ row_groups: groups }: FileMetaData, { path }: SchemaTree) {
  const group = groups.find(({ num_rows: rows }) => rows > 0);
  if (!group) return undefined;
  const chunk = group.columns.find(({ meta_data: stored }) => stored?.path_in_schema.join() === path.join())?.meta_data;
  return chunk && { ...chunk, rows: Number(group.num_rows) };
}

/** Returns what a column holds. A list's length is taken from the first row group's values per row. */
function shapeOf(metadata: FileMetaData, column: SchemaTree): Shape {
  const { element, children } = column;
  if (element.converted_type === 'LIST' || element.logical_type?.type === 'LIST') {
    const item = children[0].children.length === 1 ? children[0].children[0] : children[0];
    const chunk = firstChunkOf(metadata, item);
    const length = chunk ? Math.ceil(Number(chunk.num_values) / chunk.rows) : 0;
    return { length, item: shapeOf(metadata, item) };
  }
  if (element.converted_type === 'MAP') return 'other';
  if (children.length > 0) return { members: children.map((child) => [child.element.name, shapeOf(metadata, child)]) };
  const { kind, isDate } = fieldOf(column);
  return isDate ? 'other' : kind;
}

/** Finds GeoParquet's main column. Its points become x and y, whether it holds them as WKB or as records. */
export function geoColumnOf({
  key_value_metadata: notes,
}: FileMetaData): { name: string; isGeographic: boolean } | undefined {
  const text = notes?.find(({ key }) => key === 'geo')?.value;
  if (!text) return undefined;
  const { primary_column: name, columns } = JSON.parse(text) as {
    primary_column: string;
    columns: Partial<Record<string, { crs?: { type?: string } | null }>>;
  };
  const crs = columns[name]?.crs;
  return { name, isGeographic: crs === undefined || crs?.type === 'GeographicCRS' };
}

/** pandas stores an index of evenly spaced whole numbers in its notes, and not as a column. */
export interface RangeIndex {
  readonly name: string;
  readonly start: number;
  readonly stop: number;
  readonly step: number;
}

/** The other notes may hold NaN, which is no JSON, so this picks the index out of their text. */
const RANGE_INDEX = /"index_columns":\s*\[\s*(\{[^{}]*\})/;

/** Returns the index if it has a name. One that does not count the rows was left behind by a filter, and pandas drops it too. */
export function rangeIndexOf({
  key_value_metadata: notes,
  schema,
  num_rows: rows,
}: FileMetaData): RangeIndex | undefined {
  const text = RANGE_INDEX.exec(notes?.find(({ key }) => key === 'pandas')?.value ?? '')?.[1];
  if (text === undefined) return undefined;
  const index = JSON.parse(text) as RangeIndex;
  const isNew = typeof index.name === 'string' && !schema.some(({ name }) => name === index.name);
  return isNew && Math.ceil((index.stop - index.start) / index.step) === Number(rows) ? index : undefined;
}

function leavesIn(metadata: FileMetaData, column: SchemaTree): Leaf[] {
  const { name } = column.element;
  if (!isGeometry(column)) return leavesOf(name, shapeOf(metadata, column));
  return ['x', 'y'].map((axis, i) => ({ name: `${name}.${axis}`, kind: 'number', path: ['coordinates', i] }));
}

async function attachedFields({ key_value_metadata: notes }: FileMetaData): Promise<readonly ArrowField[]> {
  const attached = notes?.find(({ key }) => key === 'ARROW:schema')?.value;
  if (!attached) return [];
  const { ArrowFile } = await import('./arrow-ipc.js');
  try {
    return (await ArrowFile.open(new Uint8Array(Buffer.from(attached, 'base64')))).fields as ArrowField[];
  } catch {
    return [];
  }
}

/** The distinct texts of a column's first rows, and of all its first dictionary. */
async function firstTexts({ source, metadata }: ParquetFile, { element }: SchemaTree, most: number): Promise<string[]> {
  const chunk = chunksOf(metadata, element.name)
    .flat()
    .find(({ rows }) => rows > 0);
  if (!chunk) return [];
  const rows = Math.min(most, chunk.rows);
  const plan = { root: metadata.schema[0], element, ticksPerSecond: 1 };
  return decodeChunks.run(source, plan, [{ ...chunk, first: 0, rows }], new Int32Array(rows));
}

/**
 * Returns the order of a column's categories. polars lists an Enum's values, each after its length. Otherwise the order
 * is that of the first row group's dictionary.
 */
async function orderOf(file: ParquetFile, column: SchemaTree, { metadata: notes }: ArrowField): Promise<string[]> {
  const listed = [...new Map(notes)].find(([key]) => key.startsWith('_PL_ENUM_VALUES'))?.[1];
  if (listed === undefined) return firstTexts(file, column, 1);
  const order: string[] = [];
  for (let rest = Buffer.from(listed), start; (start = rest.indexOf(';') + 1) > 0;) {
    const end = start + Math.max(0, parseInt(rest.toString('latin1', 0, start)) || 0);
    order.push(rest.toString('utf8', start, end).normalize());
    rest = rest.subarray(end);
  }
  return order;
}

function tickRate({ element }: SchemaTree, attached?: ArrowField): number {
  const { logical_type: logical, converted_type: converted = '', type } = element;
  const clock = logical?.type === 'TIME' ? logical.unit : /^TIME_(\w+)/.exec(converted)?.[1];
  if (clock) return 1000 ** (1 + ['MILLIS', 'MICROS', 'NANOS'].indexOf(clock));
  return attached && type === 'INT64' && !logical && !converted ? ticksPerSecond(attached.type) : 1;
}

async function describe(file: ParquetFile, stored: SchemaTree, attached?: ArrowField): Promise<ParquetColumn> {
  const field = { ...fieldOf(stored), ...(attached && zoneOf(attached)) };
  const column = { field, stored, attached, ticksPerSecond: tickRate(stored, attached) };
  if (attached && pandasType(attached, 'period')) return { ...column, field: { ...field, isDate: true } };
  if (attached?.type.dictionary && !field.isDate && field.kind !== 'other') {
    const order = isOrdered(attached.type) && field.kind === 'text' ? await orderOf(file, stored, attached) : undefined;
    const categories = order?.map((label) => [label] as const);
    return { ...column, field: { ...field, categories, kind: field.kind === 'number' ? 'mixed' : 'text' } };
  }
  // The least and the greatest text show, at no cost, whether the rest are worth a look.
  const { min_value: least, max_value: greatest } = firstChunkOf(file.metadata, stored)?.statistics ?? {};
  const bounds = [least, greatest].filter((value) => typeof value === 'string');
  if (field.kind !== 'text' || kindOfTexts(bounds).kind === 'text') return column;
  const meaning = kindOfTexts((await firstTexts(file, stored, SAMPLED_TEXTS)).slice(0, SAMPLED_TEXTS));
  return { ...column, field: { ...field, ...meaning }, isSpelled: meaning.kind === 'number' };
}

/** The parts of nested columns come last, so that the file's own columns keep their places. */
export async function columnsOf(file: ParquetFile): Promise<ParquetColumn[]> {
  const { children } = parquetSchema(file.metadata);
  // Floats need no Arrow schema, so a file of nothing else is spared the loading of Arrow's decoder.
  const isPlain = children.every(({ element }) => element.type === 'FLOAT' || element.type === 'DOUBLE');
  const attached = isPlain ? [] : await attachedFields(file.metadata);
  const attachedTo = ({ element }: SchemaTree) => attached.find(({ name }) => name === element.name);
  const topLevel = await Promise.all(children.map((stored) => describe(file, stored, attachedTo(stored))));
  const leaves = topLevel
    .filter(({ field }) => field.kind === 'other')
    .flatMap((column) => leavesIn(file.metadata, column.stored).map((leaf) => ({ ...column, field: leaf, leaf })));
  return [...topLevel, ...leaves];
}
