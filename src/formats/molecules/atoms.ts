/** What the text formats for structures have in common: columns that are filled an atom at a time. */
import { inputError } from '../../core/errors.js';
import { quoted } from '../../core/words.js';
import { isLabels, LabelSet, requireRowCount, type Column } from '../../data/column.js';
import { guessElement, symbolOf } from '../../data/elements.js';
import type { Field } from '../../data/field.js';
import { labelsOf, scaleColumns, splitRows, together, type ColumnSource } from '../columns.js';

/** Names of columns, with a * before those that hold text. */
export class AtomTable {
  readonly fields: Field[];
  count = 0;
  private readonly values: number[][];
  private readonly labels: (LabelSet | undefined)[];

  constructor(names: string) {
    this.fields = names
      .split(' ')
      .map((name) => ({ name: name.replace('*', ''), kind: name.startsWith('*') ? 'text' : 'number' }));
    this.values = this.fields.map(() => []);
    this.labels = this.fields.map(({ kind }) => (kind === 'text' ? new LabelSet() : undefined));
  }

  /** A position must be a number, and any other column of numbers may have something else for none. */
  add(cells: readonly (string | undefined)[], line: number): void {
    requireRowCount(++this.count);
    this.values.forEach((values, i) => {
      const [text, labels, { name }] = [cells[i]?.trim() ?? '', this.labels[i], this.fields[i]];
      const value = labels ? (text === '' ? -1 : labels.codeOf(text)) : text === '' ? NaN : Number(text);
      if (name.length === 1 && name !== 'q' && Number.isNaN(value) && !/^[-+]?nan$/i.test(text))
        throw inputError(`line ${line}: ${quoted(text)} is not a number for ${name}`);
      values.push(value);
    });
  }

  column(name: string): Column {
    const place = this.fields.findIndex((field) => field.name === name);
    const labels = this.labels[place]?.labels;
    return labels ? labelsOf(this.values[place], labels) : splitRows(this.values[place], 1)[0];
  }
}

/** A source for each column of a table that `load` fills. */
export function atomSources(
  names: string,
  load: () => Promise<AtomTable>,
  scaleOf: (name: string) => number = () => 1,
): ColumnSource[] {
  const shared = together(load);
  return new AtomTable(names).fields.map((field) => ({
    ...field,
    async load() {
      const column = (await shared()).column(field.name);
      return isLabels(column) ? column : scaleColumns([column], scaleOf(field.name))[0];
    },
  }));
}

const guesses = new Map<string, string>();

/** The stated one, or else a guess. */
export function elementFor(stated: string, atom: string, residue: string): string {
  const key = `${stated} ${atom} ${residue}`;
  if (guesses.size > 2 ** 16) guesses.clear();
  if (!guesses.has(key)) guesses.set(key, symbolOf(stated.trim()) ?? guessElement(atom, residue));
  return guesses.get(key) ?? '';
}

export const GUESSED = 'elements guessed from atom names';
export const IN_ANGSTROMS = 'lengths turned from nm into ångströms';
