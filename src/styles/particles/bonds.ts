/** The bonds of one frame, as pairs of rows. */
import { cloudOfColumns } from '../../compute/kdtree/cloud.js';
import { treeOfCloud } from '../../compute/kdtree/kdtree.js';
import { MAX_NEIGHBORS } from '../../compute/kdtree/layout.js';
import { inputError } from '../../core/errors.js';
import { sum, type Span } from '../../core/math.js';
import { allocate, overRows, task } from '../../core/parallel.js';
import { Range } from '../../core/range.js';
import { reciprocalBasis } from '../../core/vector.js';
import { elementsOf } from '../../data/atom-identity.js';
import { isLabels, type Numbers } from '../../data/column.js';
import { bondReach } from '../../data/elements.js';
import type { Cell } from '../../data/frame.js';
import type { Backend } from '../../gpu/backend.js';
import { lookUp } from '../../scene/particles/columns.js';
import type { Particles } from '../../scene/particles/particles.js';

const FIRST_NEIGHBORS = 8;
/** Atoms nearer than this share of a bond's length are two placings of one atom. */
const OVERLAP = 0.3;
const NO_BONDS = new Uint32Array(0);

/** The bonds among each row's nearest, and whether some row may have more beyond those. */
export const bondNearest = task(
  import.meta.url,
  'bondNearest',
  (
    { first, end }: Span,
    [x, y, z]: readonly Numbers[],
    reaches: Numbers,
    nearest: Uint32Array,
    least: number,
    farthest: number,
  ) => {
    const k = nearest.length / x.length;
    const pairs = new Uint32Array(2 * k * (end - first));
    let length = 0;
    let isCut = false;
    for (let a = first; a < end; a++) {
      // The row with the longer reach finds the bond, so no row has to look farther than twice its own.
      const most = Math.min(2 * reaches[a], reaches[a] + farthest);
      for (let rank = 0; rank < k; rank++) {
        const b = nearest[k * a + rank];
        const distance = Math.sqrt((x[a] - x[b]) ** 2 + (y[a] - y[b]) ** 2 + (z[a] - z[b]) ** 2);
        if (!(distance <= most)) break;
        isCut ||= rank === k - 1;
        const isFinder = reaches[a] > reaches[b] || (reaches[a] === reaches[b] && a < b);
        if (!isFinder || distance > reaches[a] + reaches[b] || distance <= least * (reaches[a] + reaches[b])) continue;
        pairs[length++] = a;
        pairs[length++] = b;
      }
    }
    return { pairs: pairs.slice(0, length), isCut };
  },
);

function joinPairs(lists: readonly Uint32Array[]): Uint32Array {
  const pairs = allocate(Uint32Array, sum(lists.map(({ length }) => length)));
  lists.reduce((at, list) => (pairs.set(list, at), at + list.length), 0);
  return pairs;
}

/** Two rows are bonded within the sum of their reaches. */
async function bondsWithin(
  backend: Backend,
  axes: readonly Numbers[],
  reaches: Numbers,
  least: number,
  signal?: AbortSignal,
): Promise<Uint32Array> {
  const count = axes[0].length;
  if (count < 2) return NO_BONDS;
  const farthest = new Range().add(reaches).max;
  const tree = await treeOfCloud(backend, cloudOfColumns(axes));
  try {
    for (let wanted = FIRST_NEIGHBORS; ; wanted *= 2) {
      const k = Math.min(wanted, count - 1);
      const { indices } = await tree.search({ k, hasDistances: false, signal });
      const found = await overRows(bondNearest, count, axes, reaches, indices, least, farthest);
      const isComplete = k === count - 1 || !found.some(({ isCut }) => isCut);
      if (isComplete || (least > 0 && wanted === MAX_NEIGHBORS)) return joinPairs(found.map(({ pairs }) => pairs));
      if (wanted === MAX_NEIGHBORS)
        throw inputError(`some particles have over the limit of ${MAX_NEIGHBORS} others within the distance of a bond`);
    }
  } finally {
    tree.dispose();
  }
}

/** The pairs that pass a test. */
function keepPairs(pairs: ArrayLike<number>, isKept: (a: number, b: number) => boolean): Uint32Array {
  const kept = allocate(Uint32Array, pairs.length);
  let length = 0;
  for (let at = 0; at < pairs.length; at += 2) {
    if (!isKept(pairs[at], pairs[at + 1])) continue;
    kept[length++] = pairs[at];
    kept[length++] = pairs[at + 1];
  }
  return kept.subarray(0, length);
}

/** A pair that is nearer across a face of the cell is not drawn. */
function withinCell(pairs: ArrayLike<number>, [x, y, z]: readonly Numbers[], cell: Cell | undefined): Uint32Array {
  const rows = cell ? reciprocalBasis(cell.edges).filter((_, edge) => cell.isPeriodic[edge]) : [];
  return keepPairs(pairs, (a, b) => {
    for (const row of rows)
      if (Math.abs(row[0] * (x[a] - x[b]) + row[1] * (y[a] - y[b]) + row[2] * (z[a] - z[b])) > 0.5) return false;
    return true;
  });
}

/** The bonds that distances suggest, but for those that the file rules out. */
async function guessBonds(backend: Backend, { columns }: Particles, signal?: AbortSignal): Promise<Uint32Array> {
  const { x, y, z, element, ion, altloc, listed } = columns;
  if (!z || !element || !isLabels(element)) return NO_BONDS;
  const known = [undefined, ...elementsOf(element.labels)];
  const table = known.map(bondReach);
  const reaches = allocate(Float64Array, x.length);
  await overRows(lookUp, x.length, element.codes, table, reaches);
  for (let row = 0; ion && row < x.length; row++) if (ion[row]) reaches[row] = -Infinity;
  const found = await bondsWithin(backend, [x, y, z], reaches, OVERLAP, signal);
  const conformers = altloc && isLabels(altloc) && altloc.labels.length > 1 ? altloc.codes : undefined;
  if (!conformers && !listed?.includes(1)) return found;
  const areApart = (a: number, b: number) =>
    conformers && conformers[a] !== conformers[b] && Math.min(conformers[a], conformers[b]) >= 0;
  return keepPairs(found, (a, b) => !areApart(a, b) && !(listed?.[a] && listed[b]));
}

/** `how` is a distance within which all pairs are bonded, the file's bonds alone, or those with guesses for the rest. */
export async function bondsOf(
  backend: Backend,
  particles: Particles,
  how: 'auto' | 'stored' | number,
  signal?: AbortSignal,
): Promise<Uint32Array> {
  const { columns, bonds = [], cell, count } = particles;
  const axes = columns.z ? [columns.x, columns.y, columns.z] : [];
  if (typeof how === 'number')
    return bondsWithin(backend, axes, allocate(Float64Array, count).fill(how / 2), 0, signal);
  const stored = withinCell(bonds, axes, cell);
  if (how === 'stored') return stored;
  const found = await guessBonds(backend, particles, signal);
  if (stored.length === 0 || found.length === 0) return stored.length === 0 ? found : stored;
  const keyOf = (a: number, b: number) => Math.min(a, b) * count + Math.max(a, b);
  const known = new Set<number>();
  for (let at = 0; at < stored.length; at += 2) known.add(keyOf(stored[at], stored[at + 1]));
  return joinPairs([stored, keepPairs(found, (a, b) => !known.has(keyOf(a, b)))]);
}
