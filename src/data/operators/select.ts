/** Applies the row and frame options to a trajectory. */
import type { TableOptions } from '../../options/particles.js';
import type { Formula } from '../expression/compile.js';
import { requireField, type Field } from '../field.js';
import type { Trajectory } from '../trajectory.js';
import { concat, inParts } from './concat.js';
import { frameBy } from './frame-by.js';
import { withoutHidden } from './hidden.js';
import { addField, applyOperator, type Operator } from './operator.js';
import { replicate, wrap } from './periodic.js';

async function withExpressions(
  source: Trajectory,
  options: TableOptions,
  split: (table: Trajectory) => Trajectory,
): Promise<Trajectory> {
  const [{ compileExpression }, { define, parseDefinitions }, { where }] = await Promise.all([
    import('../expression/compile.js'),
    import('./define.js'),
    import('./where.js'),
  ]);
  let { fields } = source.schema;
  // What uses `frame` must wait until the table has been split into frames. The rest comes first, so that a
  // definition can split it, and a value with no rows left gets no frame.
  const late = new Set<Field>();
  const isLate = (formula: Formula) => formula.usesFrame || [...formula.fields].some((field) => late.has(field));
  const [before, after]: Operator[][] = [[], []];
  const compile = (text: string, title: string, as: 'value' | 'condition') => {
    const formula = compileExpression({ text, title }, fields, as);
    for (const warning of formula.warnings) source.warnings.add(`${title}, ${warning}`);
    return formula;
  };
  for (const [name, text] of parseDefinitions(options.define)) {
    const formula = compile(text, `in the definition of ${name}`, 'value');
    const operator = define(name, formula);
    if (isLate(formula)) late.add(operator.field);
    (isLate(formula) ? after : before).push(operator);
    fields = addField(fields, operator.field);
  }
  for (const text of [options.where ?? []].flat()) {
    const condition = compile(text, 'in the condition', 'condition');
    (isLate(condition) ? after : before).push(where(condition, source.warnings));
  }
  const result = after.reduce(applyOperator, split(before.reduce(applyOperator, source)));
  return { ...result, schema: { ...result.schema, fields } };
}

export interface RowOptions extends TableOptions {
  /** Given for a picture, which leaves out the rows that a format hides unless these words name their mark. */
  readonly hidesUnless?: string;
}

function withoutHiddenRows(source: Trajectory, words: string): Trajectory {
  // To choose or to colour conformers is to ask for all of them.
  const isNamed = ({ name }: Field) =>
    new RegExp(`\\b(${name === 'alternate' ? 'altloc|' : ''}${name})\\b`, 'i').test(words);
  const marks = source.schema.fields.filter((field) => field.hides !== undefined && !isNamed(field));
  const notices = new Set<string>();
  return marks.length > 0 ? applyOperator({ ...source, notices }, withoutHidden(marks, notices)) : source;
}

/** In the order wrap, concat, replicate, define, where, frame-by. */
export async function applyRowOptions(whole: Trajectory, options: RowOptions): Promise<Trajectory> {
  const { frameBy: key, replicate: copies, hidesUnless } = options;
  const source = hidesUnless === undefined ? whole : withoutHiddenRows(whole, hidesUnless);
  // Each frame is wrapped into its own cell.
  const wrapped = options.wrap ? applyOperator(source, wrap(source, options)) : source;
  let table = source.isInParts
    ? inParts(wrapped)
    : options.concat === true || key !== undefined
      ? concat(wrapped)
      : wrapped;
  if (copies) table = applyOperator(table, replicate(table, copies, options));
  const split = (rows: Trajectory) =>
    key === undefined ? rows : frameBy(rows, requireField(rows.schema.fields, key, 'the frames'));
  return (options.define ?? options.where) === undefined ? split(table) : withExpressions(table, options, split);
}
