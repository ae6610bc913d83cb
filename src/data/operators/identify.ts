/** Gives a structure the columns element, ion, virtual and alternate, from its atoms' names, residues and masses. */
import { quantile } from '../../core/math.js';
import { identify, isBeadName, isWater, type Identity } from '../atom-identity.js';
import { Atoms, textAt } from '../atoms.js';
import { LabelSet, type Labels } from '../column.js';
import { symbolOf } from '../elements.js';
import type { Field } from '../field.js';
import type { Frame } from '../frame.js';
import type { Trajectory } from '../trajectory.js';
import { addField, onlyColumns, withFields } from './operator.js';

const CLUES = ['element', 'name', 'typelabel', 'resname', 'resid', 'chain', 'altloc', 'mass'];
/** A distance in ångströms that is longer than any bond between light atoms, and shorter than any between beads. */
const LEAST_BEAD_SPACING = 2.3;
const SAMPLED_ATOMS = 200;
/** An atom's nearest neighbour in its residue is looked for among this many rows on either side. */
const NEARBY_ROWS = 50;

/** Whether the particles are beads: many have beads' names, or they lie too far apart within their residues. */
function isCoarseGrained(atoms: Atoms): boolean {
  const { count, names, resnames, residues } = atoms;
  const sampled = Math.min(count, SAMPLED_ATOMS);
  const rows = Array.from({ length: sampled }, (_, i) => Math.floor((i * count) / sampled));
  if (rows.filter((row) => isBeadName(textAt(names, row), textAt(resnames, row))).length > sampled / 10) return true;
  const [x, y, z] = ['x', 'y', 'z'].map((axis) => atoms.numbers(axis));
  if (!x || !y || !z || resnames.labels.length === 0 || !atoms.symbols.codes.includes(-1)) return false;
  const spacingAt = (row: number) => {
    let least = Infinity;
    for (let other = Math.max(0, row - NEARBY_ROWS); other < Math.min(count, row + NEARBY_ROWS); other++)
      if (other !== row && residues[other] === residues[row])
        least = Math.min(least, Math.hypot(x[other] - x[row], y[other] - y[row], z[other] - z[row]));
    return least;
  };
  // Atoms of metals and salts lie as far apart as beads do.
  const isHeavy = (row: number) => /^(\w\w|K|V|I|Y|U)$/.test(symbolOf(textAt(names, row).replace(/\d+$/, '')) ?? '');
  const spacings = rows.map((row) => (isHeavy(row) ? 0 : spacingAt(row))).filter(Number.isFinite);
  return spacings.length > 0 && quantile(spacings, 0.25) > LEAST_BEAD_SPACING;
}

/** Returns 1 for each atom of a conformer other than its residue's first, and 0 for the rest. */
function findAlternates(atoms: Atoms): Float32Array {
  const { codes, labels } = atoms.texts('altloc');
  const marks = new Float32Array(atoms.count);
  if (labels.length === 0) return marks;
  for (let row = 0, first = -1; row < atoms.count; row++) {
    if (atoms.residues[row] === row || first < 0) first = codes[row];
    marks[row] = Number(codes[row] >= 0 && codes[row] !== first);
  }
  return marks;
}

function identifyAll(atoms: Atoms, isCoarse: boolean) {
  const { count, symbols, names, resnames } = atoms;
  const masses = atoms.numbers('mass');
  const elements = new LabelSet();
  const codes = new Int32Array(count);
  const ion = new Float32Array(count);
  const virtual = new Float32Array(count);
  // Millions of atoms are of a few kinds, and the rule is asked once for each.
  const kinds = new Map<number, Map<number, Identity & { code: number }>>();
  let unknown = 0;
  for (let row = 0; row < count; row++) {
    const mass = masses?.[row] ?? NaN;
    const isAlone = atoms.isAlone(row);
    const pair = (names.codes[row] + 1) * (resnames.labels.length + 1) + resnames.codes[row] + 1;
    const key = 2 * (pair * (symbols.labels.length + 1) + symbols.codes[row] + 1) + Number(isAlone);
    let byMass = kinds.get(key);
    if (!byMass) {
      byMass = new Map();
      kinds.set(key, byMass);
    }
    // A map is slow to look up NaN.
    const massKey = masses ? mass : 0;
    let found = byMass.get(massKey);
    if (!found) {
      const [symbol, name, residue] = [symbols, names, resnames].map((column) => textAt(column, row));
      const identity = identify({ symbol, name, residue, mass, isAlone, isCoarse });
      found = { ...identity, code: identity.symbol === '' ? -1 : elements.codeOf(identity.symbol) };
      byMass.set(massKey, found);
    }
    codes[row] = found.code;
    if (found.isIon) ion[row] = 1;
    if (found.isVirtual) virtual[row] = 1;
    else if (found.code < 0) unknown++;
  }
  // Without residues, one mass that fits no element shows that the others fit by chance.
  const isByChance = unknown > 0 && resnames.labels.length === 0 && symbols.labels.length === 0;
  const element = isByChance ? { codes: codes.fill(-1), labels: [] } : { codes, labels: elements.labels };
  return { element, ion, virtual, alternate: findAlternates(atoms) };
}

/** Rigid water has a constraint between its hydrogens, which topologies list as a bond. */
function withoutConstraints(bonds: Uint32Array, { resnames }: Atoms, element: Labels): Uint32Array {
  const areWater = resnames.labels.map(isWater);
  const hydrogen = element.labels.indexOf('H');
  if (hydrogen < 0 || !areWater.includes(true)) return bonds;
  const isWaterHydrogen = (row: number) => element.codes[row] === hydrogen && areWater[resnames.codes[row]];
  return bonds.filter((row, i) => !(isWaterHydrogen(row) && isWaterHydrogen(bonds[i ^ 1])));
}

/** The clues to an element that a note names, by their columns. */
const NOTED_CLUES: Partial<Record<string, string>> = { name: 'names', mass: 'masses' };

export async function withIdentities(source: Trajectory): Promise<Trajectory> {
  const { schema } = source;
  const fieldsCalled = (names: readonly string[]) => schema.fields.filter(({ name }) => names.includes(name));
  const clues = fieldsCalled(CLUES);
  const opening = (await source.frame(0, withFields(new Map(), fieldsCalled([...CLUES, 'x', 'y', 'z'])))) as Frame;
  const firstAtoms = Atoms.of(opening);
  const isCoarse = isCoarseGrained(firstAtoms);
  const first = identifyAll(firstAtoms, isCoarse);
  const hasElements = first.element.labels.length > 0;
  const flag = (name: 'ion' | 'virtual' | 'alternate', hides?: string): Field => ({
    name,
    kind: 'number',
    isDerived: true,
    isMark: true,
    hides: first[name].includes(1) ? hides : undefined,
  });
  const added: Field[] = [
    { name: 'element', kind: 'text', isExtra: !hasElements },
    flag('ion'),
    flag('virtual', 'virtual site'),
    flag('alternate', 'alternate location'),
  ];
  const defaults = !hasElements && firstAtoms.resnames.labels.length > 0 ? { color: 'resname' } : undefined;
  const isGuessed = hasElements && firstAtoms.symbols.codes.includes(-1);
  const from = clues.flatMap(({ name }) => NOTED_CLUES[name] ?? []);
  const notes = [
    ...schema.notes,
    ...(isCoarse ? ['coarse-grained beads, which have no element'] : []),
    ...(isGuessed && from.length > 0 ? [`elements from atoms' ${from.join(' and ')}`] : []),
  ];
  return {
    ...source,
    schema: { ...schema, notes, defaults, hasBeads: isCoarse, fields: added.reduce(addField, schema.fields) },
    async frame(index, wanted) {
      const stored = new Map([...wanted].filter(([field]) => !added.includes(field)));
      if (stored.size === wanted.size && !opening.bonds) return source.frame(index, stored);
      const isRead = index === 0 && [...stored.keys()].every((field) => opening.columns.has(field));
      const frame = isRead ? opening : await source.frame(index, withFields(stored, index === 0 ? [] : clues));
      if (!frame) return undefined;
      const atoms = index === 0 ? firstAtoms : Atoms.of(frame);
      const found = index === 0 ? first : identifyAll(atoms, isCoarse);
      const columns = added.map((field) => [field, found[field.name as keyof typeof found]] as const);
      const bonds = frame.bonds && withoutConstraints(frame.bonds, atoms, found.element);
      return onlyColumns({ ...frame, bonds, columns: new Map([...frame.columns, ...columns]) }, wanted);
    },
  };
}
