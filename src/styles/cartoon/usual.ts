/** A structure's default picture: its chains as a cartoon, its ligands as sticks, and no water. */
import { RESIDUE_COLUMNS } from '../../compute/analyses/names.js';
import { isNucleotide } from '../../data/atom-identity.js';
import { Atoms } from '../../data/atoms.js';
import { asLabels } from '../../data/column.js';
import { findField } from '../../data/field.js';
import type { Frame } from '../../data/frame.js';
import { withFields } from '../../data/operators/operator.js';
import { isAminoAcid, KINDS, kindsOf } from '../../data/residue-kinds.js';
import type { Trajectory } from '../../data/trajectory.js';
import type { Keys } from '../../options/option.js';
import { COLOR_SCALE_OPTIONS, PARTICLE_OPTIONS, SHAPE_OPTIONS } from '../../options/particles.js';
import type { Sources } from '../../scene/sources.js';
import { guidesOf } from './trace.js';

/** The fewest residues for a cartoon. Fewer are clearer as sticks. */
const LEAST_RESIDUES = 12;

export async function firstFrame(table: Trajectory, names: readonly string[]): Promise<Frame> {
  const fields = names.flatMap((name) => findField(table.schema.fields, name) ?? []);
  return (await table.frame(0, withFields(new Map(), fields))) as Frame;
}

/** Whether the keys ask for atoms, by selecting them, sizing them or colouring them one by one. */
function asksForAtoms(keys: Keys): boolean {
  const isForAtoms = (key: string) =>
    key in PARTICLE_OPTIONS && !(key in SHAPE_OPTIONS) && !['seed', 'where', 'facet'].includes(key);
  // A facet adds one condition to the user's.
  const isByChain = /^(chain|segid|segname)$/i.test(String(keys.facet)) && typeof keys.where === 'string';
  const choosesAtoms =
    !isByChain && (keys.where ?? (/^(file|none)$/.test(String(keys.facet)) ? undefined : keys.facet)) !== undefined;
  const isPlot = choosesAtoms || (keys.x ?? keys.y ?? keys.z) !== undefined;
  return (
    isPlot ||
    Object.keys(keys).some(isForAtoms) ||
    /^(element|name|type|charge|mass|density)$/i.test(String(keys.color))
  );
}

export async function usualLayers(keys: Keys, sources: Sources): Promise<Keys[] | undefined> {
  if (asksForAtoms(keys)) return undefined;
  const table = await (keys.where === undefined ? sources.wholeTable(keys) : sources.table(keys));
  const { schema } = table;
  if (schema.hasBeads || !['name', 'resid'].every((name) => findField(schema.fields, name))) return undefined;
  const [resnames] = (await firstFrame(table, ['resname'])).columns.values();
  if (!asLabels(resnames).labels.some((name) => isAminoAcid(name) || isNucleotide(name))) return undefined;
  const frame = await firstFrame(table, [...RESIDUE_COLUMNS, 'ion']);
  const atoms = Atoms.of(frame);
  if (guidesOf(atoms).length < LEAST_RESIDUES) return undefined;

  const kinds = kindsOf(atoms);
  const isSimulation = frame.cell?.isPeriodic.includes(true) === true && !schema.isCrystal;
  const common = { cell: false, ...(isSimulation && { whole: true }) };
  const withoutColors = Object.fromEntries(
    ['color', ...Object.keys(COLOR_SCALE_OPTIONS)].map((key) => [key, undefined]),
  );
  const beside = (kind: 'ligand' | 'ion', style: string) => {
    const where = keys.where === undefined ? kind : [keys.where, kind];
    return kinds.includes(KINDS[kind]) ? [{ ...common, ...withoutColors, style, where }] : [];
  };
  // A simulation's ions are its salt, and a crystal's are bound.
  return [
    { ...common, style: 'cartoon' },
    ...beside('ligand', 'licorice'),
    ...(isSimulation ? [] : beside('ion', 'ball-and-stick')),
  ];
}
