/** An analysis computes a column from all the rows of a frame. */
import type { Atoms } from '../../data/atoms.js';
import type { Column, Numbers } from '../../data/column.js';
import type { Field } from '../../data/field.js';
import type { Cell } from '../../data/frame.js';
import type { Backend } from '../../gpu/backend.js';

/** One frame's rows. Where an analysis uses positions, these are the rows that have one. */
export interface AnalysedRows {
  readonly count: number;
  /** The columns that the analysis reads. */
  readonly atoms: Atoms;
  readonly axes: readonly Numbers[];
  /** The axes are measured in one unit. */
  readonly isOneSpace: boolean;
  /** The periodic part of the frame's cell. */
  readonly cell?: Cell;
  /** The analysis has two arguments: a distance, and for each row whether a test holds. */
  readonly distance: number;
  readonly test?: Numbers;
  readonly backend: Backend;
  readonly signal?: AbortSignal;
  /** The same for the run's first frame. */
  first(): Promise<AnalysedRows>;
}

export interface AnalysisResult {
  readonly column: Column;
  /** What the report says of the frame. */
  readonly counts?: Readonly<Record<string, number>>;
}

export type Analyse = (subject: AnalysedRows) => AnalysisResult | Promise<AnalysisResult>;

export interface Analysis {
  /** How a user writes it, such as within(R, TEST). What is in square brackets may be left out. */
  readonly usage: string;
  readonly field: Omit<Field, 'name'>;
  /** The columns that it cannot do without, and those that it reads if they are there. */
  readonly needs?: readonly string[];
  readonly reads?: readonly string[];
  /** The fewest axes that it needs, if it uses positions. */
  readonly dimensions?: 2 | 3;
  /** A renderer does some of its work, which a check then compares with the reference's. */
  readonly isOnRenderer?: boolean;
  load(): Promise<Analyse>;
}

/** Findings in categories, from each row's place among them. */
export function inCategories(
  codes: Int32Array,
  labels: readonly string[],
  isCounted?: (row: number) => boolean,
): AnalysisResult {
  const totals = labels.map(() => 0);
  for (let row = 0; row < codes.length; row++) if (isCounted?.(row) ?? true) totals[codes[row]]++;
  return { column: { codes, labels }, counts: Object.fromEntries(labels.map((label, i) => [label, totals[i]])) };
}
