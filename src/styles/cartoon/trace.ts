/** The path of each chain: a point, a direction and a side for each residue. */
import { add, cross, dot, perpendicular, scaled, subtract, unit, type Vector } from '../../core/vector.js';
import type { Atoms } from '../../data/atoms.js';
import { KINDS, kindsOf } from '../../data/residue-kinds.js';

/**
 * The greatest distance between consecutive guide atoms, in ångströms. Those that are farther apart have a gap between
 * them.
 */
const LONGEST_STEP = { protein: 4.9, nucleic: 8 };

export interface Guide {
  /** The residue's first row, and that of the atom which the path follows. */
  readonly residue: number;
  readonly row: number;
  readonly isNucleic: boolean;
}

/** How much of a residue is drawn as a helix, as a sheet and as a sheet's arrowhead. Each is from 0 to 1. */
export interface Form {
  readonly helix: number;
  readonly sheet: number;
  readonly head: number;
}

export interface TraceNode extends Guide, Form {
  readonly point: Vector;
  readonly tangent: Vector;
  /** The direction of the ribbon's width. */
  readonly side: Vector;
}

export function guidesOf(atoms: Atoms): Guide[] {
  const kinds = kindsOf(atoms);
  const findAlpha = atoms.finder('CA', 'BB');
  const findSugar = atoms.finder("C4'");
  const findPhosphorus = atoms.finder('P');
  const guides: Guide[] = [];
  for (let residue = 0; residue < atoms.count; residue = atoms.endOf(residue)) {
    const isNucleic = kinds[residue] === KINDS.nucleic;
    if (!isNucleic && kinds[residue] !== KINDS.protein) continue;
    const row = (isNucleic ? [findSugar, findPhosphorus] : [findAlpha])
      .map((find) => find(residue))
      .find((atom) => atom >= 0);
    if (row !== undefined) guides.push({ residue, row, isNucleic });
  }
  return guides;
}

/** Cuts the residues into runs with no gap and one chain. */
export function runsOf<G extends Guide>(guides: readonly G[], atoms: Atoms, pointOf: (row: number) => Vector): G[][] {
  const chains = atoms.texts('chain').codes;
  const runs: G[][] = [];
  guides.forEach((guide, i) => {
    const before = i > 0 ? guides[i - 1] : undefined;
    const isNext =
      before?.isNucleic === guide.isNucleic &&
      chains[before.row] === chains[guide.row] &&
      Math.hypot(...subtract(pointOf(guide.row), pointOf(before.row))) <=
        LONGEST_STEP[guide.isNucleic ? 'nucleic' : 'protein'];
    if (isNext) runs[runs.length - 1].push(guide);
    else runs.push([guide]);
  });
  return runs;
}

/** Returns point `i` of a path, which goes straight on beyond its ends. */
function extended(points: readonly Vector[], i: number): Vector {
  const last = points.length - 1;
  if (last === 0) return add(points[0], [i, 0, 0]);
  if (i < 0) return add(points[0], scaled(subtract(points[1], points[0]), i));
  return i > last ? add(points[last], scaled(subtract(points[last], points[last - 1]), i - last)) : points[i];
}

const bendAt = (points: readonly Vector[], i: number) =>
  subtract(add(extended(points, i - 1), extended(points, i + 1)), scaled(extended(points, i), 2));

/**
 * The side is at right angles to the path and to its bend: along a helix's axis, and in the plane of a pleated sheet.
 * The side follows from the guide atoms alone and without a jump, so it cannot flip between frames.
 */
export function nodesOf(run: readonly (Guide & Form)[], pointOf: (row: number) => Vector): TraceNode[] {
  const given = run.map(({ row }) => pointOf(row));
  // A strand loses its pleats.
  const points = given.map((point, i) => add(point, scaled(bendAt(given, i), run[i].sheet / 4)));
  let before: Vector | undefined;
  return run.map((guide, i) => {
    const across = (reach: number) => subtract(extended(points, i + reach), extended(points, i - reach));
    // Longer tangents make a helix round.
    const tangent = scaled(subtract(scaled(across(1), 8), across(2)), (1 + 0.3 * guide.helix) / 12);
    const normal = cross(tangent, bendAt(given, Math.max(1, Math.min(i, run.length - 2))));
    const side = Math.hypot(...normal) > 1e-6 ? unit(normal) : (before ?? perpendicular(tangent));
    before = before && dot(before, side) < 0 ? scaled(side, -1) : side;
    return { ...guide, point: points[i], tangent, side: before };
  });
}
