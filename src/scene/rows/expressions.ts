/** Applies definitions and conditions to a trajectory, with the analyses that they name. */
import type { Analysis } from '../../compute/analyses/analysis.js';
import { findAnalysis } from '../../compute/analyses/list.js';
import { compileExpression, type Formula } from '../../data/expression/compile.js';
import { mistakeIn, parseExpression, spell, type Expression, type Term } from '../../data/expression/parse.js';
import { findField, type Field } from '../../data/field.js';
import { define, parseDefinitions } from '../../data/operators/define.js';
import { addField, applyOperator } from '../../data/operators/operator.js';
import { where } from '../../data/operators/where.js';
import type { Trajectory } from '../../data/trajectory.js';
import { withAnalysis } from './analysed.js';
import type { RowOptions } from './row-options.js';

interface Call {
  readonly term: Term;
  readonly analysis: Analysis;
}

/** Returns the analyses in a term, inner ones first. A file's column wins over an analysis of the same name. */
function callsIn(term: Term, fields: readonly Field[]): Call[] {
  if (term.kind === 'number' || term.kind === 'text') return [];
  const inner = term.kind === 'name' ? [] : term.terms.flatMap((part) => callsIn(part, fields));
  const analysis = term.kind === 'operator' ? undefined : findAnalysis(term.name, term.kind === 'function');
  // The readers' mark of ions misses coarse-grained beads, so the analysis replaces it where residues have names.
  const isTaken = (field: Field | undefined) => field && !(field.isMark && findField(fields, 'resname'));
  return analysis && !isTaken(findField(fields, spell(term))) ? [...inner, { term, analysis }] : inner;
}

function isAnalysed(expression: Expression, fields: readonly Field[]): boolean {
  return callsIn(parseExpression(expression), fields).length > 0;
}

function conditionsOf(options: RowOptions): Expression[] {
  return [options.where ?? []].flat().map((text) => ({ text, title: 'in the condition' }));
}

function argumentsOf(expression: Expression, { term, analysis: { usage } }: Call): { distance: number; test?: Term } {
  const terms = 'terms' in term ? [...term.terms] : [];
  const length = usage.includes('(R') ? terms.shift() : ({ kind: 'number', value: 0 } as const);
  const test = usage.includes('TEST') ? terms.shift() : undefined;
  if (length?.kind !== 'number' || length.value < 0 || terms.length > 0 || (!test && usage.includes('TEST)')))
    throw mistakeIn(
      expression,
      term.at,
      `write ${usage}${usage.includes('(R') ? ', where R is a number from 0 up' : ''}`,
    );
  return { distance: length.value, test };
}

function compile(table: Trajectory, expression: Expression, as: 'value' | 'condition', fields = table.schema.fields) {
  const formula = compileExpression(expression, fields, as);
  for (const warning of formula.warnings) table.warnings.add(`${expression.title}, ${warning}`);
  return formula;
}

/** Adds a column for each analysis that an expression names. */
export function withAnalyses(source: Trajectory, expression: Expression, options: RowOptions): Trajectory {
  return callsIn(parseExpression(expression), source.schema.fields).reduce((table, call) => {
    const name = call.term.kind === 'name' ? call.term.name.toLowerCase() : spell(call.term);
    if (table.schema.fields.some((field) => field.name === name && !field.isMark)) return table;
    const { distance, test } = argumentsOf(expression, call);
    const tested = test && withTest(table, { text: spell(test), title: `in the test of ${name}` }, options);
    return withAnalysis(
      tested?.table ?? table,
      { analysis: call.analysis, name, distance, test: tested?.field },
      options,
    );
  }, source);
}

/** Adds a column that is 1 where a condition holds. */
export function withTest(
  source: Trajectory,
  test: Expression,
  options: RowOptions,
): { table: Trajectory; field: Field } {
  const table = withAnalyses(source, test, options);
  const operator = define('', compile(table, test, 'condition'));
  return { table: { ...applyOperator(table, operator), schema: table.schema }, field: operator.field };
}

/** Returns whether the only expressions are conditions that name no analysis and read none of `fields`. */
export function conditionsIgnore(fields: readonly Field[], table: Trajectory, options: RowOptions): boolean {
  if ((options.define ?? options.analyses?.at(0)) !== undefined) return false;
  return conditionsOf(options).every((condition) => {
    if (isAnalysed(condition, table.schema.fields)) return false;
    const read = compile(table, condition, 'condition').fields;
    return !fields.some((field) => read.has(field));
  });
}

/** Applies the definitions, analyses and conditions of the options. `split` cuts a table into frames. */
export function withExpressions(
  source: Trajectory,
  options: RowOptions,
  split: (table: Trajectory) => Trajectory,
): Trajectory {
  const definitions = parseDefinitions(options.define).map(([name, text]) => ({
    name,
    text,
    title: `in the definition of ${name}`,
  }));
  const conditions = conditionsOf(options);
  const named = (options.analyses ?? []).map((text) => ({ text, title: `in ${text}` }));

  // What needs the frames must wait until the table has been split. The rest comes first, so that a definition can
  // split it, and a value with no rows left gets no frame.
  let table = source;
  let { fields } = source.schema;
  const late = new Set<Field>();
  const isLate = (formula: Formula) => formula.usesFrame || [...formula.fields].some((field) => late.has(field));
  const waiting: typeof definitions = [];
  let hasAnalyses = false;
  for (const definition of definitions) {
    hasAnalyses ||= isAnalysed(definition, fields);
    const formula = hasAnalyses ? undefined : compile(table, definition, 'value', fields);
    const operator = formula && defineIn(table, definition.name, formula);
    if (operator) fields = addField(fields, operator.field);
    if (operator && !isLate(formula)) table = applyOperator(table, operator);
    else waiting.push(definition);
    if (operator && isLate(formula)) late.add(operator.field);
  }
  hasAnalyses ||= [...conditions, ...named].some((expression) => isAnalysed(expression, fields));
  const lateConditions: Expression[] = [];
  for (const condition of conditions) {
    const formula = hasAnalyses ? undefined : compile(table, condition, 'condition', fields);
    if (!formula || isLate(formula)) lateConditions.push(condition);
    else table = applyOperator(table, where(formula, source.warnings));
  }

  table = split(table);
  for (const definition of waiting) table = withDefinition(table, definition.name, definition, options);
  for (const expression of named) {
    table = withAnalyses(table, expression, options);
    if (!findField(table.schema.fields, expression.text))
      table = withDefinition(table, expression.text, expression, options);
  }
  // Every analysis sees the rows before any condition.
  for (const condition of lateConditions) table = withAnalyses(table, condition, options);
  for (const condition of lateConditions)
    table = applyOperator(table, where(compile(table, condition, 'condition'), source.warnings));
  return table;
}

/** Like `define`. A position that is scaled or shifted in place no longer fits the file's cell, so the cell is dropped. */
function defineIn({ warnings }: Trajectory, name: string, formula: Formula): ReturnType<typeof define> {
  const operator = define(name, formula);
  if (!/^[xyz]$/.test(name) || ![...formula.fields].some((field) => field.name === name)) return operator;
  return {
    ...operator,
    async apply(frame, index, wanted) {
      if (frame.cell) warnings.add("the file's cell is not used, since --define has moved the positions");
      return { ...(await operator.apply(frame, index, wanted)), cell: undefined };
    },
  };
}

function withDefinition(source: Trajectory, name: string, expression: Expression, options: RowOptions): Trajectory {
  const table = withAnalyses(source, expression, options);
  return applyOperator(table, defineIn(table, name, compile(table, expression, 'value')));
}
