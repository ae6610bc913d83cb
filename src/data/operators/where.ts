/** Keeps the rows for which a condition is true. */
import type { Span } from '../../core/math.js';
import { allocate, overRows, task } from '../../core/parallel.js';
import { compileExpression, type Formula, type FormulaSource } from '../expression/compile.js';
import { joinKept, selectRows, type Frame } from '../frame.js';
import { onlyColumns, type Operator } from './operator.js';

export const listKept = task(
  import.meta.url,
  'listKept',
  (span: Span, source: FormulaSource, frame: Frame, index: number, rows: Uint32Array) => {
    let [end, missing] = [span.first, 0];
    compileExpression(...source).evaluate(frame, index, span, (values, first, count) => {
      let [next, unknown] = [end, 0];
      // With no branch on the value, which in unsorted data the processor could not predict.
      for (let i = 0; i < count; i++) {
        rows[next] = first + i;
        next += values[i] | 0;
        if (values[i] !== values[i]) unknown++;
      }
      [end, missing] = [next, missing + unknown];
    });
    return { first: span.first, kept: end - span.first, missing };
  },
);

export function where(condition: Formula, warnings: Set<string>): Operator {
  return {
    needs: () => condition.fields,
    async apply(frame, index, wanted) {
      const listed = allocate(Uint32Array, frame.count);
      const parts = await overRows(
        listKept,
        frame.count,
        condition.source,
        onlyColumns(frame, condition.fields),
        index,
        listed,
      );
      if (parts.some(({ missing }) => missing > 0))
        warnings.add('some rows were left out because the condition involves a missing value');
      const rows = joinKept(listed, parts);
      return rows.length === frame.count ? frame : selectRows(onlyColumns(frame, wanted), rows);
    },
  };
}
