/** H5MD: each element of a group of particles is one array, or a group with an array for each frame. */
import { vectorAt } from '../../core/vector.js';
import { cellOfEdges } from '../../data/frame.js';
import { spacedAxes } from '../../data/volume.js';
import { frameOf, spellTime, validBonds } from '../columns.js';
import type { ReadOptions, StoredFrame } from '../format.js';
import { chooseGroup, groupNote, type DatasetInfo, type Hdf5Tree } from './tree.js';

export function* h5mdFrames(tree: Hdf5Tree, { group }: ReadOptions): Generator<StoredFrame> {
  const names = tree.groups('particles').filter((name) => tree.has(`particles/${name}/position`));
  const path = `particles/${chooseGroup(names, group)}`;
  const numbers = (info: DatasetInfo | undefined, ...ranges: [number, number][]) =>
    info ? Array.from(tree.read(info, ...ranges), Number) : [];
  const elementAt = (own: string) => {
    const values = tree.dataset(`${own}/value`);
    const clock = (name: string) => {
      const info = tree.dataset(`${own}/${name}`);
      const [stored, offset] = [numbers(info), Number(tree.attribute(`${own}/${name}`, 'offset').at(0) ?? 0)];
      // One number is a fixed interval.
      return info?.shape.length === 0
        ? Array.from({ length: values?.shape[0] ?? 0 }, (_, i) => offset + i * stored[0])
        : stored;
    };
    const steps = clock('step');
    return {
      info: values ?? tree.dataset(own),
      varies: values !== undefined,
      steps,
      times: clock('time'),
      places: new Map(steps.map((step, i) => [step, i])),
    };
  };
  const members = [...tree.groups(path), ...tree.datasets(path).map(({ name }) => name)].filter(
    (name) => name !== 'box',
  );
  const [position, edges] = [elementAt(`${path}/position`), elementAt(`${path}/box/edges`)];
  const elements = members
    .map((name) => ({ name: name === 'species' ? 'type' : name, ...elementAt(`${path}/${name}`) }))
    .sort((a, b) => Number(b.name === 'position') - Number(a.name === 'position'));
  const [frames = 0, count = 0] = position.varies ? (position.info?.shape ?? []) : [1, position.info?.shape[0]];
  const boundary = tree.attribute(`${path}/box`, 'boundary');
  const [a, b, c] = [0, 1, 2].map((axis) => boundary.at(axis) === 'periodic');
  const links = tree.datasets('connectivity').find(({ shape }) => shape.length === 2 && shape[1] === 2);
  const unit = tree.attribute(`${path}/position/value`, 'unit').map((name) => `positions in ${name}`);

  for (let frame = 0; frame < frames; frame++) {
    /** Elements may be written at other steps than positions are. */
    const placeIn = (element: typeof position) =>
      element.info?.shape[0] === frames && element.steps.at(frame) === position.steps.at(frame)
        ? frame
        : element.places.get(position.steps[frame]);
    const boxFrame = edges.varies ? (placeIn(edges) ?? 0) : undefined;
    const box = numbers(edges.info, ...(boxFrame === undefined ? [] : [[boxFrame, boxFrame + 1] as [number, number]]));
    const cell = cellOfEdges(box.length === 3 ? spacedAxes(vectorAt(box, 0)).flat() : box, [0, 0, 0], [a, b, c]);
    const sources = elements.flatMap((element) => {
      const { info, varies, name } = element;
      const place = varies ? placeIn(element) : undefined;
      return info?.shape[Number(varies)] === count && (!varies || place !== undefined)
        ? tree.sources(info, name, place)
        : [];
    });
    const [step, time] = [
      position.steps.at(frame)?.toString(),
      position.times
        .slice(frame, frame + 1)
        .map(spellTime)
        .at(0),
    ];
    const about = {
      format: 'H5MD',
      nature: 'atoms',
      hasFixedRows: true,
      notes: [`group ${groupNote(path.slice(10), names)}`, ...unit],
      count,
      cell,
      step,
      time,
    } as const;
    yield frameOf({ ...about, bonds: () => validBonds(numbers(links), count) }, sources);
  }
}
