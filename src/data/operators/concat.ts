/** Makes one table of all a trajectory's frames. */
import { awaitedLater, inputError } from '../../core/errors.js';
import { sum } from '../../core/math.js';
import { readAhead } from '../../core/pace.js';
import { POOL } from '../../core/parallel.js';
import { joinColumns, requireRowCount } from '../column.js';
import type { Field } from '../field.js';
import type { Frame } from '../frame.js';
import type { Trajectory } from '../trajectory.js';

export function concat(source: Trajectory): Trajectory {
  return {
    ...source,
    length: () => Promise.resolve(1),
    async frame(index, wanted) {
      if (index > 0) return undefined;
      const parts: Frame[] = [];
      const bonds: number[] = [];
      let count = 0;
      for await (const part of readAhead(
        (place) => source.frame(place, wanted),
        () => POOL.size,
      )) {
        for (const row of part.bonds ?? []) bonds.push(count + row);
        parts.push(part);
        count = requireRowCount(count + part.count);
      }
      // A part with no rows cannot say whether a column holds text.
      const filled = count > 0 ? parts.filter((part) => part.count > 0) : parts.slice(0, 1);
      const columnOf = (field: Field, part: Frame) => {
        const column = part.columns.get(field);
        if (column) return column;
        throw inputError(`part ${parts.indexOf(part) + 1} of ${source.name} has no column "${field.name}"`);
      };
      const joined = (field: Field) => joinColumns(filled.map((part) => columnOf(field, part)));
      const { cell, step, time } = parts[0];
      const columns = new Map([...wanted.keys()].map((field) => [field, joined(field)]));
      return { count, columns, cell, step, time, bonds: bonds.length > 0 ? Uint32Array.from(bonds) : undefined };
    },
  };
}

/** Makes one table of a trajectory's frames as `concat` does, but gives it a part at a time. */
export function inParts(source: Trajectory): Trajectory {
  const counts: Promise<number>[] = [];
  const countOf = (reading: Promise<Frame | undefined>) => awaitedLater(reading.then((part) => part?.count ?? 0));
  return {
    ...source,
    isInParts: true,
    async frame(index, wanted) {
      for (let place = 0; place < index; place++) counts[place] ??= countOf(source.frame(place, wanted));
      const reading = source.frame(index, wanted);
      counts[index] ??= countOf(reading);
      const firstRow = sum(await Promise.all(counts.slice(0, index)));
      const part = await reading;
      const missing = part && [...wanted.keys()].find((field) => !part.columns.has(field));
      if (missing) throw inputError(`part ${index + 1} of ${source.name} has no column "${missing.name}"`);
      return part && { ...part, firstRow };
    },
  };
}
