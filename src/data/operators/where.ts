/** Keeps the rows for which a condition is true. */
import type { Span } from '../../core/math.js';
import { allocate, overRows, task } from '../../core/parallel.js';
import { quoted } from '../../core/words.js';
import { isLabels } from '../column.js';
import { compileExpression, type Formula, type FormulaSource } from '../expression/compile.js';
import { joinKept, selectRows, type Frame } from '../frame.js';
import { onlyColumns, type Operator } from './operator.js';

export const listKept = task(
  import.meta.url,
  'listKept',
  (span: Span, source: FormulaSource, frame: Frame, index: number, rows: Uint32Array) => {
    let end = span.first;
    let missing = 0;
    compileExpression(...source).evaluate(frame, index, span, (values, first, count) => {
      let next = end;
      let unknown = 0;
      // With no branch on the value, which in unsorted data the processor could not predict.
      for (let i = 0; i < count; i++) {
        rows[next] = first + i;
        next += values[i] | 0;
        if (values[i] !== values[i]) unknown++;
      }
      end = next;
      missing = missing + unknown;
    });
    return { first: span.first, kept: end - span.first, missing };
  },
);

/** In `verdicts`, which has an entry for a missing value and then one for each label. */
const KEPT = 1;
const UNKNOWN = 2;

export const listByLabel = task(
  import.meta.url,
  'listByLabel',
  ({ first, end }: Span, codes: Int32Array, verdicts: Uint8Array, rows: Uint32Array) => {
    let next = first;
    let seen = 0;
    for (let row = first; row < end; row++) {
      const verdict = verdicts[codes[row] + 1];
      rows[next] = row;
      next += verdict & KEPT;
      seen |= verdict;
    }
    return { first, kept: next - first, missing: seen & UNKNOWN };
  },
);

/** A condition on one column of text, as each facet has, is worked out once for each label. */
function listRows(condition: Formula, frame: Frame, index: number, rows: Uint32Array) {
  const [field] = condition.fields;
  const column = condition.fields.size === 1 && !condition.usesRow ? frame.columns.get(field) : undefined;
  if (!column || !isLabels(column))
    return overRows(listKept, frame.count, condition.source, onlyColumns(frame, condition.fields), index, rows);
  const count = column.labels.length + 1;
  const codes = new Int32Array(count).map((_, i) => i - 1);
  const verdicts = new Uint8Array(count);
  const eachOnce = { ...frame, count, columns: new Map([[field, { ...column, codes }]]) };
  condition.evaluate(eachOnce, index, { first: 0, end: count }, (values, first, length) => {
    for (let i = 0; i < length; i++) verdicts[first + i] = Number.isNaN(values[i]) ? UNKNOWN : KEPT * values[i];
  });
  return overRows(listByLabel, frame.count, column.codes, verdicts, rows);
}

export function where(condition: Formula, warnings: Set<string>): Operator {
  return {
    needs: () => condition.fields,
    async apply(frame, index, wanted) {
      const listed = allocate(Uint32Array, frame.count);
      const parts = await listRows(condition, frame, index, listed);
      if (parts.some(({ missing }) => missing > 0))
        warnings.add(`some rows were left out because ${quoted(condition.source[0].text)} involves a missing value`);
      const rows = joinKept(listed, parts);
      return rows.length === frame.count ? frame : selectRows(onlyColumns(frame, wanted), rows);
    },
  };
}
