/** Parquet. Each column of each row group is decoded by itself, so a large file's go to all cores. */
import type { Field as ArrowField } from '@uwdata/flechette';
import { parquetMetadataAsync, parquetSchema, type FileMetaData, type SchemaTree } from 'hyparquet';
import { inputError } from '../../core/errors.js';
import { sum } from '../../core/math.js';
import { pause } from '../../core/pace.js';
import { allocate, onWorker } from '../../core/parallel.js';
import { isOrdered, ticksPerSecond } from '../../data/arrow-table.js';
import { joinLabels, requireRowCount, type Column, type Numbers } from '../../data/column.js';
import type { Field } from '../../data/field.js';
import { wholeFile } from '../bytes.js';
import { partsOf, weakly, type ReadOptions, type StoredFrame } from '../format.js';
import { InputFile } from '../input-file.js';
import { decodeChunks, type Chunk, type ColumnPlan } from './parquet-chunk.js';

/** Small row groups go to a worker together, until they have about this many rows. */
const ROWS_PER_TASK = 2 ** 17;
const LEAST_PARALLEL_VALUES = 2 ** 20;

interface Opened {
  readonly file: InputFile;
  readonly metadata: FileMetaData;
}

const sourceOf = (file: InputFile) => file.version ?? (file.source as Uint8Array);

function fieldOf({ element, children }: SchemaTree): Field {
  const { name, type = '', converted_type: converted, logical_type: logical } = element;
  if (children.length > 0 || element.repetition_type === 'REPEATED') return { name, kind: 'other' };
  const isPackedNumber = converted === 'DECIMAL' || logical?.type === 'DECIMAL' || logical?.type === 'FLOAT16';
  const isText = type === 'BOOLEAN' || (type.endsWith('BYTE_ARRAY') && !isPackedNumber);
  const isDate = type === 'INT96' || /^(DATE|TIMESTAMP)/.test(logical?.type ?? converted ?? '');
  return { name, kind: isText ? 'text' : 'number', isDate, ...(converted === 'UINT_8' && { fullScale: 255 }) };
}

/** pandas and polars keep a duration's unit, and that categories have an order, only in this. */
async function attachedFields({ key_value_metadata: notes }: FileMetaData): Promise<readonly ArrowField[]> {
  const attached = notes?.find(({ key }) => key === 'ARROW:schema')?.value;
  if (!attached) return [];
  const { decodeArrow } = await import('./arrow-ipc.js');
  try {
    return decodeArrow(new Uint8Array(Buffer.from(attached, 'base64')).buffer).schema.fields;
  } catch {
    return [];
  }
}

/** polars lists an Enum's values, each after its length. Otherwise they are the first row group's dictionary. */
async function orderOf(
  { file, metadata }: Opened,
  column: SchemaTree,
  { metadata: notes }: ArrowField,
): Promise<string[] | undefined> {
  const listed = [...new Map(notes)].find(([key]) => key.startsWith('_PL_ENUM_VALUES'))?.[1];
  const order: string[] = [];
  for (let rest = Buffer.from(listed ?? ''), start; (start = rest.indexOf(';') + 1) > 0;) {
    const end = start + Math.max(0, parseInt(rest.toString('latin1', 0, start)) || 0);
    order.push(rest.toString('utf8', start, end).normalize());
    rest = rest.subarray(end);
  }
  if (listed !== undefined) return order;
  const chunk = chunksOf(metadata, column.element.name)
    .flat()
    .find(({ rows }) => rows > 0);
  const plan = { root: metadata.schema[0], element: column.element, ticksPerSecond: 1 };
  return (
    chunk && [...(await decodeChunks.run(sourceOf(file), plan, [{ ...chunk, first: 0, rows: 1 }], new Int32Array(1)))]
  );
}

async function fieldsOf(opened: Opened): Promise<Field[]> {
  const columns = parquetSchema(opened.metadata).children;
  const fields = columns.map(fieldOf);
  const attached = fields.some(({ kind }) => kind === 'text') ? await attachedFields(opened.metadata) : [];
  return Promise.all(
    fields.map(async (field, place) => {
      const own = field.kind === 'text' && attached.find(({ name, type }) => name === field.name && isOrdered(type));
      return own ? { ...field, order: await orderOf(opened, columns[place], own) } : field;
    }),
  );
}

async function tickRates(metadata: FileMetaData, columns: readonly SchemaTree[]): Promise<number[]> {
  const isPlainInteger = ({ element }: SchemaTree) =>
    element.type === 'INT64' && !element.logical_type && !element.converted_type;
  const attached = columns.some(isPlainInteger) ? await attachedFields(metadata) : [];
  return columns.map((column) => {
    const { name, logical_type: logical, converted_type: converted = '' } = column.element;
    const clock = logical?.type === 'TIME' ? logical.unit : /^TIME_(\w+)/.exec(converted)?.[1];
    if (clock) return 1000 ** (1 + ['MILLIS', 'MICROS', 'NANOS'].indexOf(clock));
    const type = attached.find((field) => field.name === name)?.type;
    return type && isPlainInteger(column) ? ticksPerSecond(type) : 1;
  });
}

async function openParquet(input: InputFile): Promise<Opened> {
  const file = input.gzip ? new InputFile(new Uint8Array(await wholeFile(input))) : input;
  const slice = async (start: number, end = file.size) => new Uint8Array(await file.read(start, end - start)).buffer;
  return { file, metadata: await parquetMetadataAsync({ byteLength: file.size, slice }) };
}

export async function* findFrames(input: InputFile, options: ReadOptions): AsyncGenerator<StoredFrame> {
  const load = weakly(() => openParquet(input));
  const { metadata } = await load();
  const fields = await fieldsOf(await load());
  const sizes = metadata.row_groups.map((group) => Number(group.num_rows));
  const parts = partsOf([...sizes.keys()], (group) => sizes[group], options);
  if (sum(sizes) !== Number(metadata.num_rows))
    throw inputError(`its row groups do not add up to its ${metadata.num_rows} rows`);
  for (const groups of parts ?? [[...sizes.keys()]])
    yield { ...storedGroups(load, fields, groups, options), isPart: parts !== undefined };
}

function storedGroups(
  load: () => Promise<Opened>,
  fields: readonly Field[],
  groups: readonly number[],
  options: ReadOptions,
): StoredFrame {
  return {
    schema: { format: 'Parquet', fields, notes: [] },
    async read(selection) {
      const { file, metadata: whole } = await load();
      const metadata = { ...whole, row_groups: groups.map((group) => whole.row_groups[group]) };
      const count = requireRowCount(sum(metadata.row_groups.map((group) => Number(group.num_rows))));
      const tree = parquetSchema(metadata);
      const wanted = [...selection.keys()];
      const rates = await tickRates(
        metadata,
        wanted.map((place) => tree.children[place]),
      );
      const isParallel =
        file.version !== undefined && (count * wanted.length >= LEAST_PARALLEL_VALUES || options.isLarge);
      const columns = wanted.map((place, i) => {
        const plan = { root: tree.element, element: tree.children[place].element, ticksPerSecond: rates[i] };
        return readColumn(
          file,
          plan,
          chunksOf(metadata, fields[place].name),
          allocateFor(fields[place], plan, count, isParallel),
          isParallel,
          options,
        );
      });
      return { count, columns: new Map((await Promise.all(columns)).map((column, i) => [wanted[i], column])) };
    },
  };
}

function allocateFor({ kind }: Field, { element }: ColumnPlan, count: number, isShared: boolean): Numbers | Int32Array {
  if (kind === 'text') return allocate(Int32Array, count, isShared);
  return element.type === 'FLOAT' ? allocate(Float32Array, count, isShared) : allocate(Float64Array, count, isShared);
}

/** In runs that make one task each. */
function chunksOf(metadata: FileMetaData, name: string): Chunk[][] {
  const runs: Chunk[][] = [];
  let first = 0;
  for (const group of metadata.row_groups) {
    const stored = group.columns.find((column) => column.meta_data?.path_in_schema[0] === name)?.meta_data;
    if (!stored) throw inputError(`a row group has no column "${name}"`);
    const start = Number(stored.dictionary_page_offset || stored.data_page_offset);
    const chunk = {
      first,
      rows: Number(group.num_rows),
      start,
      bytes: Number(stored.total_compressed_size),
      codec: stored.codec,
    };
    const run = runs.at(-1);
    if (run && first - run[0].first < ROWS_PER_TASK) run.push(chunk);
    else runs.push([chunk]);
    first += chunk.rows;
  }
  return runs;
}

async function readColumn(
  file: InputFile,
  plan: ColumnPlan,
  runs: readonly Chunk[][],
  values: Numbers | Int32Array,
  isParallel: boolean,
  { signal }: ReadOptions,
): Promise<Column> {
  const source = sourceOf(file);
  const decode = async (run: readonly Chunk[]) => {
    await pause(signal);
    const labels = await (isParallel
      ? onWorker(decodeChunks, [source, plan, run, values], signal)
      : decodeChunks.run(source, plan, run, values));
    file.countRead(sum(run.map(({ bytes }) => bytes)));
    return { first: run[0].first, end: run[0].first + sum(run.map(({ rows }) => rows)), labels };
  };
  const parts = isParallel ? await Promise.all(runs.map(decode)) : [];
  for (const run of isParallel ? [] : runs) parts.push(await decode(run));
  return values instanceof Int32Array ? joinLabels(values, parts) : values;
}
