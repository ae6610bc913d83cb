/** HDF5 with no convention of its own: a group of equally long datasets, or of their frames. */
import { inputError } from '../../core/errors.js';
import { sum } from '../../core/math.js';
import { vectorAt } from '../../core/vector.js';
import { componentNames } from '../../data/column-names.js';
import { statedCell } from '../../data/frame.js';
import { frameOf, spellTime } from '../columns.js';
import type { ReadOptions, StoredFrame } from '../format.js';
import { IN_ANGSTROMS } from '../molecules/atoms.js';
import { chooseGroup, groupNote, type DatasetInfo, type Hdf5Tree } from './tree.js';

const MOST_GROUPS = 256;

/** Returns whether a dataset has frames × rows × 2 or 3 positions, as AMBER's NetCDF-4 and MDTraj have. */
const isTrajectory = ({ name, shape }: DatasetInfo) =>
  shape.length === 3 && componentNames(name, Math.min(shape[2], 4))[0] === 'x';

/** MATLAB, Julia and Fortran store rows × columns the other way round. */
function upright(info: DatasetInfo): DatasetInfo {
  const [first, second] = info.shape;
  const isTransposed = info.kind === 'number' && info.shape.length === 2 && first <= 3 && second > 3;
  return isTransposed ? { ...info, shape: [second, first], isTransposed } : info;
}

const hasFrames = ({ shape }: DatasetInfo, [frames, count]: readonly number[]) =>
  shape[0] === frames && shape[1] === count;

/** Returns the datasets of a group that share a length: that of its positions, or else the commonest. */
function tableIn(tree: Hdf5Tree, path: string): DatasetInfo[] {
  const lone = tree.dataset(path);
  const stored = (lone ? [lone] : tree.datasets(path)).filter(
    ({ shape, kind }) => shape.length > 0 && kind !== 'other',
  );
  const frames = stored.find(isTrajectory);
  if (frames) {
    const isFixed = ({ shape }: DatasetInfo) =>
      shape[0] === frames.shape[1] && shape[0] !== frames.shape[0] && shape.length < 3;
    const isOfCell = ({ name }: DatasetInfo) => name.startsWith('cell_');
    return [...stored.filter((info) => hasFrames(info, frames.shape) && !isOfCell(info)), ...stored.filter(isFixed)];
  }
  // Three rows or fewer are rows after all, if a dataset of one axis has as many.
  const lengths = stored.flatMap(({ shape }) => (shape.length === 1 && shape[0] > 1 ? shape : []));
  const all = stored.map((info) =>
    lengths.includes(info.shape[0]) && !lengths.includes(info.shape[1]) ? info : upright(info),
  );
  const weight = (length: number) =>
    sum(
      all
        .filter(({ shape }) => shape[0] === length)
        .map(({ name, shape }) => (/^(x|pos|coord)/i.test(name) ? 100 : 1) * (shape.length < 3 ? 1 : 0)),
    );
  const [length] = all.map(({ shape }) => shape[0]).sort((a, b) => weight(b) - weight(a) || b - a);
  return all.filter(({ shape }) => shape[0] === length && shape.length < 3);
}

export function* plainFrames(tree: Hdf5Tree, { group }: ReadOptions): Generator<StoredFrame> {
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
  const trajectory = table.find(isTrajectory);
  if (trajectory) tree.requireWritten(trajectory);
  const frames = trajectory?.shape[0];
  const scales = table.map((info) => (trajectory ? tree.angstromScale(info) : 1));
  const [lengths, angles, origins, times] = ['cell_lengths', 'cell_angles', 'cell_origin', 'time'].map((name) => {
    const info = trajectory && tree.dataset(`${path}/${name}`);
    if (info?.kind !== 'number' || info.shape[0] !== frames || info.shape.length > 2) return [];
    const scale = tree.angstromScale(info);
    return Array.from(tree.read(info), (value) => scale * Number(value));
  });
  // A lone matrix has no names but its columns' places.
  const nameOf = ({ name, shape }: DatasetInfo) =>
    table.length === 1 && shape.length === 2 && shape[1] <= 3 ? 'position' : name;
  for (let frame = 0; frame < (frames ?? 1); frame++) {
    const box = statedCell([lengths, angles].flatMap((values) => values.slice(3 * frame, 3 * frame + 3)));
    const about = {
      format: 'HDF5',
      notes: [`group ${groupNote(path, tables)}`, ...(scales.includes(10) ? [IN_ANGSTROMS] : [])],
      cell: box && origins.length > 0 ? { ...box, origin: vectorAt(origins, frame) } : box,
      time: frame < times.length ? spellTime(times[frame]) : undefined,
      count: table[0].shape[frames ? 1 : 0],
      ...(frames && ({ nature: 'atoms', hasFixedRows: true } as const)),
    };
    yield frameOf(
      about,
      table.flatMap((info, i) =>
        tree.sources(
          info,
          nameOf(info),
          trajectory && hasFrames(info, trajectory.shape) ? frame : undefined,
          scales[i],
        ),
      ),
    );
  }
}
