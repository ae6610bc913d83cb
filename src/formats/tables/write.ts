/** Writes numbers as CSV or .npy: named columns a batch at a time, or a whole matrix at once. */
import type { FileHandle } from 'node:fs/promises';
import { dirname, extname } from 'node:path';
import { inputError } from '../../core/errors.js';
import { spans } from '../../core/math.js';
import { makeFolder, PendingFile, writeWhole } from '../files.js';
import { npyHeader } from '../npy.js';

const ROWS_PER_CHUNK = 2 ** 15;
const MATRIX_ROWS_PER_CHUNK = 2 ** 14;
/** Room for any count of rows, since the header is written before they are known. */
const LONGEST_COUNT = 1e15;

const TYPES = {
  f4: { bytes: 4, put: (view: DataView, at: number, value: number) => view.setFloat32(at, value, true) },
  f8: { bytes: 8, put: (view: DataView, at: number, value: number) => view.setFloat64(at, value, true) },
  u4: { bytes: 4, put: (view: DataView, at: number, value: number) => view.setUint32(at, value, true) },
  i8: { bytes: 8, put: (view: DataView, at: number, value: number) => view.setBigInt64(at, BigInt(value), true) },
};

/** Returns the format that a path's extension names, and throws if that is neither. */
export function tableType(path: string): 'csv' | 'npy' {
  const type = extname(path).toLowerCase().slice(1);
  if (type !== 'csv' && type !== 'npy') throw inputError(`a table is written as .csv or .npy, not as ${path}`);
  return type;
}

function* matrixAsText(values: Int32Array | Float64Array, width: number): Generator<string> {
  const lineOf = (row: number) => `${values.subarray(row * width, (row + 1) * width).join()}\n`;
  for (const { first, count } of spans(values.length / width, MATRIX_ROWS_PER_CHUNK)) {
    const lines = Array.from({ length: count }, (_, i) => lineOf(first + i));
    yield lines.join('').replaceAll('Infinity', 'inf');
  }
}

/** Writes rows of `width` values each, as CSV with no header or as a .npy array of two axes. */
export async function writeMatrix(path: string, values: Int32Array | Float64Array, width: number): Promise<void> {
  const header = npyHeader(values instanceof Int32Array ? "'<i4'" : "'<f8'", [values.length / width, width]);
  await makeFolder(dirname(path));
  await writeWhole(path, tableType(path) === 'csv' ? matrixAsText(values, width) : [header, values]);
}

/** Writes named columns as CSV with a header, or as a structured .npy array. */
export class TableWriter {
  private rows = 0;
  private readonly types: (keyof typeof TYPES)[];

  private constructor(
    private readonly file: PendingFile,
    private readonly handle: FileHandle,
    private readonly columns: Readonly<Record<string, keyof typeof TYPES>>,
  ) {
    this.types = Object.values(columns);
  }

  /** Starts the file. `columns` maps each column's name to its NumPy type. */
  static async open(path: string, columns: Readonly<Record<string, keyof typeof TYPES>>): Promise<TableWriter> {
    const type = tableType(path);
    await makeFolder(dirname(path));
    const file = new PendingFile(path);
    const writer = new TableWriter(file, await file.open(), columns);
    await file.attempt(writer.handle.appendFile(type === 'csv' ? `${Object.keys(columns).join()}\n` : writer.header()));
    return writer;
  }

  /** `rowAt` gives a row's values, in the order of the columns. */
  async append(count: number, rowAt: (row: number) => readonly number[]): Promise<void> {
    for (const chunk of spans(count, ROWS_PER_CHUNK)) {
      const rows = Array.from({ length: chunk.count }, (_, i) => rowAt(chunk.first + i));
      await this.file.attempt(
        this.handle.appendFile(tableType(this.file.path) === 'csv' ? this.asText(rows) : this.asRecords(rows)),
      );
    }
    this.rows += count;
  }

  async finish(): Promise<void> {
    if (tableType(this.file.path) === 'npy') await this.file.attempt(this.handle.write(this.header(), 0, undefined, 0));
    await this.file.attempt(this.handle.close());
    await this.file.commit();
  }

  private header(): Buffer {
    const descr = `[${Object.entries(this.columns)
      .map(([name, type]) => `('${name}', '<${type}')`)
      .join(', ')}]`;
    return npyHeader(descr + ' '.repeat(String(LONGEST_COUNT).length - String(this.rows).length), [this.rows]);
  }

  /** Nine digits bring any float32 back exactly. */
  private asText(rows: readonly (readonly number[])[]): string {
    return rows
      .map(
        (row) => `${row.map((value, i) => (this.types[i] === 'f4' ? Number(value.toPrecision(9)) : value)).join()}\n`,
      )
      .join('');
  }

  private asRecords(rows: readonly (readonly number[])[]): Uint8Array {
    const types = this.types.map((type) => TYPES[type]);
    const view = new DataView(new ArrayBuffer(rows.length * types.reduce((bytes, type) => bytes + type.bytes, 0)));
    let at = 0;
    for (const row of rows) {
      types.forEach(({ put, bytes }, i) => {
        put(view, at, row[i]);
        at += bytes;
      });
    }
    return new Uint8Array(view.buffer);
  }
}
