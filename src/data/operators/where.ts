/** Keeps the rows for which a condition is true. */
import type { Formula } from '../expression/compile.js';
import { selectRows } from '../frame.js';
import { onlyColumns, type Operator } from './operator.js';

export function where(condition: Formula, warnings: Set<string>): Operator {
  return {
    needs: () => condition.fields,
    apply(frame, index, wanted) {
      const rows = new Uint32Array(frame.count);
      let [kept, missing] = [0, 0];
      condition.evaluate(frame, index, (values, first, count) => {
        let [end, unknown] = [kept, 0];
        // With no branch on the value, which in unsorted data the processor could not predict.
        for (let i = 0; i < count; i++) {
          rows[end] = first + i;
          end += values[i] | 0;
          if (values[i] !== values[i]) unknown++;
        }
        [kept, missing] = [end, missing + unknown];
      });
      if (missing > 0) warnings.add('some rows were left out because the condition involves a missing value');
      return kept === frame.count ? frame : selectRows(onlyColumns(frame, wanted), rows.slice(0, kept));
    },
  };
}
