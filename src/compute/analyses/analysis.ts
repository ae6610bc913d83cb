/** An analysis computes a column from all the rows of a frame. */
import type { Atoms } from '../../data/atoms.js';
import type { Column, Numbers } from '../../data/column.js';
import type { Field } from '../../data/field.js';
import type { Cell } from '../../data/frame.js';
import type { Backend } from '../../gpu/backend.js';

/** One frame's rows. An analysis that uses positions is given only the rows that have one. */
export interface AnalysedRows {
  readonly count: number;
  /** The columns that the analysis reads. */
  readonly atoms: Atoms;
  readonly axes: readonly Numbers[];
  /** Whether the axes are measured in one unit. */
  readonly isOneSpace: boolean;
  /** The periodic part of the frame's cell. */
  readonly cell?: Cell;
  /** The analysis's two arguments: a distance, and for each row whether a test holds. */
  readonly distance: number;
  readonly test?: Numbers;
  readonly backend: Backend;
  readonly signal?: AbortSignal;
  /** Returns the rows of the run's first frame. */
  first(): Promise<AnalysedRows>;
}

export interface AnalysisResult {
  readonly column: Column;
  /** The counts that the report lists for the frame. */
  readonly counts?: Readonly<Record<string, number>>;
}

export type Analyse = (subject: AnalysedRows) => AnalysisResult | Promise<AnalysisResult>;

export interface Analysis {
  /** How a user writes the analysis, such as within(R, TEST). What is in square brackets may be left out. */
  readonly usage: string;
  readonly field: Omit<Field, 'name'>;
  /** The columns that the analysis requires, and those that it reads if they are there. */
  readonly needs?: readonly string[];
  readonly reads?: readonly string[];
  /** The fewest axes that the analysis needs, if it uses positions. */
  readonly dimensions?: 2 | 3;
  /** Whether the renderer does some of the work, which a check then compares with the reference's. */
  readonly isOnRenderer?: boolean;
  load(): Promise<Analyse>;
}

/** Makes a column of categories from each row's index into `labels`, and counts the rows of each. */
export function inCategories(
  codes: Int32Array,
  labels: readonly string[],
  isCounted?: (row: number) => boolean,
): AnalysisResult {
  const totals = labels.map(() => 0);
  for (let row = 0; row < codes.length; row++) if (isCounted?.(row) ?? true) totals[codes[row]]++;
  return { column: { codes, labels }, counts: Object.fromEntries(labels.map((label, i) => [label, totals[i]])) };
}
