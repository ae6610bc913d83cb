/** A file, or a series of files, as one trajectory. Frames are indexed as far as they have been asked for. */
import { basename } from 'node:path';
import { awaitedLater, inputError } from '../core/errors.js';
import { quoted } from '../core/words.js';
import { isLabels, type Column } from '../data/column.js';
import type { Field } from '../data/field.js';
import { placeOf, type ColumnRequest, type Trajectory } from '../data/trajectory.js';
import { explained } from './file-errors.js';
import type { ReadingChoices, ReadOptions, StoredFrame } from './format.js';
import { InputFile } from './input-file.js';
import type { Located } from './inputs.js';
import { startThreadsFor } from './large.js';
import { withPartitions } from './partitions.js';
import { readFrames } from './registry.js';

interface Entry {
  readonly name: string;
  readonly stored: StoredFrame;
}

export interface FileOptions extends ReadingChoices, Pick<ReadOptions, 'signal' | 'mostRows' | 'concat'> {
  readonly format?: string;
  /** A callback for progress, which gets the bytes that have been parsed and those of all the files. */
  readonly onRead?: (done: number, total: number) => void;
}

async function* entriesOf(
  files: readonly Located[],
  given: FileOptions,
  warnings: Set<string>,
): AsyncGenerator<Entry, void> {
  const { bytes: total, isLarge } = startThreadsFor(files.map(({ source }) => source));
  const settled = new Map<string, string>();
  let done = 0;
  const onRead = (bytes: number) => {
    done += bytes;
    given.onRead?.(done, total);
  };
  for (const { source, name } of files) {
    try {
      const file = new InputFile(source, { name, onRead });
      const options = { ...given, isLarge, settled, warn: (message: string) => warnings.add(`${name}: ${message}`) };
      for await (const stored of readFrames(file, options, given.format))
        yield { name, stored: given.concat ? withPartitions(stored, name) : stored };
    } catch (error) {
      throw explained(name, error);
    }
  }
}

/** Throws if a name or a label is not UTF-8. Letters that did not decode all look alike, so two categories would pass for one. */
function requireDecoded({ name }: Field, column: Column): void {
  const garbled = [name, ...(isLabels(column) ? column.labels : [])].find((text) => text.includes('\ufffd'));
  if (garbled !== undefined)
    throw inputError(`${quoted(garbled)} is not UTF-8: say how the file is encoded, as with --encoding windows-1252`);
}

/** Returns the column without the values that the user has called missing. */
function withoutValues(column: Column, missing: readonly string[]): Column {
  if (isLabels(column)) {
    const isKept = column.labels.map((label) => !missing.includes(label));
    return isKept.every(Boolean)
      ? column
      : { ...column, codes: column.codes.map((code) => (isKept[code] ? code : -1)) };
  }
  const numbers = missing
    .filter((word) => word !== '')
    .map(Number)
    .filter(Number.isFinite);
  const stored = column instanceof Float32Array ? numbers.map(Math.fround) : numbers;
  return stored.length === 0 ? column : column.map((value) => (stored.includes(value) ? NaN : value));
}

export async function fileTrajectory(files: readonly Located[], options: FileOptions = {}): Promise<Trajectory> {
  const name = basename(files[0].name) + (files.length > 1 ? ` and ${files.length - 1} more` : '');
  const warnings = new Set<string>();
  const missing = options.missing?.split(',').map((word) => word.trim());
  const search = entriesOf(files, options, warnings);
  const index: Promise<Entry | undefined>[] = [];
  let isComplete = false;

  /** A failure stays in the index, so a later call meets it again and never mistakes it for the end. */
  async function entryAt(place: number): Promise<Entry | undefined> {
    while (index.length <= place) {
      const known = index.length;
      if (known > 0 && !(await index[known - 1])) isComplete = true;
      if (isComplete) return undefined;
      if (index.length === known) index.push(awaitedLater(search.next().then(({ value }) => value ?? undefined)));
    }
    return index[place];
  }

  // The first frame that has any columns names them for all.
  let first = await entryAt(0);
  const blank = first?.stored.blank;
  for (let place = 1; first?.stored.blank !== undefined; place++) first = await entryAt(place);
  if (!first) throw inputError(blank === undefined ? `${name} holds no frames` : `cannot read ${name}: ${blank}`);
  const { schema, count, isPart } = first.stored;

  async function readColumns({ stored }: Entry, wanted: ColumnRequest) {
    if (stored.blank !== undefined) {
      const empty = ({ kind }: Field) =>
        kind === 'text' ? { codes: new Int32Array(0), labels: [] } : new Float64Array(0);
      return { count: 0, columns: new Map([...wanted.keys()].map((field) => [field, empty(field)])) };
    }
    const found = [...wanted].flatMap(([field, as]) => {
      const place = placeOf(field, schema, stored.schema);
      const kind = as === 'any' && stored.schema.fields[place]?.kind !== 'number' ? 'text' : 'number';
      return place < 0 ? [] : [{ field, as, place, kind } as const];
    });
    const rows = await stored.read(new Map(found.map(({ place, kind }) => [place, kind])));
    const columns = found.map(({ field, as, place, kind }) => {
      const column = rows.columns.get(place) as Column;
      requireDecoded(field, column);
      if (options.concat && as === 'any' && (field.kind === 'number') !== (kind === 'number') && rows.count > 0)
        warnings.add(
          `column "${field.name}" holds numbers in some parts and text in others, so a code such as 01 may be two categories`,
        );
      return [field, missing ? withoutValues(column, missing) : column] as const;
    });
    return { ...rows, columns: new Map(columns) };
  }

  const trajectory: Trajectory = {
    name,
    schema,
    warnings,
    typicalRows: count,
    isInParts: isPart,
    async length() {
      await entryAt(Infinity);
      return index.length - 1;
    },
    async frame(place, wanted) {
      const entry = await entryAt(place);
      if (!entry) return undefined;
      const rows = await readColumns(entry, wanted).catch((error: unknown) => {
        throw explained(entry.name, error);
      });
      const { cell, step, time } = entry.stored;
      return { ...rows, cell, step, time, file: entry.name };
    },
  };
  return schema.needsElements ? (await import('../data/operators/identify.js')).withIdentities(trajectory) : trajectory;
}
