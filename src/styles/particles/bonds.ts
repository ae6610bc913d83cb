/** The bonds of one frame, as pairs of rows. */
import { cloudOfColumns } from '../../compute/kdtree/cloud.js';
import { treeOfCloud } from '../../compute/kdtree/kdtree.js';
import { MAX_NEIGHBORS } from '../../compute/kdtree/layout.js';
import { inputError } from '../../core/errors.js';
import { Range } from '../../core/range.js';
import { dot, reciprocalBasis, vector } from '../../core/vector.js';
import { elementsOf } from '../../data/atom-identity.js';
import { isLabels, type Numbers } from '../../data/column.js';
import type { Cell } from '../../data/frame.js';
import type { Backend } from '../../gpu/backend.js';
import type { Particles } from '../../scene/particles/particles.js';

/** Two atoms are bonded within the sum of their covalent radii and this many ångströms. */
const SLACK = 0.4;
const FIRST_NEIGHBORS = 8;
/** Atoms nearer than this share of a bond's length are two placings of one atom. */
const OVERLAP = 0.3;

/** Two rows are bonded within the sum of their reaches. */
async function bondsWithin(
  backend: Backend,
  axes: readonly Numbers[],
  reaches: Numbers,
  least: number,
  signal?: AbortSignal,
): Promise<number[]> {
  const [x, y, z] = axes;
  const count = x.length;
  if (count < 2) return [];
  const farthest = new Range().add(reaches).max;
  const tree = await treeOfCloud(backend, cloudOfColumns(axes));
  try {
    for (let wanted = FIRST_NEIGHBORS; ; wanted *= 2) {
      const k = Math.min(wanted, count - 1);
      const { indices } = await tree.search({ k, hasDistances: false, signal });
      const pairs: number[] = [];
      let isComplete = true;
      for (let at = 0; at < indices.length && isComplete; at++) {
        const a = Math.floor(at / k);
        const b = indices[at];
        const distance = Math.sqrt((x[a] - x[b]) ** 2 + (y[a] - y[b]) ** 2 + (z[a] - z[b]) ** 2);
        // The row with the longer reach finds the bond, so no row has to look farther than twice its own.
        const isFinder = reaches[a] > reaches[b] || (reaches[a] === reaches[b] && a < b);
        if (isFinder && distance <= reaches[a] + reaches[b] && distance > least * (reaches[a] + reaches[b]))
          pairs.push(a, b);
        if (at % k === k - 1 && k < count - 1 && distance <= Math.min(2 * reaches[a], reaches[a] + farthest))
          isComplete = false;
      }
      if (isComplete || (least > 0 && wanted === MAX_NEIGHBORS)) return pairs;
      if (wanted === MAX_NEIGHBORS)
        throw inputError(`some particles have over the limit of ${MAX_NEIGHBORS} others within the distance of a bond`);
    }
  } finally {
    tree.dispose();
  }
}

/** A pair that is nearer across a face of the cell is not drawn. */
function withinCell(pairs: ArrayLike<number>, axes: readonly Numbers[], cell: Cell | undefined): number[] {
  const rows = cell ? reciprocalBasis(cell.edges).filter((_, edge) => cell.isPeriodic[edge]) : [];
  const kept: number[] = [];
  for (let at = 0; at < pairs.length; at += 2) {
    const apart = vector((axis) => axes[axis][pairs[at]] - axes[axis][pairs[at + 1]]);
    if (rows.every((row) => !(Math.abs(dot(row, apart)) > 0.5))) kept.push(pairs[at], pairs[at + 1]);
  }
  return kept;
}

/** The bonds that distances suggest, but for those that the file rules out. */
async function guessBonds(backend: Backend, { columns }: Particles, signal?: AbortSignal): Promise<number[]> {
  const { x, y, z, element, ion, altloc, listed } = columns;
  if (!z || !element || !isLabels(element)) return [];
  const elements = elementsOf(element.labels);
  const reaches = Float64Array.from(element.codes, (code, row) => {
    const known = elements[code];
    return known && !known.isAlwaysFree && !ion?.[row] ? known.radius + SLACK / 2 : -Infinity;
  });
  const found = await bondsWithin(backend, [x, y, z], reaches, OVERLAP, signal);
  const conformers = altloc && isLabels(altloc) && altloc.labels.length > 1 ? altloc.codes : undefined;
  if (!conformers && !listed?.includes(1)) return found;
  const areApart = (a: number, b: number) =>
    conformers && conformers[a] !== conformers[b] && Math.min(conformers[a], conformers[b]) >= 0;
  return found.filter((row, at) => !areApart(row, found[at ^ 1]) && !(listed?.[row] && listed[found[at ^ 1]]));
}

/** `how` is a distance within which all pairs are bonded, the file's bonds alone, or those with guesses for the rest. */
export async function bondsOf(
  backend: Backend,
  particles: Particles,
  how: 'auto' | 'stored' | number,
  signal?: AbortSignal,
): Promise<number[]> {
  const { columns, bonds = [], cell, count } = particles;
  const axes = columns.z ? [columns.x, columns.y, columns.z] : [];
  if (typeof how === 'number') return bondsWithin(backend, axes, new Float64Array(count).fill(how / 2), 0, signal);
  const stored = withinCell(bonds, axes, cell);
  if (how === 'stored') return stored;
  const found = await guessBonds(backend, particles, signal);
  const keyAt = (pairs: readonly number[], at: number) =>
    Math.min(pairs[at], pairs[at ^ 1]) * count + Math.max(pairs[at], pairs[at ^ 1]);
  const known = new Set(stored.map((_, at) => keyAt(stored, at)));
  return known.size === 0 ? found : stored.concat(found.filter((_, at) => !known.has(keyAt(found, at))));
}
