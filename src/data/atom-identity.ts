/** The one rule that says what an atom is, from whatever its file tells about it. */
import { elementOfMass, elementOfSymbol, symbolOf, type Element } from './elements.js';

/** What a file says of one atom. A text that it lacks is empty, and a mass that it lacks is NaN. */
export interface AtomClues {
  readonly symbol: string;
  readonly name: string;
  readonly residue: string;
  readonly mass: number;
  /** Whether the atom is the only one in its residue. */
  readonly isAlone: boolean;
  /** The file is a coarse-grained model. */
  readonly isCoarse: boolean;
}

export interface Identity {
  /** The element's symbol. It is empty for a bead, a virtual site, and an atom that nothing identifies. */
  readonly symbol: string;
  readonly isIon?: boolean;
  readonly isVirtual?: boolean;
}

const AMINO_ACID =
  /^[NC]?(ALA|ARG|AS[NPH]|CY[SXM]|GL[NUYH]|H[IS][SDEP]|ILE|LEU|LY[SN]|MET|PHE|PRO|SER|THR|TRP|TYR|VAL)/;
const NUCLEOTIDE = /^([DR]?[ACGTU][35N]?|ADE|CYT|GUA|THY|URA)$/;
const WATER = /^(HOH|H2O|DOD|WAT|SOL|TIP\w*|T[345]P\w*|TP[345]|SPC\w*|OPC\d?|SWM\d|HO[45])$/;

/** The charges of four- and five-site water, lone pairs, and GROMACS's dummy masses. */
const VIRTUAL_SITE = /^(MW\d?|M\d?|EPW?\d?|OL\d|LP\w{0,3}|DUM\w*|MNZ?\d|MC[BDEG]\d?\d|MCH3\w?|MNH\d)$/;
/** Martini's backbone, side chains and lipid heads. */
const BEAD = /^(BB\d?|SC[1-5]|NC3|PO4|GL[012]|ROH)$/;
const WATER_BEAD = /^(W|WF|PW|SW|TW)$/;

// prettier-ignore
const CHARMM_IONS: Partial<Record<string, string>> = {
  SOD: 'Na', CLA: 'Cl', POT: 'K', CAL: 'Ca', CES: 'Cs', LIT: 'Li', RUB: 'Rb', BAR: 'Ba',
};

/** Matches two letters that may also be an organic element and a letter for its position, as CA and HG may. */
const TWO_WAYS = /^([CHO][^LU]|[NS][^IE]|NE|P[^TD]|B[^RA])$/;

export function isWater(residue: string): boolean {
  return WATER.test(residue);
}

export function isNucleotide(residue: string): boolean {
  return NUCLEOTIDE.test(residue);
}

/**
 * Whether a residue is an amino acid, a nucleotide or water, whose atoms' names start with their one-letter symbols.
 */
export function isStandardResidue(residue: string): boolean {
  return AMINO_ACID.test(residue) || NUCLEOTIDE.test(residue) || isWater(residue);
}

export function isWaterBead(residue: string): boolean {
  return WATER_BEAD.test(residue);
}

export function isBeadName(name: string, residue: string): boolean {
  return BEAD.test(name) || (WATER_BEAD.test(name) && WATER_BEAD.test(residue));
}

function symbolOfName({ name, residue, isAlone }: Pick<AtomClues, 'name' | 'residue' | 'isAlone'>): string | undefined {
  const letters = /[A-Za-z]+/.exec(name)?.[0] ?? '';
  const capitals = letters.toUpperCase();
  // A name that starts with D is a Drude particle's more often than deuterium's.
  const initial = capitals.startsWith('D') ? undefined : symbolOf(capitals.charAt(0));
  if (isStandardResidue(residue.toUpperCase())) return initial;
  const group = residue.toUpperCase();
  const isOwnResidue = isAlone && (group.startsWith(capitals) || group.startsWith('ION'));
  if (isOwnResidue && CHARMM_IONS[capitals]) return CHARMM_IONS[capitals];
  const isSpelled = /^[A-Z][a-z]$/.test(letters);
  const isWhole = letters.length === 2 && (isSpelled || isOwnResidue || !TWO_WAYS.test(capitals));
  // CLA and BRB are numbered halogens.
  return (isWhole ? symbolOf(letters) : undefined) ?? symbolOf(/^(CL|BR)/.exec(capitals)?.[0] ?? '') ?? initial;
}

function isVirtualSite({ symbol, name, residue, mass }: AtomClues): boolean {
  if (symbolOf(symbol) !== undefined || name.startsWith('H')) return false;
  const isDrude = name.startsWith('D') && mass < 0.5;
  if (mass < 1e-6 || isDrude) return true;
  return !(mass > 0.5) && (VIRTUAL_SITE.test(name) || (name === 'OM' && isWater(residue)));
}

export function identify(clues: AtomClues): Identity {
  const { name, residue, mass, isAlone, isCoarse } = clues;
  const stated = symbolOf(clues.symbol);
  // Programs that must write an element give a bead the first letter of its name.
  const isBead = isCoarse
    ? stated === undefined || isBeadName(name, residue)
    : stated === undefined && isBeadName(name, residue);
  if (isBead) return { symbol: '' };
  if (isVirtualSite(clues)) return { symbol: '', isVirtual: true };
  const named = symbolOfName(clues);
  const weighed = elementOfMass(mass);
  // Simulations move mass from heavy atoms to their hydrogens, so a mass counts only where the name allows it.
  const isAllowed = named === undefined || weighed?.startsWith(named.charAt(0));
  const symbol = stated ?? (isAllowed ? weighed : undefined) ?? named ?? '';
  return { symbol, isIon: isAlone && !/^[HCNOPS]?$/.test(symbol) };
}

/** A protein's atoms are named by element and Greek letter, as CB and HD1; water's are OW and HW. */
const ATOM_NAME = /^\d?[CHNOS]([ABGDEZHWw]|XT)\d*$/;

/** Whether CA and HG among these labels are carbon and hydrogen, as the other names show, and not calcium and mercury. */
export function areAtomNames(labels: readonly string[]): boolean {
  return labels.some((label) => ATOM_NAME.test(label) && !symbolOf(label.replace(/\d/g, '')));
}

/** The elements of a column's labels, which are symbols such as Fe, FE2 and O2-, or else atoms' names. */
export function elementsOf(labels: readonly string[]): (Element | undefined)[] {
  const areNames = areAtomNames(labels);
  return labels.map((name) => {
    // No protein has an atom called NA, which is sodium beside it.
    const isName = areNames && name !== 'NA' && ATOM_NAME.test(name);
    const symbol = symbolOf(isName ? name.replace(/\d/, '').charAt(0) : name.replace(/[\d+_.-].*$/, ''));
    return symbol === undefined || name === 'D' ? undefined : elementOfSymbol(symbol);
  });
}
