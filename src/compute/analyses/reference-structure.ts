/** Adaptive common neighbour analysis (Stukowski, 2012) in float64. */
import { sum, type Span } from '../../core/math.js';
import { task } from '../../core/parallel.js';
import type { Numbers } from '../../data/column.js';
import { NEIGHBORS, STRUCTURES } from './structure-layout.js';

/** The cutoff lies halfway between the first and the second shell. */
const HALFWAY = (1 + Math.SQRT2) / 2;

/** The structures with 12 neighbours, keyed by how many of those have the signatures 421, 422 and 555. */
const CLOSE_PACKED = new Map([
  ['12,0,0', STRUCTURES.FCC],
  ['6,6,0', STRUCTURES.HCP],
  ['0,0,12', STRUCTURES.ICO],
]);

/**
 * Returns a signature such as 421. Its digits count the common neighbours, the bonds among them, and the bonds in their
 * largest connected group.
 */
function signatureOf(neighbor: number, count: number, isBond: (a: number, b: number) => boolean): number {
  const common: number[] = [];
  for (let other = 0; other < count; other++) if (other !== neighbor && isBond(neighbor, other)) common.push(other);
  if (common.length < 4 || common.length > 6) return 0;
  const groups = common.map((_, place) => place);
  const bondsIn = common.map(() => 0);
  for (let a = 0; a < common.length; a++) {
    for (let b = 0; b < a; b++) {
      if (!isBond(common[a], common[b])) continue;
      const kept = groups[a];
      const joined = groups[b];
      bondsIn[kept]++;
      if (kept === joined) continue;
      bondsIn[kept] += bondsIn[joined];
      bondsIn[joined] = 0;
      for (let place = 0; place < groups.length; place++) if (groups[place] === joined) groups[place] = kept;
    }
  }
  return sum(bondsIn) > 9 ? 0 : 100 * common.length + 10 * sum(bondsIn) + Math.max(...bondsIn);
}

/**
 * Returns an atom's structure and the distance to the last of `near`, which lists its 14 nearest neighbours, nearest
 * first.
 */
export function structureOf([x, y, z]: readonly Numbers[], atom: number, near: Uint32Array): [number, number] {
  const square = (a: number, b: number) => (x[a] - x[b]) ** 2 + (y[a] - y[b]) ** 2 + (z[a] - z[b]) ** 2;
  const distances: number[] = [];
  for (const other of near) distances.push(Math.sqrt(square(atom, other)));

  /** Returns how many of the nearest have each allowed signature, as '6,6,0', or '' if one has another signature. */
  function patternAmong(count: number, cutoff: number, allowed: readonly number[]): string {
    const isBond = (a: number, b: number) => square(near[a], near[b]) <= cutoff * cutoff;
    const counts = allowed.map(() => 0);
    for (let neighbor = 0; neighbor < count; neighbor++) {
      const place = allowed.indexOf(signatureOf(neighbor, count, isBond));
      if (place < 0) return '';
      counts[place]++;
    }
    return counts.join();
  }

  const closePacked = patternAmong(12, (HALFWAY * sum(distances.slice(0, 12))) / 12, [421, 422, 555]);
  const known = CLOSE_PACKED.get(closePacked);
  if (known !== undefined) return [known, distances[NEIGHBORS - 1]];
  const side = ((2 / Math.sqrt(3)) * sum(distances.slice(0, 8)) + sum(distances.slice(8))) / 14;
  const isCentred = patternAmong(14, HALFWAY * side, [666, 444]) === '8,6';
  return [isCentred ? STRUCTURES.BCC : STRUCTURES.OTHER, distances[NEIGHBORS - 1]];
}

/** Returns the greatest distance to a neighbour. */
export const classifyAtoms = task(
  import.meta.url,
  'classifyAtoms',
  ({ first, end }: Span, axes: readonly Numbers[], indices: Uint32Array, codes: Int32Array) => {
    let farthest = 0;
    for (let atom = first; atom < end; atom++) {
      const [code, reach] = structureOf(axes, atom, indices.subarray(NEIGHBORS * atom, NEIGHBORS * (atom + 1)));
      codes[atom] = code;
      farthest = Math.max(farthest, reach);
    }
    return farthest;
  },
);
