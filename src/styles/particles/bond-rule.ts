/**
 * Which rows are bonded by distance. A row touches those within its reach plus the lesser of their two reaches. Of two
 * that touch, the one with the longer reach finds the bond, or else the earlier. Bonds are listed by finder, nearest first.
 */
import type { Numbers } from '../../data/column.js';

/** A row that touches more than this many is in a crowd, and finds no bonds. */
export const MOST_BONDS = 64;

export interface BondRule {
  readonly axes: readonly Numbers[];
  /** Each row's reach, which is −∞ for a row that never bonds. */
  readonly reaches: Float64Array;
  /** Two rows no farther apart than this share of their reaches are not bonded. */
  readonly overlap: number;
}

export interface FoundBonds {
  readonly pairs: Uint32Array;
  readonly hasCrowd: boolean;
}
