/** What the text formats for structures have in common: columns that are filled an atom at a time. */
import { inputError } from '../../core/errors.js';
import { quoted } from '../../core/words.js';
import { LabelSet, requireRowCount, type Column } from '../../data/column.js';
import type { Field } from '../../data/field.js';
import { SPACE } from '../bytes.js';
import { frameOf, labelsOf, splitRows, type About } from '../columns.js';
import type { StoredFrame } from '../format.js';

/** A line's words. This is several times quicker than splitting by a pattern. */
export function splitWords(line: string): string[] {
  const words: string[] = [];
  for (let end = 0; end < line.length; end++) {
    const start = end;
    while (end < line.length && line.charCodeAt(end) > SPACE) end++;
    if (end > start) words.push(line.slice(start, end));
  }
  return words;
}

/** Names of columns, with a * before those that hold text. */
export class AtomTable {
  readonly fields: Field[];
  count = 0;
  private readonly values: number[][];
  private readonly labels: (LabelSet | undefined)[];
  private readonly lastCells: (string | undefined)[] = [];
  private readonly lastValues: number[] = [];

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
    for (let i = 0; i < this.values.length; i++) {
      const cell = cells[i] ?? '';
      // Most columns repeat the row before, or are empty throughout.
      if (cell !== this.lastCells[i]) this.lastValues[i] = this.parse(cell.trim(), i, line);
      this.lastCells[i] = cell;
      this.values[i].push(this.lastValues[i]);
    }
  }

  private parse(text: string, place: number, line: number): number {
    const labels = this.labels[place];
    if (labels) return text === '' ? -1 : labels.codeOf(text);
    const { name } = this.fields[place];
    const value = text === '' ? NaN : Number(text);
    if (Number.isNaN(value) && name.length === 1 && name !== 'q' && !/^[-+]?nan$/i.test(text))
      throw inputError(`line ${line}: ${quoted(text)} is not a number for ${name}`);
    return value;
  }

  column(name: string): Column {
    const place = this.fields.findIndex((field) => field.name === name);
    const labels = this.labels[place]?.labels;
    return labels ? labelsOf(this.values[place], labels) : splitRows(this.values[place], 1)[0];
  }
}

/** Gives the frame of a table that has been filled. */
export function atomFrame(table: AtomTable, about: Omit<About, 'count'>): StoredFrame {
  const sources = table.fields.map((field) => ({ ...field, load: () => table.column(field.name) }));
  return frameOf({ nature: 'atoms', needsElements: true, count: table.count, ...about }, sources);
}

export const IN_ANGSTROMS = 'lengths turned from nm into ångströms';
export const ONLY_TOPOLOGY =
  'it is a topology, with no positions: give a trajectory after it, as in --input FILE run.dcd';
