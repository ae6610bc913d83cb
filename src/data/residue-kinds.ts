/** Tells a structure's proteins, nucleic acids, water, ions and ligands apart. */
import { isNucleotide, isWater, isWaterBead } from './atom-identity.js';
import { textAt, type Atoms } from './atoms.js';

export const KINDS = { ligand: 0, protein: 1, nucleic: 2, water: 3, ion: 4 } as const;

const STANDARD = 'ALA ARG ASN ASP CYS GLN GLU GLY HIS ILE LEU LYS MET PHE PRO SER THR TRP TYR VAL';
/** Charge states and caps in AMBER, CHARMM, GROMOS and OPLS, and the commonest modified amino acids. */
const VARIANTS = `HID HIE HIP HSD HSE HSP HISA HISB HISD HISE HISH HIS1 HIS2 ASH ASPH ASN1 GLH GLUH QLN PGLU LYN LYSH LYSN ARGN
CYX CYM CYSH CYS1 CYS2 ORN DAB HYP MSE SEC PYL CME ASF ALAD ACE NME NMA NHE`;
const AMINO_ACIDS = new Set(`${STANDARD} ${VARIANTS}`.split(/\s/));
/** Martini's ions are beads, which have no element to tell them by. */
const ION_BEAD = /^(ION|NA\+?|CL-?|CA\+)$/;

/** AMBER marks a chain's ends with N or C before the name. */
export function isAminoAcid(residue: string): boolean {
  return AMINO_ACIDS.has(residue) || (/^[NC]/.test(residue) && AMINO_ACIDS.has(residue.slice(1)));
}

function kindOfName(residue: string): number {
  if (isAminoAcid(residue)) return KINDS.protein;
  if (isNucleotide(residue)) return KINDS.nucleic;
  if (isWater(residue) || isWaterBead(residue)) return KINDS.water;
  return KINDS.ligand;
}

/**
 * Gives modified residues their chain's kind. Such a residue has an unknown name, but has the chain's backbone atoms
 * and is numbered next to a neighbour in the chain.
 */
function addModifiedResidues(atoms: Atoms, kinds: Uint8Array): void {
  const ids = atoms.numbers('resid') ?? [];
  const chains = atoms.texts('chain').codes;
  const backbones = [
    { kind: KINDS.protein, finders: ['N', 'CA', 'C'].map((name) => atoms.finder(name)) },
    { kind: KINDS.nucleic, finders: ['P', "C4'", "O3'"].map((name) => atoms.finder(name)) },
  ];
  for (let first = 0, end; first < atoms.count; first = end) {
    end = atoms.endOf(first);
    if (kinds[first] !== KINDS.ligand) continue;
    const neighbors = [first - 1, end].filter(
      (row) => chains[row] === chains[first] && Math.abs(ids[row] - ids[first]) <= 1,
    );
    const found = backbones.find(
      ({ kind, finders }) => neighbors.some((row) => kinds[row] === kind) && finders.every((find) => find(first) >= 0),
    );
    if (found) kinds.fill(found.kind, first, end);
  }
}

/** Returns one of KINDS for each atom, by its residue's name alone. */
export function namedKindsOf(atoms: Atoms): Uint8Array {
  const { count, resnames } = atoms;
  const byName = resnames.labels.map((label) => kindOfName(label.toUpperCase()));
  const ions = atoms.numbers('ion');
  const kinds = new Uint8Array(count);
  for (let row = 0; row < count; row++) {
    kinds[row] = byName[resnames.codes[row]] ?? KINDS.ligand;
    if (kinds[row] !== KINDS.ligand || !atoms.isAlone(row)) continue;
    if (ions?.[row] || ION_BEAD.test(textAt(resnames, row))) kinds[row] = KINDS.ion;
  }
  return kinds;
}

/** Returns one of KINDS for each atom, with a chain's modified residues counted as part of it. */
export function kindsOf(atoms: Atoms): Uint8Array {
  const kinds = namedKindsOf(atoms);
  addModifiedResidues(atoms, kinds);
  return kinds;
}
