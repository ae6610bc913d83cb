import { RESIDUE_COLUMNS } from '../../compute/analyses/names.js';
import { inputError } from '../../core/errors.js';
import { sum } from '../../core/math.js';
import { Atoms, textAt } from '../../data/atoms.js';
import { pointAt } from '../../data/cell.js';
import { asLabels } from '../../data/column.js';
import { findField } from '../../data/field.js';
import type { ParticleOptions } from '../../options/particles.js';
import type { Tracks } from '../../scene/motion.js';
import { dataFrameAt, type ParticleLayer } from '../../scene/particles/layer.js';
import { nearestRow, type Particles } from '../../scene/particles/particles.js';
import type { Geometry } from '../../scene/solids/geometry.js';
import type { Sources } from '../../scene/sources.js';
import type { Draft } from '../style.js';
import { plainLayer, shapeSolids, tableDraft } from '../table-shapes.js';
import { baseShapes } from './bases.js';
import { ribbonMesh } from './ribbon.js';
import { guidesOf, nodesOf, runsOf, type Form, type Guide } from './trace.js';
import { firstFrame } from './usual.js';

/** A residue's form is its mean over the frames this near, so that a helix which comes and goes does not flicker. */
const STEADYING_FRAMES = [-2, -1, 0, 1, 2];

const atomsOf = ({ count, columns }: Particles) => new Atoms(count, (name) => columns[`own:${name}`]);

/** A lone bridge is drawn as coil. */
function formsIn({ columns }: Particles, guides: readonly Guide[]): Form[] {
  const secondary = asLabels(columns['own:secondary']);
  const classes = guides.map(({ row }) => textAt(secondary, row));
  return classes.map((kind, i) => {
    const isStrand = kind === 'sheet' && (classes[i - 1] === kind || classes[i + 1] === kind);
    return {
      helix: Number(kind === 'helix'),
      sheet: Number(isStrand),
      head: Number(isStrand && classes[i + 1] !== kind),
    };
  });
}

async function steadyForms(
  layer: ParticleLayer,
  rows: Particles,
  index: number,
  guides: readonly Guide[],
): Promise<Form[]> {
  const { particles, summary, style } = layer;
  const isRun = style.where === undefined && summary.frames > STEADYING_FRAMES.length;
  const indices = (isRun ? STEADYING_FRAMES : [0]).map((step) => dataFrameAt(layer, Math.max(0, index + step)));
  const frames = (await Promise.all(indices.map((near) => particles.require(near)))).filter(
    ({ count }) => count === rows.count,
  );
  const all = frames.map((frame) => formsIn(frame, guides));
  const mean = (i: number, part: keyof Form) => sum(all.map((forms) => forms[i][part])) / all.length;
  return guides.map((_, i) => ({ helix: mean(i, 'helix'), sheet: mean(i, 'sheet'), head: mean(i, 'head') }));
}

async function cartoonOf(layer: ParticleLayer, rows: Particles, paint: Float32Array, index: number): Promise<Geometry> {
  const { x, y, z = x } = rows.columns;
  const pointOf = (row: number) => pointAt([x, y, z], row);
  const atoms = atomsOf(rows);
  const guides = guidesOf(atoms);
  const forms = await steadyForms(layer, rows, index, guides);
  const runs = runsOf(
    guides.map((guide, i) => ({ ...guide, ...forms[i] })),
    atoms,
    pointOf,
  ).map((run) => nodesOf(run, pointOf));
  const { meshes, rods } = baseShapes(runs.flat(), atoms, pointOf, paint);
  const guideRows = new Map(guides.map(({ residue, row }) => [residue, row]));
  return {
    meshes: [ribbonMesh(runs, paint), ...meshes],
    rods,
    rowNear: (point) => guideRows.get(atoms.residues[nearestRow(rows, point)]) ?? nearestRow(rows, point),
  };
}

/**
 * Chooses the column to colour by: the chain if there are several, and otherwise the secondary structure or the base.
 */
async function usualColor(options: ParticleOptions, sources: Sources): Promise<string> {
  const table = await sources.wholeTable(options);
  const atoms = Atoms.of(await firstFrame(table, RESIDUE_COLUMNS));
  const guides = guidesOf(atoms);
  if (guides.length === 0)
    throw inputError(
      `${table.name} names no residue of a protein or a nucleic acid, which a cartoon needs: --topology can take them from a PDB, GRO or PSF file`,
    );
  const chains = atoms.texts('chain').codes;
  if (guides.some(({ row }) => chains[row] !== chains[guides[0].row])) return 'chain';
  return guides.every(({ isNucleic }) => isNucleic) ? 'resname' : 'secondary';
}

export async function open(given: ParticleOptions, sources: Sources, tracks: Tracks): Promise<Draft> {
  const usual = await usualColor(given, sources);
  return tableDraft({ ...given, color: given.color ?? usual }, sources, tracks, {
    rows: { where: [given.where ?? [], 'polymer'].flat(), analyses: ['secondary'] },
    columnsIn: ({ fields }) =>
      Object.fromEntries([...RESIDUE_COLUMNS, 'secondary'].map((name) => [`own:${name}`, findField(fields, name)])),
    layerOf(source) {
      const layer = { ...source, hasDepth: true, radius: { value: 1, isPixels: false } };
      const solids = shapeSolids(layer, (rows, paint, { frame }) =>
        cartoonOf(layer, rows, paint, dataFrameAt(layer, frame)),
      );
      return { ...plainLayer(layer, { style: 'cartoon' }), solids };
    },
  });
}
