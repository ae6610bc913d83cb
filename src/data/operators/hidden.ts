/** Leaves out the rows that a format marks as not meant to be seen, such as virtual sites and withheld points. */
import { counted } from '../../core/words.js';
import type { Numbers } from '../column.js';
import type { Field } from '../field.js';
import { selectRows } from '../frame.js';
import type { Operator } from './operator.js';

/** `notices` is told how many rows of the first frame each mark has left out. */
export function withoutHidden(marks: readonly Field[], notices: Set<string>): Operator {
  return {
    needs: () => marks,
    async apply(frame, index) {
      const isHidden = new Uint8Array(frame.count);
      for (const field of marks) {
        const values = (frame.columns.get(field) ?? []) as Numbers;
        let count = 0;
        for (let row = 0; row < values.length; row++) {
          if (!(values[row] > 0)) continue;
          isHidden[row] = 1;
          count++;
        }
        if (count > 0 && index === 0) notices.add(`${counted(count, field.hides ?? '')} left out`);
      }
      if (!isHidden.includes(1)) return frame;
      const rows = new Uint32Array(frame.count);
      let kept = 0;
      for (let row = 0; row < frame.count; row++) if (!isHidden[row]) rows[kept++] = row;
      return selectRows(frame, rows.subarray(0, kept));
    },
  };
}
