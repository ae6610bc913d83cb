/** One moment of a run, or a whole table. */
import { determinant, vector, vectorAt, type Basis, type Vector } from '../core/vector.js';
import { gatherRows, type Column } from './column.js';
import type { Field } from './field.js';

/** A point at fractions f of the cell is at origin + Σ f[i]·edges[i]. */
export interface Cell {
  readonly origin: Vector;
  readonly edges: Basis;
  readonly isPeriodic: readonly [boolean, boolean, boolean];
}

export interface Frame {
  readonly count: number;
  /** The columns that were asked for, less any that this frame lacks. */
  readonly columns: ReadonlyMap<Field, Column>;
  /**
   * Each row's index in the file's frame, and that frame's count of rows. It is set once rows are left out or repeated.
   */
  readonly source?: { readonly rows: Uint32Array; readonly count: number };
  /** The number of rows in earlier parts, if this frame is one part of a table. */
  readonly firstRow?: number;
  readonly cell?: Cell;
  /** The bonds, as pairs of this frame's rows. */
  readonly bonds?: Uint32Array;
  /** The simulation's own clock. */
  readonly step?: string;
  readonly time?: string;
  /** The name of the file that holds the frame. */
  readonly file?: string;
}

export function bondsAmong(bonds: Uint32Array, rows: Uint32Array, count: number): Uint32Array {
  const places = new Int32Array(count).fill(-1);
  rows.forEach((row, place) => (places[row] = place));
  return bonds.filter((row, i) => places[row] >= 0 && places[bonds[i ^ 1]] >= 0).map((row) => places[row]);
}

/** The frame of the given rows, from their values in each column and their indices in the file. */
export function withRows(frame: Frame, rows: Uint32Array, picked: readonly Column[], sourceRows = rows): Frame {
  const { columns, source, bonds, count } = frame;
  return {
    ...frame,
    count: rows.length,
    columns: new Map([...columns.keys()].map((field, i) => [field, picked[i]])),
    source: { rows: sourceRows, count: source?.count ?? count },
    bonds: bonds && bondsAmong(bonds, rows, count),
  };
}

/** Returns a frame of the given rows, in that order, with the bonds between them. */
export async function selectRows(frame: Frame, rows: Uint32Array): Promise<Frame> {
  const [picked, [sourceRows]] = await Promise.all([
    gatherRows([...frame.columns.values()], rows),
    gatherRows(frame.source ? [frame.source.rows] : [], rows),
  ]);
  return withRows(frame, rows, picked, sourceRows);
}

/** A periodic cell from its edges' lengths and the angles between them in degrees, with a along x and b in the xy plane. */
export function cellOfLengths([a, b, c]: Vector, angles: Vector): Cell {
  const [alpha, beta, gamma] = angles.map((angle) => (angle === 90 ? 0 : Math.cos((angle * Math.PI) / 180)));
  const sine = Math.sqrt(1 - gamma * gamma);
  const lean = (alpha - beta * gamma) / sine;
  const edges = [[a, 0, 0], [b * gamma, b * sine, 0], [c * beta, c * lean, c * Math.sqrt(1 - beta * beta - lean * lean)]] as const; // prettier-ignore
  return { origin: [0, 0, 0], edges, isPeriodic: [true, true, true] };
}

/**
 * Makes a cell of three edges. Returns undefined if they span no space, which is how files say that there is no cell.
 */
export function cellOfEdges(
  values: ArrayLike<number>,
  origin: Vector = [0, 0, 0],
  isPeriodic: Cell['isPeriodic'] = [true, true, true],
): Cell | undefined {
  const edges = [vectorAt(values, 0), vectorAt(values, 1), vectorAt(values, 2)] as const;
  return Math.abs(determinant(edges)) > 0 && Number.isFinite(determinant(edges))
    ? { origin, edges, isPeriodic }
    : undefined;
}

/**
 * Makes a cell of three lengths and three angles. Returns undefined for lengths that are all 0 or all 1, which stand
 * for no cell. An edge of no length is open.
 */
export function statedCell(values: readonly number[]): Cell | undefined {
  const lengths = vectorAt(values, 0);
  if (lengths.every((length) => length === 1) || !lengths.some((length) => length > 0)) return undefined;
  const angles = vectorAt(values, 1);
  const nonzeroLengths = vector((edge) => lengths[edge] || 1);
  const spansSpace = cellOfEdges(cellOfLengths(nonzeroLengths, angles).edges.flat());
  const [a, b, c] = lengths.map((length) => length !== 0);
  return spansSpace && { ...cellOfLengths(lengths, angles), isPeriodic: [a, b, c] };
}

/** Closes the gaps in `rows`, where each part has written its `kept` rows from its own `first` place. */
export function joinKept(rows: Uint32Array, parts: readonly { first: number; kept: number }[]): Uint32Array {
  let end = 0;
  for (const { first, kept } of parts) {
    rows.copyWithin(end, first, first + kept);
    end += kept;
  }
  return rows.subarray(0, end);
}
