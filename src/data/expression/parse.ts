/** An expression's text as a tree. The text is only ever data: nothing here runs it as JavaScript. */
import jsep from 'jsep';
import { FlurryError, inputError } from '../../core/errors.js';

const MAX_LENGTH = 2 ** 16;
const MAX_TERMS = 1000;
const SHOWN_EACH_SIDE = 40;

/** `at` is where the term starts in the text. */
export type Term = { readonly at: number } & (
  | { readonly kind: 'number'; readonly value: number }
  | { readonly kind: 'text'; readonly value: string }
  | { readonly kind: 'name'; readonly name: string }
  | { readonly kind: 'operator' | 'function'; readonly name: string; readonly terms: readonly Term[] }
);

/** An expression, and what messages call it. */
export interface Expression {
  readonly text: string;
  readonly title: string;
}

/** Makes an error that states the problem, and shows the text with a mark under the place. */
export function mistakeIn({ text, title }: Expression, at: number, problem: string): FlurryError {
  const from = Math.max(0, at - SHOWN_EACH_SIDE);
  const line = (from > 0 ? '…' : '') + text.slice(from, at + SHOWN_EACH_SIDE).replace(/\s/g, ' ');
  return inputError(
    `${title}, at character ${at + 1}: ${problem}\n  ${line}\n  ${' '.repeat(at - from + Number(from > 0))}^`,
  );
}

type Node = jsep.CoreExpression & { at?: number; isGrouped?: boolean };

/** Parses an operand and records where it starts, which jsep does not. It also takes names in backticks. */
function takeOperand(this: jsep.HookScope, found: { node?: jsep.Expression }): void {
  const { index: at, char, expr } = this;
  const parser = this as jsep.HookScope & { index: number };
  let node: jsep.Expression | undefined;
  if (char === '`') {
    const end = expr.indexOf('`', at + 1);
    if (end < 0) this.throwError('Unclosed backtick');
    node = { type: 'Identifier', name: expr.slice(at + 1, end) };
    parser.index = end + 1;
  } else if (/["']/.test(char)) node = this.gobbleStringLiteral();
  else if (/[\d.]/.test(char)) node = this.gobbleNumericLiteral();
  else if (/[\p{L}_$]/u.test(char)) node = this.gobbleIdentifier();
  else if (char === '[') node = this.gobbleArray();
  if (node) found.node = this.gobbleTokenProperty(Object.assign(node, { at }));
  else if (char === '(') {
    const group = this.gobbleGroup() as jsep.Expression | false;
    if (group === false) this.throwError('Expected a value');
    else found.node = { ...group, isGrouped: true };
  }
}

jsep.hooks.add('gobble-token', takeOperand);
jsep.addBinaryOp('in', 7);

const COMPARISONS = ['<', '<=', '>', '>=', '==', '!='];
const OPERATORS = [...COMPARISONS, '+', '-', '*', '/', '%', '**', '&&', '||'];
const SPELLINGS = new Map(
  Object.entries({
    and: '&&',
    '&': '&&',
    or: '||',
    '|': '||',
    not: '!',
    '~': '!',
    '^': '**',
    '=': '==',
    '===': '==',
    '!==': '!=',
  }),
);

function startOf(node: jsep.Expression): number {
  const inner = (node.left ?? node.argument ?? node.callee ?? node.object ?? node.test) as jsep.Expression | undefined;
  return (node as Node).at ?? (inner ? startOf(inner) : 0);
}

/** Returns the column name that a node spells, if any. Names such as c_stress[1] and obs.label need no backticks. */
function nameOf(node: Node): string | undefined {
  if (node.type === 'Identifier') return node.name;
  if (node.type !== 'MemberExpression') return undefined;
  const owner = nameOf(node.object as Node);
  const member = node.property as Node;
  if (owner === undefined) return undefined;
  if (!node.computed) return `${owner}.${nameOf(member)}`;
  return member.type === 'Literal' && typeof member.value === 'number' ? `${owner}[${member.value}]` : undefined;
}

function treeOf(expression: Expression, root: jsep.Expression): Term {
  let count = 0;
  const refuse = (at: number, word: string, otherwise: string) =>
    mistakeIn(expression, at, SPELLINGS.has(word) ? `write ${SPELLINGS.get(word)} in place of ${word}` : otherwise);

  function termOf(given: jsep.Expression, isListed = false): Term {
    const node = given as Node;
    const at = startOf(given);
    const operator = (name: string, ...terms: Term[]): Term => ({ at, kind: 'operator', name, terms });
    if (!isListed && ++count > MAX_TERMS)
      throw mistakeIn(expression, at, `it has over the limit of ${MAX_TERMS} terms`);
    const name = nameOf(node);
    if (name !== undefined) return { at, kind: 'name', name };

    if (node.type === 'Literal' && typeof node.value === 'string') return { at, kind: 'text', value: node.value };
    if (node.type === 'Literal') return { at, kind: 'number', value: Number(node.value) };
    if (node.type === 'ConditionalExpression')
      return operator('?', termOf(node.test), termOf(node.consequent), termOf(node.alternate));
    if (node.type === 'CallExpression' && node.callee.type === 'Identifier')
      return {
        at,
        kind: 'function',
        name: node.callee.name as string,
        terms: node.arguments.map((term) => termOf(term)),
      };
    if (node.type === 'UnaryExpression') {
      const term = termOf(node.argument, isListed);
      if (node.operator === '+') return term;
      if (node.operator === '!') return operator('!', term);
      if (node.operator !== '-') throw refuse(expression.text.lastIndexOf(node.operator, at), node.operator, '');
      return term.kind === 'number' ? { ...term, value: -term.value } : operator('negate', term);
    }
    if (node.type === 'BinaryExpression') {
      const left = node.left as Node;
      const right = node.right as Node;
      const { operator: sign } = node;
      if (sign === 'in') {
        if (right.type !== 'ArrayExpression' || right.elements.includes(null))
          throw mistakeIn(expression, startOf(right), '"in" takes a list, such as [1, 2]');
        return operator('in', termOf(left), ...right.elements.map((item) => termOf(item as Node, true)));
      }
      if (!OPERATORS.includes(sign))
        throw refuse(expression.text.lastIndexOf(sign, startOf(right)), sign, `there is no operator ${sign}`);
      // As in mathematics, -x**2 is -(x**2), and 0 < x < 1 is two comparisons.
      if (sign === '**' && left.type === 'UnaryExpression' && left.operator === '-' && !left.isGrouped)
        return operator('negate', operator('**', termOf(left.argument), termOf(right)));
      if (
        left.type === 'BinaryExpression' &&
        !left.isGrouped &&
        [sign, left.operator].every((each) => COMPARISONS.includes(each))
      )
        return operator('&&', termOf(left), operator(sign, termOf(left.right), termOf(right)));
      return operator(sign, termOf(left), termOf(right));
    }
    const parts = (given.body ?? given.expressions) as Node[] | undefined;
    if (parts?.length === 0) throw mistakeIn(expression, 0, 'it is empty');
    const stray = parts?.find((part) => SPELLINGS.has(nameOf(part) ?? '')) ?? parts?.[1];
    if (stray)
      throw refuse(
        startOf(stray),
        nameOf(stray) ?? '',
        'an operator is missing here; a name with spaces goes in backticks',
      );
    throw mistakeIn(expression, at, 'only numbers, quoted text, columns, operators and functions can be used');
  }
  return termOf(root);
}

export function parseExpression(expression: Expression): Term {
  const { text } = expression;
  if (text.length > MAX_LENGTH)
    throw mistakeIn(expression, MAX_LENGTH, `it is over the limit of ${MAX_LENGTH} characters`);
  try {
    return treeOf(expression, jsep(text));
  } catch (error) {
    if (error instanceof FlurryError) throw error;
    const { index = 0, description = 'It is nested too deeply' } = error as { index?: number; description?: string };
    const problem =
      text[index] === '=' ? 'write == in place of =' : description.replace(/^./, (first) => first.toLowerCase());
    throw mistakeIn(expression, index, problem);
  }
}

/** Returns text that parses to the term again. Equal terms get the same text, so it can name a computed column. */
export function spell(term: Term): string {
  if (term.kind === 'number') return String(term.value);
  if (term.kind === 'text') return JSON.stringify(term.value);
  if (term.kind === 'name') return /^[a-z_]\w*$/i.test(term.name) ? term.name : `\`${term.name}\``;
  const { kind, name, terms } = term;
  if (kind === 'function') return `${name.toLowerCase()}(${terms.map(spell).join(', ')})`;
  const [first, ...rest] = terms.map((operand) =>
    operand.kind === 'operator' ? `(${spell(operand)})` : spell(operand),
  );
  if (name === 'in') return `${first} in [${rest.join(', ')}]`;
  if (name === '?') return `${first} ? ${rest.join(' : ')}`;
  return rest.length > 0 ? `${first} ${name} ${rest[0]}` : `${name === 'negate' ? '-' : name}${first}`;
}
