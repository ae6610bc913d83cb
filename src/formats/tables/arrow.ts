/** Arrow IPC files and streams, which include Feather version 2. A large file's batches go to all cores. */
import { copyValues } from '../../core/copy.js';
import { inputError } from '../../core/errors.js';
import { sum } from '../../core/math.js';
import { allocate, inOrder, onWorker, task } from '../../core/parallel.js';
import { hasFullSample, tableOfArrow, type ArrowTable } from '../../data/arrow-table.js';
import { TYPE, type ArrowField } from '../../data/arrow-types.js';
import {
  arrayOf,
  isLabels,
  joinLabels,
  LabelSet,
  requireRowCount,
  type Column,
  type Labels,
  type Numbers,
} from '../../data/column.js';
import type { DateOrder } from '../../data/date-spellings.js';
import { wholeFile } from '../bytes.js';
import { frameOf, type ColumnSource } from '../columns.js';
import type { FileVersion } from '../file-version.js';
import { weakly, type ReadOptions, type StoredFrame } from '../format.js';
import type { InputFile } from '../input-file.js';
import { ArrowFile } from './arrow-ipc.js';

const ROWS_PER_TASK = 2 ** 18;
const STRINGS = [TYPE.utf8, TYPE.largeUtf8, TYPE.utf8View];

interface StringBatch {
  readonly length: number;
  readonly nullCount: number;
  readonly offsets?: ArrayLike<number | bigint>;
  readonly values: Uint8Array;
  isValid(row: number): boolean;
  at(row: number): string | null;
}

const REMEMBERED = 2 ** 12;

/**
 * Fills `codes` for a batch of strings. Most texts repeat, and a repeat is recognised by its bytes without making a
 * string.
 */
function findCodes(batch: StringBatch, starts: Int32Array, codeAt: (row: number) => number, codes: Int32Array): void {
  const { values, nullCount } = batch;
  // The last row that had each hash.
  const known = new Int32Array(REMEMBERED).fill(-1);
  for (let row = 0; row < codes.length; row++) {
    const start = starts[row];
    const length = starts[row + 1] - start;
    if (nullCount > 0 && !batch.isValid(row)) {
      codes[row] = -1;
      continue;
    }
    let slot = 0;
    for (let i = 0; i < length; i++) slot = (31 * slot + values[start + i]) & (REMEMBERED - 1);
    const other = known[slot];
    let differences = other < 0 ? 1 : length ^ (starts[other + 1] - starts[other]);
    for (let i = 0; differences === 0 && i < length; i++) differences = values[start + i] ^ values[starts[other] + i];
    codes[row] = differences === 0 ? codes[other] : codeAt(row);
    known[slot] = row;
  }
}

function labelsOfStrings(batches: readonly StringBatch[], count: number): Labels {
  const set = new LabelSet();
  const codes = new Int32Array(count);
  let first = 0;
  for (const batch of batches) {
    const { offsets, length, values } = batch;
    const batchCodes = codes.subarray(first, first + length);
    first += length;
    const codeAt = (row: number) => {
      const text = batch.at(row);
      return text ? set.codeOf(text) : -1;
    };
    if (!offsets || values.length >= 2 ** 31) batchCodes.set(batchCodes.map((_, row) => codeAt(row)));
    else
      findCodes(batch, offsets instanceof Int32Array ? offsets : Int32Array.from(offsets, Number), codeAt, batchCodes);
  }
  return { codes, labels: set.labels };
}

let opened: { key: string; file: Promise<ArrowFile> } | undefined;

/** Fills `target` from some batches of a flat column. Text is stored as codes into the labels that it returns. */
export const decodeBatches = task(
  import.meta.url,
  'decodeBatches',
  async (version: FileVersion, place: number, batches: readonly number[], target: Numbers | Int32Array) => {
    const key = JSON.stringify(version);
    if (opened?.key !== key) opened = { key, file: ArrowFile.open(version) };
    const table = (await opened.file).column(place, batches);
    const column = STRINGS.includes(table.schema.fields[0].type.typeId)
      ? labelsOfStrings(table.getChildAt(0).data as unknown as StringBatch[], table.numRows)
      : tableOfArrow(table).column(0);
    if (table.numRows !== target.length) throw inputError('it is damaged: a column has other rows than its batch');
    copyValues(arrayOf(column), target);
    return isLabels(column) ? column.labels : [];
  },
  'read',
);

async function readOnWorkers(
  version: FileVersion,
  { lengths, fields }: ArrowFile,
  place: number,
  isText: boolean,
  signal?: AbortSignal,
): Promise<Column> {
  const runs: { first: number; end: number; batches: number[] }[] = [];
  lengths.forEach((length, batch) => {
    const end = runs.at(-1)?.end ?? 0;
    if (end - (runs.at(-1)?.first ?? -Infinity) >= ROWS_PER_TASK) runs.push({ first: end, end, batches: [] });
    runs[runs.length - 1].batches.push(batch);
    runs[runs.length - 1].end += length;
  });
  const { typeId, precision } = (fields[place] as ArrowField).type;
  const NumberArray = typeId === TYPE.float && precision === 1 ? Float32Array : Float64Array;
  const Type = isText ? Int32Array : NumberArray;
  const values = allocate<Numbers | Int32Array>(Type, sum(lengths), true);
  const parts = await inOrder(
    runs.map(async ({ first, end, batches }) => ({
      first,
      end,
      labels: await onWorker(decodeBatches, [version, place, batches, values.subarray(first, end)], signal),
    })),
  );
  return values instanceof Int32Array ? joinLabels(values, parts) : values;
}

/** A column's fields, from as few of its batches as tell what it holds. The last batch has all of a dictionary. */
function fieldsOf(file: ArrowFile, place: number, dateOrder?: DateOrder) {
  const all = [...file.lengths.keys()];
  const stored = file.fields[place] as ArrowField;
  for (const batches of [[], stored.type.dictionary ? all.slice(-1) : all.slice(0, 1), all]) {
    const table = file.column(place, batches) as ArrowTable;
    if (batches === all || hasFullSample(stored, table)) return tableOfArrow(table, dateOrder).schema.fields;
  }
  return [];
}

export async function* findFrames(input: InputFile, options: ReadOptions): AsyncGenerator<StoredFrame> {
  const { version } = input;
  const { dateOrder, isLarge, signal } = options;
  const load = weakly(async () => ArrowFile.open(version ?? new Uint8Array(await wholeFile(input))));
  const first = await load();
  const count = requireRowCount(sum(first.lengths));
  const groups = first.fields.map(({ type }, place) =>
    fieldsOf(first, place, dateOrder).map((field, part): ColumnSource => {
      const isFlat =
        part === 0 && field.kind !== 'other' && !(field.kind === 'number' && STRINGS.includes(type.typeId));
      const read = async () => {
        const file = await load();
        if (version && isLarge && isFlat) return readOnWorkers(version, file, place, field.kind !== 'number', signal);
        const whole = file.column(place, [...file.lengths.keys()]);
        return tableOfArrow(whole, dateOrder).column(part);
      };
      return { ...field, load: read };
    }),
  );
  // The parts of nested columns come last, so that the file's own columns keep their places.
  const sources = [...groups.map(([whole]) => whole), ...groups.flatMap((group) => group.slice(1))];
  yield frameOf({ format: 'Arrow', count }, sources);
}
