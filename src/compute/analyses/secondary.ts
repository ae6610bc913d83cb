/** Secondary structure by the rules of DSSP (Kabsch and Sander, 1983), with its eight classes made three. */
import { add, dot, subtract, unit, type Vector } from '../../core/vector.js';
import { textAt } from '../../data/atoms.js';
import { nearestImage, pointAt } from '../../data/cell.js';
import { KINDS, kindsOf } from '../../data/residue-kinds.js';
import { backendOn } from '../../gpu/backend.js';
import { eachPairWithin } from '../kdtree/pairs.js';
import { inCategories, type Analyse, type AnalysedRows } from './analysis.js';
import { SECONDARY_COLORS } from './names.js';

const HELIX = 0;
const SHEET = 1;
const COIL = 2;
/** Lengths are in ångströms, and energies in kcal/mol. */
const LONGEST_PEPTIDE_BOND = 2.5;
const FARTHEST_PARTNER = 9;
const COUPLING = 27.888;
const WEAKEST_BOND = -0.5;

interface Residue {
  readonly row: number;
  readonly alpha: Vector;
  readonly nitrogen: Vector;
  readonly carbon: Vector;
  readonly oxygen: Vector;
  /** Proline has no hydrogen to give, and that of a chain's first residue has no known place. */
  readonly hydrogen?: Vector;
  /** Residues with no break between them have the same number. */
  readonly stretch: number;
  /** The two residues whose oxygens its hydrogen is bound to most strongly. */
  readonly acceptors: { readonly place: number; readonly energy: number }[];
}

/** Bridges that follow one another along two strands. */
interface Ladder {
  readonly isParallel: boolean;
  readonly first: readonly [i: number, j: number];
  last: readonly [i: number, j: number];
}

function backboneOf({ atoms, axes, cell }: AnalysedRows): Residue[] {
  const kinds = kindsOf(atoms);
  const nearest = nearestImage(cell);
  const finders = [atoms.finder('CA'), atoms.finder('N'), atoms.finder('C'), atoms.finder('O')];
  const residues: Residue[] = [];
  for (let row = 0; row < atoms.count; row = atoms.endOf(row)) {
    const rows = kinds[row] === KINDS.protein ? finders.map((find) => find(row)) : [-1];
    if (rows.includes(-1)) continue;
    const [alpha, nitrogen, carbon, oxygen] = rows.map((atom) => pointAt(axes, atom));
    const before = residues.at(-1);
    const isLinked = before && Math.hypot(...nearest(subtract(nitrogen, before.carbon))) <= LONGEST_PEPTIDE_BOND;
    const isDonor = isLinked && !textAt(atoms.resnames, row).endsWith('PRO');
    const hydrogen = isDonor ? add(nitrogen, unit(nearest(subtract(before.carbon, before.oxygen)))) : undefined;
    const stretch = (before?.stretch ?? 0) + Number(!isLinked);
    residues.push({ row, alpha, nitrogen, carbon, oxygen, hydrogen, stretch, acceptors: [] });
  }
  return residues;
}

async function findHydrogenBonds(residues: readonly Residue[], { cell, signal }: AnalysedRows): Promise<void> {
  const nearest = nearestImage(cell);
  const nearness = (a: Vector, b: Vector) => {
    const apart = nearest(subtract(a, b));
    return 1 / Math.sqrt(dot(apart, apart));
  };
  const points = [0, 1, 2].map((axis) => Float64Array.from(residues, ({ alpha }) => alpha[axis]));
  // Residues are too few to be worth a trip to the GPU.
  await eachPairWithin(backendOn(undefined), { points, cell, within: FARTHEST_PARTNER, signal }, (donor, place) => {
    const { nitrogen, hydrogen, acceptors } = residues[donor];
    const { carbon, oxygen } = residues[place];
    if (!hydrogen || place === donor - 1 || acceptors.some((known) => known.place === place)) return;
    const energy =
      COUPLING *
      (nearness(oxygen, nitrogen) +
        nearness(carbon, hydrogen) -
        nearness(oxygen, hydrogen) -
        nearness(carbon, nitrogen));
    if (!(energy < WEAKEST_BOND)) return;
    acceptors.push({ place, energy });
    acceptors.sort((a, b) => a.energy - b.energy).splice(2);
  });
}

class Backbone {
  constructor(readonly residues: readonly Residue[]) {}

  /** Whether the oxygen of one residue is bound to the hydrogen of another. */
  isBound(acceptor: number, donor: number): boolean {
    return donor >= 0 && (this.residues.at(donor)?.acceptors.some(({ place }) => place === acceptor) ?? false);
  }

  isUnbroken(from: number, to: number): boolean {
    return from >= 0 && this.residues[from].stretch === this.residues.at(to)?.stretch;
  }

  startsTurn(place: number, length: number): boolean {
    return this.isUnbroken(place, place + length) && this.isBound(place, place + length);
  }

  /** Whether two residues form a parallel bridge, an antiparallel one, or none. */
  bridge(i: number, j: number): 'parallel' | 'antiparallel' | undefined {
    if (j < i + 3 || !this.isUnbroken(i - 1, i + 1) || !this.isUnbroken(j - 1, j + 1)) return undefined;
    const spans = (a: number, b: number) => this.isBound(a - 1, b) && this.isBound(b, a + 1);
    if (spans(i, j) || spans(j, i)) return 'parallel';
    const isNarrow = this.isBound(i, j) && this.isBound(j, i);
    return isNarrow || (this.isBound(i - 1, j + 1) && this.isBound(j - 1, i + 1)) ? 'antiparallel' : undefined;
  }

  /**
   * Returns the pairs of residues that may form a bridge, in order. Every bridge lies at a hydrogen bond or one residue
   * beside it.
   */
  candidates(): [number, number][] {
    const { length } = this.residues;
    const keys = new Set<number>();
    this.residues.forEach(({ acceptors }, donor) => {
      for (const { place } of acceptors)
        for (const a of [donor, donor - 1])
          for (const b of [place, place + 1]) keys.add(Math.min(a, b) * (length + 1) + Math.max(a, b));
    });
    return [...keys].sort((a, b) => a - b).map((key) => [Math.floor(key / (length + 1)), key % (length + 1)]);
  }
}

/** A ladder goes on over a bulge of up to one residue on one strand and four on the other. */
function findLadders(backbone: Backbone): Ladder[] {
  const ladders: Ladder[] = [];
  let open: Ladder[] = [];
  for (const [i, j] of backbone.candidates()) {
    const kind = backbone.bridge(i, j);
    if (!kind) continue;
    const isParallel = kind === 'parallel';
    open = open.filter(({ last }) => i - last[0] <= 5);
    const continued = open.find(({ last: [lastI, lastJ], isParallel: other }) => {
      const steps = [i - lastI, isParallel ? j - lastJ : lastJ - j];
      const isUnbroken = backbone.isUnbroken(lastI, i) && backbone.isUnbroken(Math.min(j, lastJ), Math.max(j, lastJ));
      const shorter = Math.min(...steps);
      return other === isParallel && isUnbroken && shorter >= 0 && shorter <= 2 && Math.max(...steps) <= 5;
    });
    const ladder = continued ?? { isParallel, first: [i, j] as const, last: [i, j] };
    ladder.last = [i, j];
    if (continued) continue;
    ladders.push(ladder);
    open.push(ladder);
  }
  return ladders;
}

function classify(backbone: Backbone): Uint8Array {
  const classes = new Uint8Array(backbone.residues.length).fill(COIL);
  for (const { first, last } of findLadders(backbone))
    for (const strand of [0, 1])
      classes.fill(SHEET, Math.min(first[strand], last[strand]), Math.max(first[strand], last[strand]) + 1);
  // Two turns in a row make a helix. The α helix overrules a sheet, and the tighter and the wider one do not.
  for (const length of [4, 3, 5]) {
    for (let place = 1; place < classes.length; place++) {
      if (!backbone.startsTurn(place - 1, length) || !backbone.startsTurn(place, length)) continue;
      const run = classes.subarray(place, place + length);
      if (length === 4 || !run.includes(SHEET)) run.fill(HELIX);
    }
  }
  return classes;
}

/** Gives each atom its residue's class. Anything but protein is coil. The counts are of residues. */
export const secondary: Analyse = async (subject) => {
  const { atoms } = subject;
  const residues = backboneOf(subject);
  await findHydrogenBonds(residues, subject);
  const classes = classify(new Backbone(residues));
  const codes = new Int32Array(atoms.count).fill(COIL);
  residues.forEach(({ row }, place) => codes.fill(classes[place], row, atoms.endOf(row)));
  const firstRows = new Set(residues.map(({ row }) => row));
  return inCategories(codes, Object.keys(SECONDARY_COLORS), (row) => firstRows.has(row));
};
