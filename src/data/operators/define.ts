/** Adds a column that an expression computes. */
import { inputError } from '../../core/errors.js';
import { quoted } from '../../core/words.js';
import type { TableOptions } from '../../options/particles.js';
import type { Formula } from '../expression/compile.js';
import type { Field } from '../field.js';
import type { Operator } from './operator.js';

/** From NAME=EXPRESSION, a list of those, or an object. */
export function parseDefinitions(given: TableOptions['define'] = []): [string, string][] {
  if (typeof given !== 'string' && !Array.isArray(given)) return Object.entries(given);
  return ([given].flat() as string[]).map((text) => {
    const [, name, expression] = /^\s*(`[^`]+`|[^=<>!`]*[^=<>!`\s])\s*=(?!=)(.*)$/s.exec(text) ?? [];
    if (!name) throw inputError(`a definition is NAME=EXPRESSION, such as speed=hypot(vx,vy), not ${quoted(text)}`);
    return [name.replaceAll('`', ''), expression];
  });
}

export function define(name: string, formula: Formula): Required<Operator> {
  const field: Field = { name, kind: formula.isText ? 'text' : 'number' };
  return {
    field,
    needs: (wanted) => (wanted.has(field) ? formula.fields : []),
    apply(frame, index, wanted) {
      if (!wanted.has(field)) return frame;
      const values = new Float64Array(frame.count);
      const labels = formula.evaluate(frame, index, (block, first, count) =>
        values.set(block.subarray(0, count), first),
      );
      const column = formula.isText
        ? { labels, codes: Int32Array.from(values, (code) => (code >= 0 ? code : -1)) }
        : values;
      return { ...frame, columns: new Map([...frame.columns, [field, column]]) };
    },
  };
}
