/** Hands each key down to the layers that it is for. */
import { parseColor } from '../core/color.js';
import { inputError } from '../core/errors.js';
import { pickOptions, type Keys } from '../options/option.js';
import { PANEL_OPTIONS, SCENE_OPTIONS, type PanelOptions } from '../options/scene.js';
import type { Tracks } from '../scene/motion.js';
import type { Part } from './check.js';

export interface LayerPlan {
  /** The layer's keys, including those of its panel and its scene, and the first values of any that move. */
  readonly keys: Keys;
  readonly tracks: Tracks;
  /** The parts whose keys the layer takes, from the outermost. */
  readonly parts: readonly Part[];
  /** The layer's place in its panel as that was described, before any layer was hidden or left out of a facet. */
  readonly place: number;
}

export interface PanelPlan {
  readonly options: PanelOptions;
  readonly tracks: Tracks;
  readonly layers: readonly LayerPlan[];
}

/** The opacity of a wall that is given no colour. An opaque one would hide what is inside it. */
const WALL_OPACITY = 0.3;

export function without<T>(
  values: Readonly<Record<string, T>>,
  isLeftOut: (key: string) => boolean,
): Record<string, T> {
  return Object.fromEntries(Object.entries(values).filter(([key]) => !isLeftOut(key)));
}

/**
 * Merges the keys of nested parts, from the outermost. An input replaces a built-in scene from further out, and the
 * other way round.
 */
export function handedDown(parts: readonly Part[]): Pick<Part, 'keys' | 'tracks'> {
  let keys: Keys = {};
  let tracks: Tracks = {};
  for (const part of parts) {
    const { input, scene } = part.keys;
    if (input !== undefined && scene !== undefined)
      throw inputError(`two things to draw were given: ${part.nameOf('scene')} and ${part.nameOf('input')}`);
    const where = [keys.where ?? [], part.keys.where ?? []].flat();
    keys = {
      ...keys,
      ...((input ?? scene) !== undefined && { input, scene }),
      ...part.keys,
      where: where.length > 1 ? where : where[0],
    };
    tracks = { ...without(tracks, (key) => key in part.keys), ...part.tracks };
  }
  const first = Object.fromEntries(Object.entries(tracks).map(([key, track]) => [key, track[0].value]));
  return { keys: without({ ...keys, ...first }, (key) => (first[key] ?? keys[key]) === undefined), tracks };
}

/** Makes the mesh layer for `--with FILE` or `--with FILE=COLOUR`. */
function wallOf(given: string, { keys, place }: LayerPlan): LayerPlan {
  const [, path = given, color = ''] = /^(.*)=([^=]*)$/.exec(given) ?? [];
  const look = parseColor(color) ? { input: path, color } : { input: given, alpha: WALL_OPACITY };
  return {
    keys: { ...pickOptions({ ...SCENE_OPTIONS, ...PANEL_OPTIONS }, keys), style: 'mesh', ...look },
    tracks: {},
    parts: [],
    place,
  };
}

/**
 * Returns, for each layer of a panel, the parts whose keys it takes. A panel with no list of layers is itself one
 * layer.
 */
export function layersUnder(outer: readonly Part[]): (readonly Part[])[] {
  return outer.findLast((part) => part.layers)?.layers?.map((layer) => [...outer, layer]) ?? [outer];
}

function panelPlan(outer: readonly Part[]): PanelPlan {
  const panel = handedDown(outer);
  const layers = layersUnder(outer)
    .map((parts, place) => ({ ...handedDown(parts), parts, place }))
    .map((layer) => ({ ...layer, tracks: without(layer.tracks, (key) => key in PANEL_OPTIONS) }))
    .filter(({ keys }) => !keys.hidden);
  if (layers.length === 0) throw inputError('every layer is hidden, so there is nothing to draw');
  const walls = new Set(layers.flatMap(({ keys }) => [keys.with ?? []].flat() as string[]));
  return {
    options: pickOptions(
      PANEL_OPTIONS,
      without(panel.keys, (key) => key in panel.tracks),
    ),
    tracks: without(panel.tracks, (key) => !(key in PANEL_OPTIONS)),
    layers: [...layers, ...[...walls].map((wall) => wallOf(wall, layers[0]))],
  };
}

export function planPanels(scene: Part): PanelPlan[] {
  return scene.panels?.map((panel) => panelPlan([scene, panel])) ?? [panelPlan([scene])];
}
