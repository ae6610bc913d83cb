/** A snapshot of Gadget, Arepo, GIZMO or SWIFT: one type of particle. */
import { shortNumber } from '../../core/words.js';
import type { Numbers } from '../../data/column.js';
import { cellOfEdges } from '../../data/frame.js';
import { spacedAxes } from '../../data/volume.js';
import { frameOf, spellTime } from '../columns.js';
import type { ReadOptions, StoredFrame } from '../format.js';
import { chooseGroup, groupNote, type Hdf5Tree } from './tree.js';

/** The ratio of support to smoothing length for the cubic spline, which is SWIFT's default. */
const SWIFT_GAMMA = 1.825742;

export function snapshotFrame(tree: Hdf5Tree, { group, warn, concat }: ReadOptions): StoredFrame {
  const names = tree
    .groups('/')
    .filter((name) => /^PartType\d+$/.test(name) && (tree.dataset(`${name}/Coordinates`)?.shape[0] ?? 0) > 0);
  const name = chooseGroup(names, group?.replace(/^\d$/, 'PartType$&'));
  const header = (key: string) => tree.attribute('Header', key).map(Number);
  const count = tree.dataset(`${name}/Coordinates`)?.shape[0] ?? 0;
  const datasets = tree
    .datasets(name)
    .filter(({ shape }) => shape[0] === count)
    .sort((a, b) => Number(b.name === 'Coordinates') - Number(a.name === 'Coordinates'));
  const sources = datasets.flatMap((info) => tree.sources(info));
  const [masses, lengths] = [/^Mass(es)?$/, /^(SmoothingLengths?|SubfindHsml)$/].map((test) =>
    sources.find((source) => test.test(source.name)),
  );
  const shared = header('MassTable').at(Number(name.slice(8))) ?? 0;
  // Gadget's smoothing length is the kernel's whole support. SWIFT's is a part of it.
  const isSwift = /swift/i.test(String([...tree.attribute('Header', 'Code'), ...tree.attribute('Code', 'Code')]));
  const gamma = isSwift ? Number(tree.attribute('HydroScheme', 'Kernel gamma').at(0) ?? SWIFT_GAMMA) : 1;
  if (masses ?? shared > 0)
    sources.push({ name: 'mass', kind: 'number', load: masses?.load ?? (() => new Float64Array(count).fill(shared)) });
  if (lengths)
    sources.push({
      name: 'support_radius',
      kind: 'number',
      load: async () => ((await lengths.load()) as Numbers).map((length) => gamma * length),
    });
  const [parts = 1] = header('NumFilesPerSnapshot');
  if (parts > 1 && !concat) warn(`it is one of ${parts} parts of a snapshot: --concat joins them`);
  const [x = 0, y = x, z = x] = header('BoxSize');
  const notes = [groupNote(name, names), ...header('Redshift').map((redshift) => `redshift ${shortNumber(redshift)}`)];
  return frameOf(
    {
      format: isSwift ? 'SWIFT snapshot' : 'Gadget snapshot',
      notes,
      defaults: { smoothing: lengths ? 'support_radius' : 'auto', weight: (masses ?? shared > 0) ? 'mass' : undefined },
      count,
      cell: cellOfEdges(spacedAxes([x, y, z]).flat()),
      time: header('Time').map(spellTime).at(0),
    },
    sources,
  );
}
