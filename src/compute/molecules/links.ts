/** Pairs of atoms that belong to one molecule and lie near each other, from whatever a file tells. */
import { subtract } from '../../core/vector.js';
import { elementsOf } from '../../data/atom-identity.js';
import type { Atoms } from '../../data/atoms.js';
import { nearestImage, pointAt } from '../../data/cell.js';
import type { Numbers } from '../../data/column.js';
import { bondReach } from '../../data/elements.js';
import type { Cell } from '../../data/frame.js';
import { KINDS, kindsOf } from '../../data/residue-kinds.js';
import { backendOn } from '../../gpu/backend.js';
import { RESIDUE_COLUMNS } from '../analyses/names.js';
import { eachPairWithin } from '../kdtree/pairs.js';

export const LINK_COLUMNS = [...RESIDUE_COLUMNS, 'element', 'ion', 'mol', 'id'];

/** A larger residue is a whole phase, such as a wall, and no molecule. */
const MOST_RESIDUE_ATOMS = 1000;
/** The greatest distance between the first atoms of consecutive residues of a chain, in ångströms. */
const LONGEST_STEP = 9;

export interface Structure {
  readonly atoms: Atoms;
  readonly axes: readonly Numbers[];
  readonly cell: Cell;
}

/** Each atom is linked to the one before it in its residue, and each residue of a chain to the one before. */
function byResidues({ atoms, axes, cell }: Structure): number[] {
  const kinds = kindsOf(atoms);
  const chains = atoms.texts('chain').codes;
  const nearest = nearestImage(cell);
  const links: number[] = [];
  for (let first = 0, end; first < atoms.count; first = end) {
    end = atoms.endOf(first);
    for (let row = first + 1; row < end && end - first <= MOST_RESIDUE_ATOMS; row++) links.push(row - 1, row);
    const isPolymer = kinds[first] === KINDS.protein || kinds[first] === KINDS.nucleic;
    if (!isPolymer || kinds[end] !== kinds[first] || chains[end] !== chains[first]) continue;
    if (Math.hypot(...nearest(subtract(pointAt(axes, first), pointAt(axes, end)))) <= LONGEST_STEP)
      links.push(first, end);
  }
  return links;
}

/**
 * Links each atom to the one before it in its molecule, in the order of the ids. LAMMPS gives molecule 0 to an atom
 * that is in none.
 */
function byMolecules(molecules: Numbers, ids: Numbers | undefined): number[] {
  const rows = new Uint32Array(molecules.length).map((_, row) => row);
  const lastRows = new Map<number, number>();
  const links: number[] = [];
  for (const row of ids ? rows.sort((a, b) => ids[a] - ids[b]) : rows) {
    const before = lastRows.get(molecules[row]);
    if (before !== undefined && molecules[row] !== 0) links.push(before, row);
    lastRows.set(molecules[row], row);
  }
  return links;
}

/** Returns the links that the file's residues or molecule numbers imply, or undefined if it has neither. */
export function statedLinks(structure: Structure): number[] | undefined {
  const { atoms } = structure;
  const molecules = atoms.numbers('mol');
  if (atoms.resnames.labels.length > 0 && atoms.numbers('resid')) return byResidues(structure);
  return molecules && byMolecules(molecules, atoms.numbers('id'));
}

/** Returns the bonds that distances suggest, or undefined if the atoms have no elements. */
export async function guessedLinks({ atoms, axes, cell }: Structure): Promise<number[] | undefined> {
  const { codes, labels } = atoms.symbols.labels.length > 0 ? atoms.symbols : atoms.texts('species');
  const reaches = elementsOf(labels).map(bondReach);
  const longest = Math.max(...reaches);
  if (!(longest > 0)) return undefined;
  const links: number[] = [];
  await eachPairWithin(backendOn(undefined), { points: axes, cell, within: 2 * longest }, (a, b, distance) => {
    if (a < b && distance <= reaches[codes[a]] + reaches[codes[b]]) links.push(a, b);
  });
  return links;
}
