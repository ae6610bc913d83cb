/** HDF5: AnnData, H5MD, a Gadget or SWIFT snapshot, or any group of equally long datasets. */
import { inputError } from '../../core/errors.js';
import { sum } from '../../core/math.js';
import { componentNames, frameOf } from '../columns.js';
import type { ReadOptions, StoredFrame } from '../format.js';
import type { InputFile } from '../input-file.js';
import { annDataFrame } from './anndata.js';
import { h5mdFrames } from './h5md.js';
import { snapshotFrame } from './snapshot.js';
import { chooseGroup, groupNote, Hdf5Tree, type DatasetInfo } from './tree.js';

const MOST_GROUPS = 256;

/** Of a dataset of frames × rows × 2 or 3 positions, as AMBER's NetCDF-4 and MDTraj have. */
const isTrajectory = ({ name, shape }: DatasetInfo) =>
  shape.length === 3 && componentNames(name, Math.min(shape[2], 4))[0] === 'x';

/** The datasets of a group that share a length: that of its positions, or else the commonest. */
function tableIn(tree: Hdf5Tree, path: string): DatasetInfo[] {
  const own = tree.dataset(path);
  const all = (own ? [own] : tree.datasets(path)).filter(({ shape, kind }) => shape.length > 0 && kind !== 'other');
  const frames = all.find(isTrajectory);
  if (frames) return all.filter(({ shape }) => shape[0] === frames.shape[0] && shape[1] === frames.shape[1]);
  const weight = (length: number) =>
    sum(
      all
        .filter(({ shape }) => shape[0] === length)
        .map(({ name, shape }) => (/^(x|pos|coord)/i.test(name) ? 100 : 1) * (shape.length < 3 ? 1 : 0)),
    );
  const [length] = all.map(({ shape }) => shape[0]).sort((a, b) => weight(b) - weight(a) || b - a);
  return all.filter(({ shape }) => shape[0] === length && shape.length < 3);
}

function* plainFrames(tree: Hdf5Tree, { group }: ReadOptions): Generator<StoredFrame> {
  const paths = ['/'];
  for (let i = 0; i < Math.min(paths.length, MOST_GROUPS); i++)
    paths.push(...tree.groups(paths[i]).map((name) => `${paths[i]}${name}/`));
  const widthOf = (table: DatasetInfo[]) =>
    sum(table.map(({ shape, members }) => members.length || (shape.length > 1 ? (shape.at(-1) ?? 1) : 1)));
  const tables = paths
    .slice(0, MOST_GROUPS)
    .filter((path) => widthOf(tableIn(tree, path)) >= 2)
    .map((path) => path.slice(1, -1) || '/');
  const path = group !== undefined && tree.has(group) ? group : chooseGroup(tables, group);
  const table = tableIn(tree, path);
  if (table.length === 0) throw inputError(`${path} has no datasets of rows. These have: ${tables.join(', ')}`);
  const frames = table.find(isTrajectory)?.shape[0];
  // A lone matrix has no names but its columns' places.
  const nameOf = ({ name, shape }: DatasetInfo) =>
    table.length === 1 && shape.length === 2 && shape[1] <= 3 ? 'position' : name;
  for (let frame = 0; frame < (frames ?? 1); frame++) {
    const about = {
      format: 'HDF5',
      notes: [`group ${groupNote(path, tables)}`],
      count: table[0].shape[frames ? 1 : 0],
      ...(frames && ({ nature: 'atoms', hasFixedRows: true } as const)),
    };
    yield frameOf(
      about,
      table.flatMap((info) => tree.sources(info, nameOf(info), frames && frame)),
    );
  }
}

export async function* findFrames(file: InputFile, options: ReadOptions): AsyncGenerator<StoredFrame> {
  const tree = await Hdf5Tree.open(file);
  if (tree.has('obs') && tree.has('var')) yield annDataFrame(tree, options);
  else if (tree.has('h5md') && tree.has('particles')) yield* h5mdFrames(tree, options);
  else if (tree.groups('/').some((name) => /^PartType\d+$/.test(name))) yield snapshotFrame(tree, options);
  else yield* plainFrames(tree, options);
}
