/** Applies the row and frame options to a trajectory. */
import { wordsIn } from '../../data/expression/words.js';
import { requireField, type Field } from '../../data/field.js';
import { concat, inParts } from '../../data/operators/concat.js';
import { frameBy } from '../../data/operators/frame-by.js';
import { withoutHidden } from '../../data/operators/hidden.js';
import { applyOperator, withFields } from '../../data/operators/operator.js';
import { copyNumbers, replicate, wrap } from '../../data/operators/periodic.js';
import type { Trajectory } from '../../data/trajectory.js';
import type { RowOptions } from './row-options.js';

function withoutHiddenRows(source: Trajectory, words: readonly string[]): Trajectory {
  // To choose or to colour conformers is to ask for all of them.
  const isNamed = ({ name }: Field) => words.includes(name) || (name === 'alternate' && words.includes('altloc'));
  const marks = source.schema.fields.filter((field) => field.hides !== undefined && !isNamed(field));
  const notices = new Set<string>();
  return marks.length > 0 ? applyOperator({ ...source, notices }, withoutHidden(marks, notices)) : source;
}

/** Adds the column `displacement` if it is wanted. That must come before wrapping and copying, which move rows by whole cells. */
async function withDisplacement(table: Trajectory, options: RowOptions): Promise<Trajectory> {
  const { where, define, analyses, frameBy: key } = options;
  const hasFrames = key === undefined && options.concat !== true && !table.isInParts;
  if (!hasFrames || !wordsIn([where, define, analyses]).includes('displacement')) return table;
  return (await import('./expressions.js')).withAnalyses(table, { text: 'displacement', title: '' }, options);
}

/** Applies the options in the order wrap, whole, center, align, concat, replicate, define, where, frame-by. */
export async function applyRowOptions(whole: Trajectory, options: RowOptions): Promise<Trajectory> {
  const { frameBy: key, replicate: copies, hidesUnless } = options;
  const isSteadied = (options.center ?? options.align) !== undefined;
  const moves = options.whole === true || isSteadied;
  const split = (rows: Trajectory) =>
    key === undefined ? rows : frameBy(rows, requireField(rows.schema.fields, key, 'the frames'), options);
  // Motions go frame by frame, so a table that holds several is split first.
  if (moves && key !== undefined)
    return applyRowOptions(split(concat(whole)), { ...options, frameBy: undefined, concat: false });

  let table = hidesUnless === undefined ? whole : withoutHiddenRows(whole, hidesUnless);
  if (!isSteadied && (options.wrap || copies)) table = await withDisplacement(table, options);
  // Each frame is wrapped into its own cell.
  const wrapping = options.wrap ? wrap(table, options) : undefined;
  const isOnlyWrapped = !moves && !copies && !whole.isInParts && options.concat !== true && key === undefined;
  if (wrapping && isOnlyWrapped && options.where !== undefined) {
    const { conditionsIgnore, withExpressions } = await import('./expressions.js');
    const positions = wrapping.needs(withFields(new Map(), table.schema.fields));
    // If no condition reads a position, only the rows that are kept need wrapping.
    if (conditionsIgnore([...positions], table, options))
      return applyOperator(withExpressions(table, options, split), wrapping);
  }
  if (wrapping) table = applyOperator(table, wrapping);
  if (moves) table = (await import('./motions.js')).withMotions(table, options);
  if (isSteadied && copies) table = await withDisplacement(table, options);
  if (whole.isInParts) table = inParts(table);
  else if (options.concat === true || key !== undefined) table = concat(table);
  if (copies) table = applyOperator(applyOperator(table, replicate(table, copies, options)), copyNumbers(copies));
  if ((options.define ?? options.where ?? options.analyses?.at(0)) === undefined) return split(table);
  return (await import('./expressions.js')).withExpressions(table, options, split);
}
