/** Selections that go by atoms' names and residues. */
import { KINDS, kindsOf, namedKindsOf } from '../../data/residue-kinds.js';
import type { Analyse } from './analysis.js';

/** BB is Martini's backbone bead. */
const PROTEIN_BACKBONE = /^(N|CA|C|O|BB)$/;
const NUCLEIC_BACKBONE = /^(P|[CO][35]['*]|BB\d)$/;

/**
 * Selects the atoms of one kind. As in MDAnalysis, a modified residue is not `protein`. It is not `ligand` either, but
 * is `polymer`.
 */
export function ofKind(name: keyof typeof KINDS): Analyse {
  return ({ atoms }) => {
    const kinds = (name === 'ligand' ? kindsOf : namedKindsOf)(atoms);
    return { column: new Float32Array(atoms.count).map((_, row) => Number(kinds[row] === KINDS[name])) };
  };
}

export const polymer: Analyse = ({ atoms }) => {
  const kinds = kindsOf(atoms);
  const isInChain = (row: number) => kinds[row] === KINDS.protein || kinds[row] === KINDS.nucleic;
  return { column: new Float32Array(atoms.count).map((_, row) => Number(isInChain(row))) };
};

export const backbone: Analyse = ({ atoms }) => {
  const kinds = namedKindsOf(atoms);
  const { codes, labels } = atoms.names;
  const kindOf = (name: string) => {
    if (PROTEIN_BACKBONE.test(name)) return KINDS.protein;
    return NUCLEIC_BACKBONE.test(name) ? KINDS.nucleic : undefined;
  };
  const backboneOf = labels.map(kindOf);
  return { column: new Float32Array(atoms.count).map((_, row) => Number(kinds[row] === backboneOf[codes[row]])) };
};

export const residue: Analyse = ({ atoms: { count, residues }, test = [] }) => {
  const isChosen = new Uint8Array(count);
  for (let row = 0; row < count; row++) if (test[row]) isChosen[residues[row]] = 1;
  return { column: new Float32Array(count).map((_, row) => isChosen[residues[row]]) };
};
