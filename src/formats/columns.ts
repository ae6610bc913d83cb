/** Makes a frame of columns that load when they are asked for, for readers whose files hold whole arrays. */
import { inputError } from '../core/errors.js';
import { allocate } from '../core/parallel.js';
import { counted } from '../core/words.js';
import {
  arrayOf,
  ColumnBuilder,
  LabelSet,
  requireRowCount,
  type Column,
  type Labels,
  type Numbers,
} from '../data/column.js';
import { componentNames } from '../data/column-names.js';
import type { Field } from '../data/field.js';
import type { Schema } from '../data/trajectory.js';
import type { StoredFrame } from './format.js';

export interface ColumnSource extends Field {
  readonly load: () => Column | Promise<Column>;
}

/** What is said of a frame beside its columns. */
export interface About extends Omit<Schema, 'fields' | 'notes'>, Pick<StoredFrame, 'cell' | 'step' | 'time'> {
  readonly count: number;
  readonly notes?: readonly string[];
  readonly bonds?: () => Uint32Array | undefined | Promise<Uint32Array | undefined>;
}

export function frameOf(
  { count, cell, step, time, bonds, notes = [], ...about }: About,
  sources: readonly ColumnSource[],
): StoredFrame {
  const fields = sources.map((source) => ({ ...source, load: undefined }));
  return {
    schema: { ...about, notes, fields },
    ...{ count: requireRowCount(count), cell, step, time },
    async read(selection) {
      const load = async (place: number) => {
        const column = await sources[place].load();
        const { length } = arrayOf(column);
        if (length !== count)
          throw inputError(`it has ${counted(length, 'value')} of ${sources[place].name} for ${counted(count, 'row')}`);
        return [place, column] as const;
      };
      return { count, columns: new Map(await Promise.all([...selection.keys()].map(load))), bonds: await bonds?.() };
    },
  };
}

/** Wraps `load` so that calls which overlap share one result. Nothing is kept once it has loaded. */
export function together<T>(load: () => Promise<T>): () => Promise<T> {
  let loading: Promise<T> | undefined;
  return () => (loading ??= load().finally(() => (loading = undefined)));
}

/** Returns a source for each component of an array, all of which `load` gives at once. */
export function vectorSources(
  name: string,
  width: number,
  load: () => Promise<readonly Column[]>,
  more: Partial<Field> = {},
): ColumnSource[] {
  const shared = together(load);
  return componentNames(name, width).map((componentName, i) => ({
    name: componentName,
    kind: 'number',
    ...more,
    load: async () => (await shared())[i],
  }));
}

/** Splits values that are stored a row at a time into `width` columns. */
export function splitRows(values: ArrayLike<number | bigint>, width: number): Numbers[] {
  const isSmall =
    values instanceof Float32Array || (ArrayBuffer.isView(values) && values.byteLength <= 2 * values.length);
  return Array.from({ length: width }, (_, axis) => {
    const count = Math.floor(values.length / width);
    const column = isSmall ? allocate(Float32Array, count) : allocate(Float64Array, count);
    for (let i = 0; i < count; i++) column[i] = Number(values[i * width + axis]);
    return column;
  });
}

export function scaleColumns<C extends readonly Numbers[]>(columns: C, factor: number): C {
  if (factor === 1) return columns;
  for (const values of columns) for (let i = 0; i < values.length; i++) values[i] *= factor;
  return columns;
}

/** Makes a column of labels from indices into `names`. An index that is out of range is a missing value. */
export function labelsOf(codes: ArrayLike<number>, names: readonly string[]): Labels {
  const set = new LabelSet();
  const known = names.map((name) => (name === '' ? -1 : set.codeOf(name)));
  const column = allocate(Int32Array, codes.length);
  for (let i = 0; i < codes.length; i++) column[i] = codes[i] >= 0 && codes[i] < known.length ? known[codes[i]] : -1;
  return { codes: column, labels: set.labels };
}

export function textColumn(values: ArrayLike<unknown>): Column {
  return new ColumnBuilder(values.length, 'text').set(values).column;
}

/** Returns the pairs that join two different rows below `count`, or undefined if there are none. */
export function validBonds(pairs: ArrayLike<number>, count: number): Uint32Array | undefined {
  const isRow = (row: number) => row >= 0 && row < count;
  const kept = new Uint32Array(pairs.length);
  let length = 0;
  for (let i = 0; i < pairs.length; i += 2) {
    if (!isRow(pairs[i]) || !isRow(pairs[i + 1]) || pairs[i] === pairs[i + 1]) continue;
    kept[length++] = pairs[i];
    kept[length++] = pairs[i + 1];
  }
  return length > 0 ? kept.slice(0, length) : undefined;
}

/** Spells a simulation's time without the noise of float32. */
export function spellTime(time: number): string {
  // A sum of steps is often a rounding or two from the time that was meant.
  const short = Number(time.toPrecision(6));
  return String(Math.abs(short - time) <= 2 ** -22 * Math.abs(time) ? short : Number(time.toPrecision(7)));
}
