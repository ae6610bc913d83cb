/** A table that several layers draw from. It reads each column once, and all that they will want in one pass. */
import { usableMemory } from '../../core/host.js';
import { sum } from '../../core/math.js';
import { arrayOf, isLabels } from '../../data/column.js';
import type { Field } from '../../data/field.js';
import type { Frame } from '../../data/frame.js';
import type { ColumnRequest, Trajectory } from '../../data/trajectory.js';
import type { Keys } from '../../options/option.js';
import { choosePositions } from './roles.js';

/** Returns the columns that the layers' keys name, and the positions. */
function likelyFields({ schema }: Trajectory, layers: readonly Keys[]): Field[] {
  const texts = layers.flatMap((keys) =>
    Object.values<unknown>({ ...keys, input: 0, style: 0 })
      .flat()
      .filter((value) => typeof value === 'string'),
  );
  const words = new Set(
    texts.flatMap((text) => [text, ...text.split(/[^\w.\x80-\uffff]+/)]).map((word) => word.toLowerCase()),
  );
  const named = schema.fields.filter(({ name, kind }) => kind !== 'other' && words.has(name.toLowerCase()));
  try {
    return [
      ...named,
      ...Object.values<Field | undefined>(choosePositions(schema, layers[0], () => undefined)).flatMap(
        (field) => field ?? [],
      ),
    ];
  } catch {
    // The layer reports what is wrong with its own keys.
    return named;
  }
}

function bytesOf(frame: Frame | undefined): number {
  return sum([...(frame?.columns.values() ?? [])].map((column) => arrayOf(column).byteLength));
}

export function sharedTable(whole: Trajectory, layers: () => readonly Keys[]): Trajectory {
  const budget = Math.min(2 ** 31, usableMemory() / 8);
  /** The frames in memory, with the most recently used last. */
  const kept = new Map<number, { reading: Promise<Frame | undefined>; bytes: number }>();
  let guessed: { layers: readonly Keys[]; fields: Field[] } | undefined;

  async function completed(index: number, known: Frame | undefined, wanted: ColumnRequest): Promise<Frame | undefined> {
    const lacks = ([field, as]: [Field, 'number' | 'any']) => {
      const column = known?.columns.get(field);
      return !column || (as === 'number' && isLabels(column));
    };
    const missing = [...wanted].filter(lacks);
    if (known && missing.length === 0) return known;
    if (guessed?.layers !== layers()) guessed = { layers: layers(), fields: likelyFields(whole, layers()) };
    const likely = known || wanted.size === 0 ? [] : guessed.fields;
    const request = new Map([...likely.map((field) => [field, 'any'] as const), ...missing]);
    // A fault in a column that only might be wanted is no fault of this layer's.
    const frame = await whole.frame(index, request).catch(() => whole.frame(index, new Map(missing)));
    return frame && { ...frame, columns: new Map([...(known?.columns ?? []), ...frame.columns]) };
  }

  return {
    ...whole,
    async frame(index, wanted) {
      const before = kept.get(index)?.reading.catch(() => undefined);
      const reading = Promise.resolve(before).then((known) =>
        completed(index, known?.columns.size ? known : undefined, wanted),
      );
      const entry = { reading, bytes: 0 };
      kept.delete(index);
      kept.set(index, entry);
      const frame = await reading;
      entry.bytes = bytesOf(frame);
      let total = sum([...kept.values()].map(({ bytes }) => bytes));
      for (const [old, { bytes }] of kept) {
        if (total <= budget || old === index) break;
        total -= bytes;
        kept.delete(old);
      }
      return frame && { ...frame, columns: new Map([...frame.columns].filter(([field]) => wanted.has(field))) };
    },
  };
}
