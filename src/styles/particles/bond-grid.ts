/** Finds bonds by distance in a hashed grid. This is done on the host, since a search on the GPU waits for each trace. */
import { evenSample, nextPowerOfTwo, sum, type Span } from '../../core/math.js';
import { allocate, overRows, task } from '../../core/parallel.js';
import { MOST_BONDS, type BondRule, type FoundBonds } from './bond-rule.js';

/** A row's search is a little wider than its reach, so that rounding loses no neighbour. */
const MARGIN = 1.001;
/** A cell's side, in reaches. A search then covers about two cells along each axis. */
const REACHES_IN_CELL = 6;
/**
 * Cells are kept large enough that rows near the origin are within this many cells of it. Far beyond that, cells' numbers
 * would lose the low bits that choose a bucket. An odd limit keeps those bits for round coordinates.
 */
const MOST_CELLS_OUT = 3 ** 30;
const ROWS_SAMPLED = 256;

/** Each bucket is a chain of rows. A link is a row's number plus 1, and 0 ends the chain. */
interface Grid {
  readonly cellsPerUnit: number;
  readonly heads: Int32Array;
  readonly next: Int32Array;
}

/** Returns the first bucket of a line of cells along x. Its cells take consecutive buckets, so they share the cache. */
function lineStart(cellY: number, cellZ: number): number {
  const mixed = Math.imul(cellY, 0x9e3779b1) + Math.imul(cellZ, 0x85ebca77);
  return mixed ^ (mixed >>> 15);
}

export const linkRows = task(
  import.meta.url,
  'linkRows',
  ({ first, end }: Span, { axes: [x, y, z], reaches }: BondRule, { cellsPerUnit, heads, next }: Grid) => {
    for (let row = first; row < end; row++) {
      if (reaches[row] < 0) continue;
      const line = lineStart(Math.floor(y[row] * cellsPerUnit), Math.floor(z[row] * cellsPerUnit));
      const bucket = (line + (Math.floor(x[row] * cellsPerUnit) | 0)) & (heads.length - 1);
      next[row] = Atomics.exchange(heads, bucket, row + 1);
    }
  },
);

/** The rows that touch the one last searched for, nearest first, and equally near ones in order. */
const NEAR = { rows: new Uint32Array(MOST_BONDS + 1), squares: new Float64Array(MOST_BONDS + 1) };

/** Returns the list's new length. A row may be met twice, since cells share buckets. */
function addNear(length: number, row: number, square: number): number {
  const { rows, squares } = NEAR;
  for (let i = 0; i < length; i++) if (rows[i] === row) return length;
  let place = length;
  for (; place > 0 && (squares[place - 1] - square || rows[place - 1] - row) > 0; place--) {
    rows[place] = rows[place - 1];
    squares[place] = squares[place - 1];
  }
  rows[place] = row;
  squares[place] = square;
  return length + 1;
}

/** The first link of each chain that the last search must walk. */
const CHAINS: number[] = [];

/** Fills CHAINS for row `a`, and returns their number. */
function listChains(a: number, { axes, reaches }: BondRule, { cellsPerUnit, heads, next }: Grid): number {
  const wide = 2 * reaches[a] * MARGIN;
  const firstX = Math.floor((axes[0][a] - wide) * cellsPerUnit);
  const firstY = Math.floor((axes[1][a] - wide) * cellsPerUnit);
  const firstZ = Math.floor((axes[2][a] - wide) * cellsPerUnit);
  const stepsX = (Math.floor((axes[0][a] + wide) * cellsPerUnit) - firstX) | 0;
  const stepsY = (Math.floor((axes[1][a] + wide) * cellsPerUnit) - firstY) | 0;
  const stepsZ = (Math.floor((axes[2][a] + wide) * cellsPerUnit) - firstZ) | 0;
  // The rest of the row's own chain comes first, so that a row in a crowd stops before it has walked through any other
  // crowd.
  CHAINS[0] = next[a];
  let count = 1;
  for (let k = 0; k <= stepsZ; k++) {
    for (let j = 0; j <= stepsY; j++) {
      const start = (lineStart((firstY | 0) + j, (firstZ | 0) + k) + (firstX | 0)) | 0;
      for (let i = 0; i <= stepsX; i++) CHAINS[count++] = heads[(start + i) & (heads.length - 1)];
    }
  }
  return count;
}

/** Fills NEAR with the rows that touch row `a`, and returns its length. It stops at one over the limit. */
function findNear(a: number, rule: BondRule, grid: Grid): number {
  const { axes, reaches } = rule;
  const { next } = grid;
  const x = axes[0];
  const y = axes[1];
  const z = axes[2];
  const xOfA = x[a];
  const yOfA = y[a];
  const zOfA = z[a];
  const reach = reaches[a];
  const farthest = 2 * reach * MARGIN;
  const chains = listChains(a, rule, grid);
  let length = 0;
  for (let chain = 0; chain < chains; chain++) {
    for (let b = CHAINS[chain] - 1; b >= 0 && b !== a; b = next[b] - 1) {
      const dx = xOfA - x[b];
      const dy = yOfA - y[b];
      const dz = zOfA - z[b];
      const square = dx * dx + dy * dy + dz * dz;
      if (!(square <= farthest * farthest && Math.sqrt(square) <= reach + Math.min(reach, reaches[b]))) continue;
      length = addNear(length, b, square);
      if (length > MOST_BONDS) return length;
    }
  }
  return length;
}

export const bondRows = task(
  import.meta.url,
  'bondRows',
  ({ first, end }: Span, rule: BondRule, grid: Grid): FoundBonds => {
    const { reaches, overlap } = rule;
    const pairs: number[] = [];
    let hasCrowd = false;
    for (let a = first; a < end; a++) {
      const count = reaches[a] < 0 ? 0 : findNear(a, rule, grid);
      hasCrowd ||= count > MOST_BONDS;
      for (let rank = 0; rank < count && count <= MOST_BONDS; rank++) {
        const b = NEAR.rows[rank];
        const isFinder = reaches[a] > reaches[b] || (reaches[a] === reaches[b] && a < b);
        if (isFinder && Math.sqrt(NEAR.squares[rank]) > overlap * (reaches[a] + reaches[b])) pairs.push(a, b);
      }
    }
    return { pairs: new Uint32Array(pairs), hasCrowd };
  },
);

function cellSide({ axes, reaches }: BondRule): number {
  const sample = [reaches.findIndex((reach) => reach > 0), ...evenSample(reaches.length, ROWS_SAMPLED)];
  const rows = sample.filter((row) => reaches[row] > 0);
  const usualReach = sum(rows.map((row) => reaches[row])) / rows.length;
  const distances = rows.map((row) => Math.hypot(...axes.map((values) => values[row])));
  return Math.max(REACHES_IN_CELL * usualReach, Math.min(1, ...distances.filter(Boolean)) / MOST_CELLS_OUT);
}

/** Returns the bonds of each block of rows, in order. At least one row must have a reach. */
export async function bondsInGrid(rule: BondRule): Promise<FoundBonds[]> {
  const count = rule.reaches.length;
  const next = allocate(Int32Array, count);
  const heads = allocate(Int32Array, nextPowerOfTwo(count));
  const grid = { cellsPerUnit: 1 / cellSide(rule), heads, next };
  await overRows(linkRows, count, rule, grid);
  return overRows(bondRows, count, rule, grid);
}
