/** The bonds of one frame, as pairs of rows. */
import { inputError } from '../../core/errors.js';
import { sum } from '../../core/math.js';
import { allocate, overRows } from '../../core/parallel.js';
import { reciprocalBasis } from '../../core/vector.js';
import { elementsOf } from '../../data/atom-identity.js';
import { isLabels, type Numbers } from '../../data/column.js';
import { bondReach } from '../../data/elements.js';
import type { Cell } from '../../data/frame.js';
import type { Backend } from '../../gpu/backend.js';
import { lookUp } from '../../scene/particles/columns.js';
import type { Particles } from '../../scene/particles/particles.js';
import { bondsInGrid } from './bond-grid.js';
import { MOST_BONDS, type BondRule, type FoundBonds } from './bond-rule.js';

/** Atoms nearer than this share of a bond's length are two placings of one atom. */
const OVERLAP = 0.3;
const NO_BONDS = new Uint32Array(0);

function joinPairs(lists: readonly Uint32Array[]): Uint32Array {
  const pairs = allocate(Uint32Array, sum(lists.map(({ length }) => length)));
  let at = 0;
  for (const list of lists) {
    pairs.set(list, at);
    at += list.length;
  }
  return pairs;
}

async function bondsBy(backend: Backend, rule: BondRule): Promise<FoundBonds> {
  if (!rule.reaches.some((reach) => reach > 0)) return { pairs: NO_BONDS, hasCrowd: false };
  if (backend.isReference) return (await import('./reference-bonds.js')).referenceBonds(backend, rule);
  const parts = await bondsInGrid(rule);
  return { pairs: joinPairs(parts.map(({ pairs }) => pairs)), hasCrowd: parts.some(({ hasCrowd }) => hasCrowd) };
}

async function bondsWithin(backend: Backend, axes: readonly Numbers[], distance: number): Promise<Uint32Array> {
  const reaches = allocate(Float64Array, axes[0].length).fill(distance / 2);
  const { pairs, hasCrowd } = await bondsBy(backend, { axes, reaches, overlap: 0 });
  if (hasCrowd)
    throw inputError(`some particles have over the limit of ${MOST_BONDS} others within the distance of a bond`);
  return pairs;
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

/** Drops the pairs that are nearer across a face of the cell than within it. */
function withinCell(pairs: ArrayLike<number>, [x, y, z]: readonly Numbers[], cell: Cell | undefined): Uint32Array {
  const rows = cell ? reciprocalBasis(cell.edges).filter((_, edge) => cell.isPeriodic[edge]) : [];
  return keepPairs(pairs, (a, b) => {
    for (const row of rows)
      if (Math.abs(row[0] * (x[a] - x[b]) + row[1] * (y[a] - y[b]) + row[2] * (z[a] - z[b])) > 0.5) return false;
    return true;
  });
}

/** The bonds that distances suggest, but for those that the file rules out. */
async function guessBonds(backend: Backend, { columns }: Particles, warnings: Set<string>): Promise<Uint32Array> {
  const { x, y, z, element, ion, altloc, listed } = columns;
  if (!z || !element || !isLabels(element)) return NO_BONDS;
  const known = [undefined, ...elementsOf(element.labels)];
  const table = known.map(bondReach);
  const reaches = allocate(Float64Array, x.length);
  await overRows(lookUp, x.length, element.codes, table, reaches);
  for (let row = 0; ion && row < x.length; row++) if (ion[row]) reaches[row] = -Infinity;
  const { pairs: found, hasCrowd } = await bondsBy(backend, { axes: [x, y, z], reaches, overlap: OVERLAP });
  if (hasCrowd)
    warnings.add(`atoms that touch over ${MOST_BONDS} others were not joined: are the positions in ångströms?`);
  const conformers = altloc && isLabels(altloc) && altloc.labels.length > 1 ? altloc.codes : undefined;
  if (!conformers && !listed?.includes(1)) return found;
  const areApart = (a: number, b: number) =>
    conformers && conformers[a] !== conformers[b] && Math.min(conformers[a], conformers[b]) >= 0;
  return keepPairs(found, (a, b) => !areApart(a, b) && !(listed?.[a] && listed[b]));
}

/**
 * Returns a frame's bonds. `how` is a distance within which all pairs are bonded, `stored` for the file's bonds alone,
 * or `auto` for those with guesses for the rest.
 */
export async function bondsOf(
  backend: Backend,
  particles: Particles,
  how: 'auto' | 'stored' | number,
  warnings: Set<string>,
): Promise<Uint32Array> {
  const { columns, bonds = [], cell, count } = particles;
  const axes = columns.z ? [columns.x, columns.y, columns.z] : [];
  if (typeof how === 'number') return bondsWithin(backend, axes, how);
  const stored = withinCell(bonds, axes, cell);
  if (how === 'stored') return stored;
  const found = await guessBonds(backend, particles, warnings);
  if (stored.length === 0) return found;
  if (found.length === 0) return stored;
  const keyOf = (a: number, b: number) => Math.min(a, b) * count + Math.max(a, b);
  const known = new Set<number>();
  for (let at = 0; at < stored.length; at += 2) known.add(keyOf(stored[at], stored[at + 1]));
  return joinPairs([stored, keepPairs(found, (a, b) => !known.has(keyOf(a, b)))]);
}
