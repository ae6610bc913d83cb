/** A file, or a series of files, as one trajectory. Frames are indexed as far as they have been asked for. */

import { basename } from 'node:path';
import { awaitedLater, inputError } from '../core/errors.js';
import { quoted } from '../core/words.js';
import { isLabels, type Column } from '../data/column.js';
import { placeOf, type Schema, type Trajectory } from '../data/trajectory.js';
import { explained } from './file-errors.js';
import type { ReadOptions, StoredFrame, StoredRows } from './format.js';
import { InputFile } from './input-file.js';
import type { Located } from './inputs.js';
import { startThreadsFor } from './large.js';
import { withPartitions } from './partitions.js';
import { frameReaderFor } from './registry.js';

interface Entry {
  readonly file: InputFile;
  readonly stored: StoredFrame;
}

export interface FileOptions extends Pick<ReadOptions, 'decimal' | 'group' | 'signal' | 'mostRows' | 'concat'> {
  readonly format?: string;
  /** Called with the bytes that have been parsed, and those of all the files. */
  readonly onRead?: (done: number, total: number) => void;
}

async function* entriesOf(
  files: readonly Located[],
  { decimal, group, format, signal, onRead, mostRows, concat }: FileOptions,
  warnings: Set<string>,
): AsyncGenerator<Entry, void> {
  const { bytes: total, isLarge } = startThreadsFor(files.map(({ source }) => source));
  let done = 0;
  for (const { source, name } of files) {
    try {
      const file = new InputFile(source, { name, onRead: (bytes) => onRead?.((done += bytes), total) });
      const options = {
        decimal,
        group,
        signal,
        isLarge,
        mostRows,
        concat,
        warn: (message: string) => warnings.add(`${name}: ${message}`),
      };
      for await (const stored of (await frameReaderFor(file, format)).findFrames(file, options))
        yield { file, stored: concat ? withPartitions(stored, name) : stored };
      // Gzip's checksum is at its end, which a binary reader has no other need to reach.
      await file.reaches(Infinity);
    } catch (error) {
      throw explained(name, error);
    }
  }
}

/** Letters that did not decode all look alike, so two categories could pass for one. */
function garbledText({ fields }: Schema, { columns }: StoredRows): string | undefined {
  const labels = [...columns.values()].flatMap((column) => (isLabels(column) ? column.labels : []));
  return [...fields.map(({ name }) => name), ...labels].find((text) => text.includes('\ufffd'));
}

export async function fileTrajectory(files: readonly Located[], options: FileOptions = {}): Promise<Trajectory> {
  const name = basename(files[0].name) + (files.length > 1 ? ` and ${files.length - 1} more` : '');
  const warnings = new Set<string>();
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

  const { schema, count, isPart } = (await entryAt(0))?.stored ?? {};
  if (!schema) throw inputError(`${name} holds no frames`);
  return {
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
      const { file, stored } = entry;
      const found = [...wanted]
        .map(([field, as]) => ({ field, as, place: placeOf(field, schema, stored.schema) }))
        .filter(({ place }) => place >= 0);
      const kindOf = ({ as, place }: (typeof found)[number]) =>
        as === 'any' && stored.schema.fields[place].kind !== 'number' ? 'text' : 'number';
      const rows = await stored
        .read(new Map(found.map((each) => [each.place, kindOf(each)])))
        .catch((error: unknown) => {
          throw explained(file.name, error);
        });
      for (const each of options.concat ? found : [])
        if (each.as === 'any' && (each.field.kind === 'number') !== (kindOf(each) === 'number') && rows.count > 0)
          warnings.add(
            `column "${each.field.name}" holds numbers in some parts and text in others, so a code such as 01 may be two categories`,
          );
      const garbled = garbledText(stored.schema, rows);
      if (garbled)
        warnings.add(`${file.name}: ${quoted(garbled)} is not UTF-8, so some letters are lost: save the file as UTF-8`);
      const { cell, step, time } = stored;
      return {
        ...rows,
        cell,
        step,
        time,
        columns: new Map(found.map(({ field, place }) => [field, rows.columns.get(place) as Column])),
      };
    },
  };
}
