/** Checks an expression against a table's columns, and evaluates it for a frame. */
import type { FlurryError } from '../../core/errors.js';
import { spans, type Span } from '../../core/math.js';
import { closestName, didYouMean } from '../../core/suggest.js';
import { counted, quoted } from '../../core/words.js';
import { asLabels, isLabels, LabelSet, roundedIds, type Labels, type Numbers } from '../column.js';
import { parseDate } from '../../core/dates.js';
import { findField, withColumnHint, type Field } from '../field.js';
import type { Frame } from '../frame.js';
import { FUNCTIONS, membership, OPERATIONS, type Operation } from './operations.js';
import { mistakeIn, parseExpression, spell, type Expression, type Term } from './parse.js';

/** The rows evaluated at a time, which are few enough that every term's values stay in the processor's cache. */
const BLOCK = 2048;
const CONSTANTS = new Map(Object.entries({ pi: Math.PI, e: Math.E, true: 1, false: 0 }));

/** Text is held as codes in `labels`, which all terms share, so that equal texts are equal numbers. */
interface Context {
  readonly frame: Frame;
  readonly index: number;
  readonly labels: LabelSet;
}

/** Gives the values of `count` rows from `first`. They last until its next call. */
type Reader = (first: number, count: number) => Float64Array;

/** A condition is a number that is 0, 1 or missing. */
type ValueKind = 'number' | 'condition' | 'text';

interface Value {
  readonly kind: ValueKind;
  readonly open: (context: Context) => Reader;
}

/** What another thread needs in order to compile a formula again. */
export type FormulaSource = readonly [Expression, readonly Field[], 'value' | 'condition'];

export interface Formula {
  readonly source: FormulaSource;
  readonly isText: boolean;
  readonly fields: ReadonlySet<Field>;
  /** The formula uses the frame's number. */
  readonly usesFrame: boolean;
  /** The formula uses the row's number. */
  readonly usesRow: boolean;
  /** Warnings about terms that may not mean what the user intended. */
  readonly warnings: ReadonlySet<string>;
  /** Hands the values to `take` a block at a time. For text they are codes in the labels that it returns. */
  evaluate(
    frame: Frame,
    index: number,
    rows: Span,
    take: (values: Float64Array, first: number, count: number) => void,
  ): string[];
}

function constant(kind: ValueKind, valueIn: (context: Context) => number): Value {
  return {
    kind,
    open(context) {
      const values = new Float64Array(BLOCK).fill(valueIn(context));
      return () => values;
    },
  };
}

function computed(kind: ValueKind, operationIn: (context: Context) => Operation, operands: readonly Value[]): Value {
  return {
    kind,
    open(context) {
      const operation = operationIn(context);
      const out = new Float64Array(BLOCK);
      const readers = operands.map((operand) => operand.open(context));
      return (first, count) => {
        operation(
          out,
          readers.map((read) => read(first, count)),
          count,
        );
        return out;
      };
    },
  };
}

const applied = (kind: ValueKind, name: string, ...operands: Value[]) =>
  computed(kind, () => OPERATIONS[name], operands);

/** Reads `values` plus `offset`. Without `values`, it reads each row's index plus `offset`. */
function numbersReader(values: Numbers | Uint32Array | undefined, offset = 0): Reader {
  if (values instanceof Float64Array) return (first, count) => values.subarray(first, first + count);
  const out = new Float64Array(BLOCK);
  return (first, count) => {
    if (values) out.set(values.subarray(first, first + count));
    else for (let i = 0; i < count; i++) out[i] = first + i;
    if (offset > 0) for (let i = 0; i < count; i++) out[i] += offset;
    return out;
  };
}

function labelsReader({ codes, labels }: Labels, valueOf: (label: string) => number): Reader {
  const out = new Float64Array(BLOCK);
  const table = Float64Array.from([NaN, ...labels.map(valueOf)]);
  return (first, count) => {
    for (let i = 0; i < count; i++) out[i] = table[codes[first + i] + 1];
    return out;
  };
}

/** Suggests how to write a literal that is text where a number is needed, or the other way round. */
function hintForMismatch(term: Term): string {
  if (term.kind === 'number') return `: write it as "${term.value}"`;
  if (term.kind !== 'text') return '';
  return Number.isNaN(Number(term.value || NaN)) ? ': isnan() finds missing values' : ': leave out its quotes';
}

class Compiler {
  readonly fields = new Set<Field>();
  readonly warnings = new Set<string>();
  usesFrame = false;
  usesRow = false;

  constructor(
    private readonly expression: Expression,
    private readonly known: readonly Field[],
  ) {}

  /** Compiles a term. One that can be read in several ways is read as `wanted`. */
  value(term: Term, wanted?: ValueKind): Value {
    if (term.kind === 'number') return constant('number', () => term.value);
    if (term.kind === 'text') return constant('text', ({ labels }) => labels.codeOf(term.value));
    if (term.kind === 'name') return this.named(term, wanted);
    return term.kind === 'function' ? this.call(term) : this.operator(term);
  }

  condition(term: Term): Value {
    const value = this.value(term, 'condition');
    if (value.kind === 'text') throw this.mistake(term, 'text is neither true nor false: compare it with ==');
    if (value.kind === 'condition') return value;
    const zero = constant('number', () => 0);
    return applied('condition', '!=', value, zero);
  }

  private number(term: Term): Value {
    const value = this.value(term, 'number');
    if (value.kind !== 'text') return value;
    throw this.mistake(
      term,
      `${term.kind === 'name' ? `column "${term.name}" holds` : 'this is'} text, and a number is needed`,
    );
  }

  private mistake({ at }: Term, problem: string): FlurryError {
    return mistakeIn(this.expression, at, problem);
  }

  private fieldOf(term: Term): Field | undefined {
    if (term.kind === 'function') return this.known.find(({ name, isDerived }) => isDerived && name === spell(term));
    return term.kind === 'name' ? findField(this.known, term.name) : undefined;
  }

  private named(term: Term & { kind: 'name' }, wanted?: ValueKind): Value {
    const field = this.fieldOf(term);
    const word = term.name.toLowerCase();
    if (field) return this.column(term, field, wanted);
    const value = CONSTANTS.get(word);
    if (term.name === 'E') this.warnings.add('there is no column "E", so it is the constant 2.718…');
    if (value !== undefined) return constant(/true|false/.test(word) ? 'condition' : 'number', () => value);
    if (word === 'row') {
      this.usesRow = true;
      return { kind: 'number', open: ({ frame }) => numbersReader(frame.source?.rows, frame.firstRow) };
    }
    if (word === 'frame') {
      this.usesFrame = true;
      return constant('number', ({ frame, index }) => (frame.firstRow === undefined ? index : 0));
    }
    const names = this.known.map(({ name }) => name);
    const isMisspelt = closestName(term.name, names) !== '';
    const hint = wanted === 'text' && !isMisspelt ? `, and text goes in quotes, as "${term.name}"` : '';
    throw this.mistake(term, withColumnHint(this.known, term.name, `there is no column "${term.name}"${hint}`));
  }

  private column(term: Term, field: Field, wanted?: ValueKind): Value {
    if (field.kind === 'other') throw this.mistake(term, `column "${field.name}" holds lists or records`);
    this.fields.add(field);
    const isText = field.kind === 'text' || (field.kind === 'mixed' && wanted !== 'number');
    const kindOfText = wanted === 'condition' ? 'condition' : 'text';
    const kind = isText ? kindOfText : 'number';
    const truthOf = (label: string) => {
      if (/^(t|true|yes|1|f|false|no|0)$/i.test(label)) return Number(/^[ty1]/i.test(label));
      throw this.mistake(term, `column "${field.name}" holds ${quoted(label)}, which is neither true nor false`);
    };
    return {
      kind,
      open: ({ frame, index, labels }) => {
        const column = frame.columns.get(field);
        if (!column) throw this.mistake(term, `frame ${index} has no column "${field.name}"`);
        if (kind === 'number') return isLabels(column) ? labelsReader(column, Number) : numbersReader(column);
        return labelsReader(asLabels(column), kind === 'text' ? (label) => labels.codeOf(label) : truthOf);
      },
    };
  }

  private call(term: Extract<Term, { terms: unknown }>): Value {
    // An analysis, such as within(5, ligand), has become a column by now.
    const analysed = this.fieldOf(term);
    if (analysed) return this.column(term, analysed);
    const name = term.name.toLowerCase();
    const [operation, least = 0, most = 0] = FUNCTIONS.get(name) ?? [];
    if (!operation) {
      const names = [...FUNCTIONS.keys()];
      throw this.mistake(
        term,
        `there is no function "${term.name}".${didYouMean(name, names)} They are: ${names.join(', ')}`,
      );
    }
    if (term.terms.length < least || term.terms.length > most)
      throw this.mistake(term, `${name} takes ${most > least ? 'at least ' : ''}${counted(least, 'value')}`);
    const isTest = name.startsWith('is');
    const operands = term.terms.map((operand) => (isTest ? this.value(operand) : this.number(operand)));
    return computed(isTest ? 'condition' : 'number', () => operation, operands);
  }

  private operator(term: Extract<Term, { terms: unknown }>): Value {
    const { name, terms } = term;
    if (name === '!') return applied('condition', name, this.condition(terms[0]));
    if (name === '&&' || name === '||') return this.logical(name, terms);
    if (name === 'in') return this.among(terms[0], terms.slice(1));
    if (name === '?') {
      const [first, second] = this.alike(terms[1], terms[2]);
      return applied(first.kind === second.kind ? first.kind : 'number', name, this.condition(terms[0]), first, second);
    }
    if (!/[<=>]/.test(name)) return applied('number', name, ...terms.map((operand) => this.number(operand)));
    const left = this.compared(terms[0], terms[1]);
    const right = this.compared(terms[1], terms[0]);
    const operands = /[<>]/.test(name) ? [this.number(left), this.number(right)] : this.alike(left, right);
    const stored = (value: Value, side: Term, other: Term) =>
      side.kind === 'number' ? constant('number', (context) => this.asStored(side.value, other, context)) : value;
    return applied('condition', name, stored(operands[0], left, right), stored(operands[1], right, left));
  }

  /** A missing value on either side makes the result missing, unless the other side is a test for just that. */
  private logical(name: string, terms: readonly Term[]): Value {
    const isGuard = (term: Term): boolean =>
      term.kind === 'function'
        ? /^is/i.test(term.name)
        : term.kind === 'operator' && term.name === '!' && isGuard(term.terms[0]);
    const [guard, other] = (isGuard(terms[1]) ? terms.toReversed() : terms).map((term) => this.condition(term));
    if (!terms.some(isGuard)) return applied('condition', name, guard, other);
    const settled = constant('condition', () => Number(name === '||'));
    return applied('condition', '?', guard, ...(name === '||' ? [settled, other] : [other, settled]));
  }

  /**
   * Returns a term as it is meant beside `other`. Text beside a column of dates is a date, and "True" beside one of
   * numbers is 1, as files store it.
   */
  private compared(term: Term, other: Term): Term {
    const field = this.fieldOf(other);
    const digits = term.kind === 'name' ? undefined : /^\d+(?![\d.e])/i.exec(this.expression.text.slice(term.at))?.[0];
    if (field?.isDate && digits !== '0' && [1, 2, 4, 8].includes(digits?.length ?? 0))
      this.warnings.add(`a number beside ${field.name} is seconds since 1970: a date goes in quotes, as "2024-01-31"`);
    if (field && Number(digits) > Number.MAX_SAFE_INTEGER) this.warnings.add(roundedIds(field.name));
    if (term.kind !== 'text') return term;
    if (field?.kind === 'number' && /^(true|false)$/i.test(term.value))
      return { ...term, kind: 'number', value: Number(/^t/i.test(term.value)) };
    if (!field?.isDate) return term;
    const value = parseDate(term.value, field.zone);
    if (value === undefined) throw this.mistake(term, 'write a date as "2024-01-31", or "2024-01-31 12:00"');
    return { ...term, kind: 'number', value };
  }

  /** A number is rounded as the column beside it is, so that 0.1 finds the float32 that was stored for 0.1. */
  private asStored(value: number, other: Term, { frame }: Context): number {
    const field = this.fieldOf(other);
    return field && frame.columns.get(field) instanceof Float32Array ? Math.fround(value) : value;
  }

  /** Compiles two terms that must both be text, or both be numbers. */
  private alike(a: Term, b: Term): [Value, Value] {
    // The term that can be read in only one way decides for the other.
    const isPliable = (term: Term) =>
      this.fieldOf(term)?.kind === 'mixed' || (term.kind === 'name' && !this.fieldOf(term));
    const isSwapped = isPliable(a) || (b.kind === 'name' && /^(true|false)$/i.test(b.name));
    const [leader, follower] = isSwapped ? [b, a] : [a, b];
    const first = this.value(leader);
    const second = this.value(follower, first.kind);
    if ((first.kind === 'text') === (second.kind === 'text')) return isSwapped ? [second, first] : [first, second];
    throw this.mistake(b, `text is set against a number${hintForMismatch(b)}`);
  }

  private among(term: Term, given: readonly Term[]): Value {
    const items = given.map((item) => this.compared(item, term));
    const hasText = items.some(({ kind }) => kind === 'text');
    const value = this.value(term, hasText ? 'text' : 'number');
    const members = items.map((item) => {
      if (item.kind !== 'number' && item.kind !== 'text')
        throw this.mistake(item, 'a list holds numbers or quoted text');
      if (this.fieldOf(term)?.kind !== 'mixed') this.alike(term, item);
      return item.value;
    });
    const memberIn = (context: Context) => (member: number | string) =>
      hasText ? context.labels.codeOf(String(member)) : this.asStored(Number(member), term, context);
    return computed('condition', (context) => membership(members.map(memberIn(context))), [value]);
  }
}

/** A condition's values are 0, 1 or NaN. */
export function compileExpression(
  expression: Expression,
  fields: readonly Field[],
  as: 'value' | 'condition',
): Formula {
  const compiler = new Compiler(expression, fields);
  const value = compiler[as](parseExpression(expression));
  return {
    source: [expression, fields, as],
    isText: value.kind === 'text',
    fields: compiler.fields,
    usesFrame: compiler.usesFrame,
    usesRow: compiler.usesRow,
    warnings: compiler.warnings,
    evaluate(frame, index, { first: start, end }, take) {
      const labels = new LabelSet();
      const read = value.open({ frame, index, labels });
      for (const { first, count } of spans(end - start, BLOCK)) take(read(start + first, count), start + first, count);
      return labels.labels;
    },
  };
}
