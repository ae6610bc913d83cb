/** Names that tell apart the layers which come from one input, in a legend and along the axes. */
import type { Survey } from '../layer.js';
import type { PlacedLayer, Scene } from '../scene.js';
import { isPlain, type Legend } from './legend.js';
import type { Ruler } from './ticks.js';

const MOST_TITLES = 3;

/** The legend's entry for a layer that has one colour, or a layer's colour bar, whose `color` is its key. */
interface Entry {
  readonly name: string;
  readonly color: string;
  readonly place: number;
  /** The layer's columns along the axes, and its conditions. */
  readonly traits: readonly string[];
}

function traitsOfLayer({ layer, keys }: PlacedLayer): string[] {
  const conditions = [keys.where ?? []].flat() as string[];
  return [...(layer.rulers ?? []).map(({ title }) => title), ...conditions];
}

function entryOf(legend: Legend, placed: PlacedLayer, place: number): Entry | undefined {
  if (!isPlain(legend) || !('swatches' in legend)) return undefined;
  const [[name, color]] = legend.swatches;
  return { name, color: color.join(), place, traits: traitsOfLayer(placed) };
}

/** Names an entry by the traits that it has in every panel, and that some namesake of another colour lacks. */
function nameAmong(entry: Entry, entries: readonly Entry[]): string {
  const namesakes = entries.filter(({ name }) => name === entry.name);
  const isInAll = (some: readonly Entry[], trait: string) => some.every(({ traits }) => traits.includes(trait));
  const traitsOf = ({ color, traits }: Entry) => {
    const facets = namesakes.filter((other) => other.color === color);
    return traits.filter((trait) => isInAll(facets, trait) && !isInAll(namesakes, trait)).join(', ');
  };
  const others = namesakes.filter(({ color }) => color !== entry.color);
  const telling = traitsOf(entry);
  if (!others.some((other) => traitsOf(other) === telling)) return telling || entry.name;
  const { place } = namesakes.find(({ color }) => color === entry.color) ?? entry;
  return `${entry.name}, layer ${place + 1}`;
}

/** Returns the legends of a panel's layers. Colour bars with one title get what sets their layers apart after it. */
function withDistinctBars(layers: readonly PlacedLayer[], surveys: readonly Survey[]): Legend[][] {
  const barOf = ({ title, key }: Legend, place: number): Entry => ({
    name: title,
    color: key,
    place,
    traits: [layers[place].layer.name, ...traitsOfLayer(layers[place])],
  });
  const found = surveys.map(({ legends = [] }) => legends);
  const bars = found.flatMap((legends, place) => legends.flatMap((each) => ('ramp' in each ? barOf(each, place) : [])));
  return found.map((legends, place) =>
    legends.map((legend) => {
      const { title, key } = legend;
      if (!('ramp' in legend) || !bars.some(({ name, color }) => name === title && color !== key)) return legend;
      const name = nameAmong(barOf(legend, place), bars);
      return { ...legend, title: name === title || name.startsWith(`${title}, `) ? name : `${title}, ${name}` };
    }),
  );
}

/** Returns each layer's legends, panel by panel. No two colours in the list of layers have one name. */
export function distinctLegends({ panels }: Scene, surveys: readonly (readonly Survey[])[]): Legend[][][] {
  const found = surveys.map((inPanel, panel) =>
    withDistinctBars(panels[panel].layers, inPanel).map((legends, place) =>
      legends.map((legend) => ({ legend, entry: entryOf(legend, panels[panel].layers[place], place) })),
    ),
  );
  const entries = found.flat(2).flatMap(({ entry }) => entry ?? []);
  const names = new Map<string, string>();
  const renamed = ({ legend, entry }: (typeof found)[number][number][number]): Legend => {
    if (!entry || !('swatches' in legend)) return legend;
    const key = JSON.stringify([entry.name, entry.color]);
    const name = names.get(key) ?? nameAmong(entry, entries);
    names.set(key, name);
    return { ...legend, swatches: [[name, legend.swatches[0][1]]] };
  };
  return found.map((inPanel) => inPanel.map((inLayer) => inLayer.map(renamed)));
}

/** Returns the first layer's rulers. Where other layers draw other columns of its input, the titles list those too. */
export function rulersOf(layers: readonly PlacedLayer[]): Ruler[] | undefined {
  const first = layers.find(({ layer }) => layer.rulers)?.layer;
  const alike = layers.filter(({ layer }) => layer.name === first?.name);
  return first?.rulers?.map((ruler, axis) => {
    const titles = [...new Set(alike.flatMap(({ layer }) => layer.rulers?.at(axis)?.title ?? []))];
    return {
      ...ruler,
      title: [...titles.slice(0, MOST_TITLES), ...(titles.length > MOST_TITLES ? ['…'] : [])].join(', '),
    };
  });
}
