/** Adds a column that an expression computes. */
import { inputError } from '../../core/errors.js';
import type { Span } from '../../core/math.js';
import { allocate, overRows, task } from '../../core/parallel.js';
import { quoted } from '../../core/words.js';
import type { TableOptions } from '../../options/particles.js';
import { joinLabels } from '../column.js';
import { compileExpression, type Formula, type FormulaSource } from '../expression/compile.js';
import type { Field } from '../field.js';
import type { Frame } from '../frame.js';
import { onlyColumns, type Operator } from './operator.js';

/** Returns names and expressions, from NAME=EXPRESSION, a list of those, or an object. */
export function parseDefinitions(given: TableOptions['define'] = []): [string, string][] {
  if (typeof given !== 'string' && !Array.isArray(given)) return Object.entries(given);
  return ([given].flat() as string[]).map((text) => {
    const [, name, expression] = /^\s*(`[^`]+`|[^=<>!`]*[^=<>!`\s])\s*=(?!=)(.*)$/s.exec(text) ?? [];
    if (!name) throw inputError(`a definition is NAME=EXPRESSION, such as speed=hypot(vx,vy), not ${quoted(text)}`);
    return [name.replaceAll('`', ''), expression];
  });
}

/** Fills a span of `values`. Text is stored as codes into the labels that it returns. */
export const computeColumn = task(
  import.meta.url,
  'computeColumn',
  (span: Span, source: FormulaSource, frame: Frame, index: number, values: Float64Array | Int32Array) => {
    const labels = compileExpression(...source).evaluate(frame, index, span, (block, first, count) => {
      if (values instanceof Float64Array) values.set(block.subarray(0, count), first);
      else for (let i = 0; i < count; i++) values[first + i] = block[i] >= 0 ? block[i] : -1;
    });
    return { ...span, labels };
  },
);

export function define(name: string, formula: Formula): Required<Operator> {
  const field: Field = { name, kind: formula.isText ? 'text' : 'number' };
  return {
    field,
    needs: (wanted) => (wanted.has(field) ? formula.fields : []),
    async apply(frame, index, wanted) {
      if (!wanted.has(field)) return frame;
      const values = formula.isText ? allocate(Int32Array, frame.count) : allocate(Float64Array, frame.count);
      const parts = await overRows(
        computeColumn,
        frame.count,
        formula.source,
        onlyColumns(frame, formula.fields),
        index,
        values,
      );
      const column = values instanceof Int32Array ? await joinLabels(values, parts) : values;
      return { ...frame, columns: new Map([...frame.columns, [field, column]]) };
    },
  };
}
