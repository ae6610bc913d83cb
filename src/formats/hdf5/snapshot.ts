/** A snapshot of Gadget, Arepo, GIZMO or SWIFT: one type of particle. */
import { existsSync } from 'node:fs';
import { sum } from '../../core/math.js';
import { quoted, shortNumber } from '../../core/words.js';
import { joinColumns, requireRowCount, type Column, type Numbers } from '../../data/column.js';
import { cellOfEdges } from '../../data/frame.js';
import { spacedAxes } from '../../data/volume.js';
import { frameOf, spellTime } from '../columns.js';
import type { ReadOptions, StoredFrame } from '../format.js';
import { InputFile } from '../input-file.js';
import { chooseGroup, groupNote, Hdf5Tree } from './tree.js';

/** The ratio of support to smoothing length for the cubic spline, which is SWIFT's default. */
const SWIFT_GAMMA = 1.825742;

const MOST_PARTS = 2 ** 16;
const TYPE_GROUP = /^PartType\d+$/;

export function isSnapshot(tree: Hdf5Tree): boolean {
  return tree.groups('/').some((name) => TYPE_GROUP.test(name)) || tree.attribute('Header', 'NumPart_Total').length > 0;
}

/** Returns the types of particle that any part of the snapshot has. */
function typesIn(tree: Hdf5Tree): string[] {
  const inThisFile = tree
    .groups('/')
    .filter((name) => TYPE_GROUP.test(name) && tree.dataset(`${name}/Coordinates`)?.shape[0]);
  const isSplit = Number(tree.attribute('Header', 'NumFilesPerSnapshot').at(0)) > 1;
  const totals = isSplit ? tree.attribute('Header', 'NumPart_Total') : [];
  return [
    ...new Set([...inThisFile, ...totals.flatMap((total, type) => (Number(total) > 0 ? `PartType${type}` : []))]),
  ].sort();
}

function partFrame(tree: Hdf5Tree, name: string, names: readonly string[]): StoredFrame {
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
  const shared = header('MassTable').at(Number(name.slice('PartType'.length))) ?? 0;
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
  const [x = 0, y = x, z = x] = header('BoxSize');
  const notes = [groupNote(name, names), ...header('Redshift').map((redshift) => `redshift ${shortNumber(redshift)}`)];
  const frame = frameOf(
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
  return count > 0 ? frame : { ...frame, blank: `it has no group ${quoted(name)}. They are: ${names.join(', ')}` };
}

/** Joins all the parts that have any rows into one frame. */
function joinParts(parts: readonly StoredFrame[]): StoredFrame {
  const filled = parts.filter(({ blank }) => blank === undefined);
  if (filled.length <= 1) return filled.at(0) ?? parts[0];
  const count = requireRowCount(sum(filled.map((part) => part.count ?? 0)));
  return {
    ...filled[0],
    count,
    async read(selection) {
      const read = await Promise.all(filled.map((part) => part.read(selection)));
      const joined = (place: number) => joinColumns(read.map(({ columns }) => columns.get(place) as Column));
      return { count, columns: new Map([...selection.keys()].map((place) => [place, joined(place)])) };
    },
  };
}

/** A snapshot in several files is one frame, whichever of them are named. --concat takes just those that are. */
export async function* snapshotFrames(
  tree: Hdf5Tree,
  file: InputFile,
  options: ReadOptions,
): AsyncGenerator<StoredFrame> {
  const { group, settled, concat, warn } = options;
  const names = typesIn(tree);
  const wanted = group?.replace(/^(PartType)?(\d)$/i, 'PartType$2') ?? settled.get('particle type');
  const name = wanted !== undefined && TYPE_GROUP.test(wanted) ? wanted : chooseGroup(names, wanted);
  settled.set('particle type', name);
  const total = Number(tree.attribute('Header', 'NumFilesPerSnapshot').at(0) ?? 1);
  const isVirtual = Number(tree.attribute('Header', 'Virtual').at(0)) > 0;
  if (concat || isVirtual || !(total > 1)) {
    yield partFrame(tree, name, names);
    return;
  }
  const [, stem, ending] = /^(.*\.)\d+(\.\w+)$/.exec(typeof file.source === 'string' ? file.source : '') ?? [];
  if (stem && settled.has(stem)) return;
  const paths = Array.from({ length: Math.min(total, MOST_PARTS) }, (_, part) => `${stem}${part}${ending}`);
  const present = stem ? paths.filter((path) => existsSync(path)) : [];
  if (present.length < total) warn(`only ${Math.max(1, present.length)} of its snapshot's ${total} parts can be found`);
  if (stem) settled.set(stem, 'read');
  const trees =
    present.length > 0 ? await Promise.all(present.map((path) => Hdf5Tree.open(new InputFile(path)))) : [tree];
  yield joinParts(trees.map((part) => partFrame(part, name, names)));
}
