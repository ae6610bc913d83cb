/** What the reader of a format provides. */
import { sum } from '../core/math.js';
import type { Column } from '../data/column.js';
import type { Frame } from '../data/frame.js';
import type { Schema } from '../data/trajectory.js';
import type { TableOptions } from '../options/particles.js';
import type { InputFile } from './input-file.js';
import type { VolumeFile } from './volumes/samples.js';

/** The columns to read, by their place among a schema's fields. */
export type Selection = ReadonlyMap<number, 'number' | 'text'>;

export interface StoredRows {
  readonly count: number;
  readonly columns: ReadonlyMap<number, Column>;
  readonly bonds?: Uint32Array;
}

/** A frame that has been found in a file, and whose rows can be read at any time, any number of times. */
export interface StoredFrame extends Pick<Frame, 'cell' | 'step' | 'time'> {
  readonly schema: Schema;
  /** The number of rows, where that is known without reading them. */
  readonly count?: number;
  readonly isPart?: boolean;
  /** A message that is set if the file has none of the rows that were asked for, and so names no columns. */
  readonly blank?: string;
  read(selection: Selection): Promise<StoredRows>;
}

/** What a user may say about how files are read. */
export type ReadingChoices = Pick<TableOptions, 'decimal' | 'dateOrder' | 'encoding' | 'missing' | 'matrix' | 'group'>;

export interface ReadOptions extends ReadingChoices {
  /** What earlier files of the series have settled for the later ones. */
  readonly settled: Map<string, string>;
  readonly warn: (message: string) => void;
  /** Whether all the inputs together are worth starting threads for, even if this one is small. */
  readonly isLarge: boolean;
  readonly signal?: AbortSignal;
  /** The most rows in one frame. A longer table may be given as parts, each with about an eighth as many. */
  readonly mostRows?: number;
  /** All the inputs are being joined into one table. */
  readonly concat?: boolean;
}

export interface FrameReader {
  /** Yields each whole frame in turn, without reading its rows where the format allows. */
  findFrames(file: InputFile, options: ReadOptions): AsyncIterable<StoredFrame>;
  /** Returns whether a file really is of this format, where the registry's patterns are not proof enough. */
  confirm?(head: string, name: string): boolean;
}

export interface VolumeReader {
  /** `others` are the rest of a series of slices, which only some formats take. */
  read(
    file: InputFile,
    options: { readonly group?: string; readonly others: readonly InputFile[] },
  ): Promise<VolumeFile>;
}

/** The name of a workbook's sheet once it is a text table. */
export const WORKSHEET = 'the worksheet';

/** The start of a DICOM file: the mark after its preamble, or if it has no preamble, one of the elements that come first. */
export const DICOM_HEAD =
  /^([^]{128}DICM[^]*\0|(\cB\0[\0\cA\cB\cP]|\cH\0[\0\cA\cE\cH\cR\cV])\0(UL|UI|CS|OB|DA|[^\0]\0\0\0)[^]*1\.2\.840\.10008)/;

/** Loads a large value again only if it has been collected, so that a long series of files does not pile up. */
export function weakly<T extends object>(load: () => Promise<T>): () => Promise<T> {
  let held: WeakRef<T> | undefined;
  return async () => {
    const value = held?.deref() ?? (await load());
    held = new WeakRef(value);
    return value;
  };
}

/** Groups a table's pieces into parts of about an eighth of `mostRows`. Returns undefined if the table can be read whole. */
export function partsOf<T>(
  pieces: readonly T[],
  rowsOf: (piece: T) => number,
  { mostRows = Infinity }: ReadOptions,
): T[][] | undefined {
  if (sum(pieces.map(rowsOf)) <= mostRows) return undefined;
  const parts: T[][] = [];
  let rows = Infinity;
  for (const piece of pieces) {
    if (rows >= mostRows / 8) {
      parts.push([]);
      rows = 0;
    }
    parts[parts.length - 1].push(piece);
    rows += rowsOf(piece);
  }
  return parts;
}
