/** Keeps the rows for which a condition is true. */
import type { Span } from '../../core/math.js';
import { allocate, overRows, task } from '../../core/parallel.js';
import { quoted } from '../../core/words.js';
import { isLabels, type Column, type Labels } from '../column.js';
import { compileExpression, type Formula, type FormulaSource } from '../expression/compile.js';
import { parseExpression, type Term } from '../expression/parse.js';
import { joinKept, selectRows, type Frame } from '../frame.js';
import type { ColumnRequest } from '../trajectory.js';
import { onlyColumns, type Operator } from './operator.js';
import { KEY_COUNT, rowsWithKey } from './partition.js';

export const listKept = task(
  import.meta.url,
  'listKept',
  (span: Span, source: FormulaSource, frame: Frame, index: number, rows: Uint32Array) => {
    let end = span.first;
    let missing = 0;
    compileExpression(...source).evaluate(frame, index, span, (values, first, count) => {
      let next = end;
      let unknown = 0;
      // This loop has no branch on the value, which in unsorted data the processor could not predict.
      for (let i = 0; i < count; i++) {
        rows[next] = first + i;
        next += values[i] | 0;
        if (values[i] !== values[i]) unknown++;
      }
      end = next;
      missing += unknown;
    });
    return { first: span.first, kept: end - span.first, missing };
  },
);

/** The number that a condition such as `cluster == 3` wants. */
function wantedNumber(term: Term): number | undefined {
  if (term.kind !== 'operator' || term.name !== '==') return undefined;
  const [left, right] = term.terms;
  return left.kind === 'name' && right.kind === 'number' ? right.value : undefined;
}

/**
 * Returns a label's code if the condition acts as `name == "a"` does: true for that label alone, and unknown for a
 * missing one.
 */
function wantedCode(condition: Formula, frame: Frame, index: number, { labels }: Labels): number | undefined {
  const [field] = condition.fields;
  const count = labels.length + 1;
  const codes = new Int32Array(count).map((_, i) => i - 1);
  const verdicts = new Float64Array(count);
  const eachOnce = { ...frame, count, columns: new Map([[field, { labels, codes }]]) };
  condition.evaluate(eachOnce, index, { first: 0, end: count }, (values, first, length) =>
    verdicts.set(values.subarray(0, length), first),
  );
  const notRejected = codes.filter((_, i) => verdicts[i] !== 0);
  return notRejected.length === 2 && Number.isNaN(verdicts[0]) && verdicts[notRejected[1] + 1] === 1
    ? notRejected[1]
    : undefined;
}

/** Returns the column and the value if a condition keeps just one value of one column, as each facet's does. */
function keyOf(condition: Formula, frame: Frame, index: number): { column: Column; key: number } | undefined {
  const [field] = condition.fields;
  const column = condition.fields.size === 1 && !condition.usesRow ? frame.columns.get(field) : undefined;
  if (!column || (isLabels(column) && column.labels.length > KEY_COUNT)) return undefined;
  const key = isLabels(column)
    ? wantedCode(condition, frame, index, column)
    : wantedNumber(parseExpression(condition.source[0]));
  return key !== undefined && key === (key & (KEY_COUNT - 1)) ? { column, key } : undefined;
}

async function rowsMeeting(condition: Formula, frame: Frame, index: number, wanted: ColumnRequest) {
  const single = keyOf(condition, frame, index);
  if (single) return rowsWithKey(onlyColumns(frame, wanted), single.column, single.key);
  const listed = allocate(Uint32Array, frame.count);
  const tested = onlyColumns(frame, condition.fields);
  const parts = await overRows(listKept, frame.count, condition.source, tested, index, listed);
  const rows = joinKept(listed, parts);
  return {
    kept: rows.length === frame.count ? frame : await selectRows(onlyColumns(frame, wanted), rows),
    hasMissing: parts.some(({ missing }) => missing > 0),
  };
}

/** Whether a condition only compares one column with a value, as each facet's does. */
function isEquality({ fields, source }: Formula): boolean {
  const term = parseExpression(source[0]);
  return fields.size === 1 && term.kind === 'operator' && term.name === '==' && term.terms[0].kind === 'name';
}

export function where(condition: Formula, warnings: Set<string>): Operator {
  return {
    needs: () => condition.fields,
    async apply(frame, index, wanted) {
      const { kept, hasMissing } = await rowsMeeting(condition, frame, index, wanted);
      const [field] = condition.fields;
      // Naming the column, where there is only one, gives all of its facets the same warning.
      if (hasMissing && isEquality(condition)) warnings.add(`rows with no ${field.name} were left out`);
      else if (hasMissing)
        warnings.add(`some rows were left out because ${quoted(condition.source[0].text)} involves a missing value`);
      return kept;
    },
  };
}
