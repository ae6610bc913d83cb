/** H5MD: each element of a group of particles is one array, or a group with an array for each frame. */
import { vector } from '../../core/vector.js';
import { pickRows, type Numbers } from '../../data/column.js';
import { bondsAmong, cellOfEdges } from '../../data/frame.js';
import { spacedAxes } from '../../data/volume.js';
import { frameOf, spellTime, validBonds } from '../columns.js';
import type { ReadOptions, StoredFrame } from '../format.js';
import { IN_ANGSTROMS } from '../molecules/atoms.js';
import { chooseGroup, groupNote, type DatasetInfo, type Hdf5Tree } from './tree.js';

const only = (frame: number | undefined): [number, number][] => (frame === undefined ? [] : [[frame, frame + 1]]);

/** Returns a cell's nine numbers from a box's lengths or its matrix, in two dimensions or three. */
function edgesOf(box: readonly number[]): number[] {
  if (box.length === 4) return [box[0], box[1], 0, box[2], box[3], 0, 0, 0, 1];
  return box.length === 2 || box.length === 3 ? spacedAxes(vector((axis) => box.at(axis) ?? 1)).flat() : [...box];
}

function withoutPlaceholders(stored: StoredFrame, idPlace: number, absent: number): StoredFrame {
  return {
    ...stored,
    async read(selection) {
      const { count, columns, bonds } = await stored.read(new Map([...selection, [idPlace, 'number']]));
      const ids = columns.get(idPlace) as Numbers;
      const rows = Uint32Array.from(ids.keys()).filter((row) => ids[row] !== absent);
      const picked = [...columns].map(([place, column]) => [place, pickRows(column, rows)] as const);
      return { count: rows.length, columns: new Map(picked), bonds: bonds && bondsAmong(bonds, rows, count) };
    },
  };
}

export function* h5mdFrames(tree: Hdf5Tree, { group }: ReadOptions): Generator<StoredFrame> {
  const names = tree.groups('particles').filter((name) => tree.has(`particles/${name}/position`));
  const path = `particles/${chooseGroup(names, group)}`;
  const numbers = (info: DatasetInfo | undefined, ...ranges: [number, number][]) =>
    info ? Array.from(tree.read(info, ...ranges), Number) : [];
  const elementAt = (elementPath: string) => {
    const values = tree.dataset(`${elementPath}/value`);
    const clock = (name: string) => {
      const info = tree.dataset(`${elementPath}/${name}`);
      const stored = numbers(info);
      const offset = Number(tree.attribute(`${elementPath}/${name}`, 'offset').at(0) ?? 0);
      // One number is a fixed interval.
      return info?.shape.length === 0
        ? Array.from({ length: values?.shape[0] ?? 0 }, (_, i) => offset + i * stored[0])
        : stored;
    };
    const steps = clock('step');
    const info = values ?? tree.dataset(elementPath);
    return {
      info,
      scale: info ? tree.angstromScale(info) : 1,
      varies: values !== undefined,
      steps,
      times: clock('time'),
      places: new Map(steps.map((step, i) => [step, i])),
    };
  };
  const members = [...tree.groups(path), ...tree.datasets(path).map(({ name }) => name)].filter(
    (name) => name !== 'box',
  );
  const position = elementAt(`${path}/position`);
  const edges = elementAt(`${path}/box/edges`);
  const elements = members
    .map((name) => ({ name, ...elementAt(`${path}/${name}`) }))
    // Species that are mere numbers are types.
    .map((element) => (element.name === 'species' && !element.info?.names ? { ...element, name: 'type' } : element))
    .sort((a, b) => Number(b.name === 'position') - Number(a.name === 'position'));
  const [frames = 0, count = 0] = position.varies ? (position.info?.shape ?? []) : [1, position.info?.shape[0]];
  if (position.info) tree.requireWritten(position.info);
  const boundary = tree.attribute(`${path}/box`, 'boundary');
  const [a, b, c] = [0, 1, 2].map((axis) => boundary.at(axis) === 'periodic');
  const links = tree
    .datasets('connectivity')
    .filter(({ shape }) => shape.length === 2 && shape[1] === 2)
    .find((info) => (tree.referenced(info.path, 'particles_group') ?? `/${path}`) === `/${path}`);
  const ids = elements.find(({ name }) => name === 'id');
  // Where particles come and go, the id's fill value marks the places that hold none.
  const absent = ids?.info && tree.fillValue(ids.info);
  const unit =
    position.scale === 10
      ? [IN_ANGSTROMS]
      : tree.attribute(`${path}/position/value`, 'unit').map((name) => `positions in ${name}`);

  for (let frame = 0; frame < frames; frame++) {
    /** Elements may be written at other steps than positions are. */
    const placeIn = (element: typeof position) =>
      element.info?.shape[0] === frames && element.steps.at(frame) === position.steps.at(frame)
        ? frame
        : element.places.get(position.steps[frame]);
    const boxFrame = edges.varies ? (placeIn(edges) ?? 0) : undefined;
    const box = numbers(edges.info, ...only(boxFrame)).map((length) => length * edges.scale);
    const cell = cellOfEdges(edgesOf(box), [0, 0, 0], [a, b, c]);
    // Bonds name particles by their ids, if they have any.
    const bonds = () => {
      const rows =
        links &&
        ids &&
        new Map(numbers(ids.info, ...only(ids.varies ? (placeIn(ids) ?? 0) : undefined)).map((id, row) => [id, row]));
      return validBonds(
        numbers(links).map((end) => (rows ? (rows.get(end) ?? -1) : end)),
        count,
      );
    };
    const sources = elements.flatMap((element) => {
      const { info, varies, name, scale } = element;
      const place = varies ? placeIn(element) : undefined;
      return info?.shape[Number(varies)] === count && (!varies || place !== undefined)
        ? tree.sources(info, name, place, scale)
        : [];
    });
    const step = position.steps.at(frame)?.toString();
    const time = position.times
      .slice(frame, frame + 1)
      .map(spellTime)
      .at(0);
    const about = {
      format: 'H5MD',
      nature: 'atoms',
      hasFixedRows: absent === undefined,
      hasAllBonds: links !== undefined,
      notes: [`group ${groupNote(path.slice('particles/'.length), names)}`, ...unit],
      count,
      cell,
      step,
      time,
    } as const;
    const stored = frameOf({ ...about, bonds }, sources);
    const idPlace = sources.findIndex(({ name }) => name === 'id');
    yield absent === undefined || idPlace < 0 ? stored : withoutPlaceholders(stored, idPlace, absent);
  }
}
