/** A scene's description with every guess written in. Drawing it gives the same pixels. */
import { isDeepStrictEqual } from 'node:util';
import { formatSize } from '../core/image.js';
import { pickOptions, type Keys } from '../options/option.js';
import { VIEW_OPTIONS } from '../options/view.js';
import { listPasses } from '../render/pass-views.js';
import type { Layout } from '../scene/layout.js';
import { keyframesOf, type Tracks } from '../scene/motion.js';
import type { Scene } from '../scene/scene.js';
import type { View } from '../scene/view.js';
import { LAYER_KEYS, SCENE_VERSION } from './keys.js';
import { without } from './plan.js';

interface Node {
  readonly keys: Keys;
  readonly tracks: Tracks;
}

/** These keys have become layers and panels. */
const EXPANDED = ['facet', 'facetColor', 'with', 'hidden'];

function nodeOf(keys: Keys, tracks: Tracks): Node {
  return { keys: without(keys, (key) => keys[key] === undefined || key in tracks), tracks };
}

export function commonTo<T>([first, ...rest]: readonly Readonly<Record<string, T>>[]): Record<string, T> {
  return without(first, (key) => rest.some((other) => !isDeepStrictEqual(other[key], first[key])));
}

function spelled({ keys, tracks }: Node, lastFrame: number): Keys {
  const keyframes = keyframesOf(tracks, lastFrame);
  return { ...keys, ...(keyframes.length > 0 && { keyframes }) };
}

/**
 * Adds a list of members to a node. What they all have in common moves out to the node, and a lone member needs no
 * list.
 */
function withMembers(outer: Node, list: 'layers' | 'panels', members: readonly Node[], lastFrame: number): Node {
  const keys = commonTo(members.map((member) => member.keys));
  const tracks = commonTo(members.map((member) => member.tracks));
  const rest = members.map((member) =>
    spelled(
      { keys: without(member.keys, (key) => key in keys), tracks: without(member.tracks, (key) => key in tracks) },
      lastFrame,
    ),
  );
  return {
    keys: { ...outer.keys, ...keys, ...(members.length > 1 && { [list]: rest }) },
    tracks: { ...outer.tracks, ...tracks },
  };
}

/** Returns, for each panel, the view that each of its layers has before any keyframes move it. */
export function layerViews(scene: Scene, layout: Layout): View[][] {
  const passes = listPasses(scene);
  return scene.panels.map(({ layers }, panel) =>
    layers.map(
      ({ layer }) =>
        passes.find((pass) => pass.panel === panel && pass.layers.includes(layer))?.fittedView(layout) ??
        layout.views[panel],
    ),
  );
}

export function settledDescription(scene: Scene, layout: Layout): Keys {
  const { lastFrame } = scene;
  const views = layerViews(scene, layout);
  const panels = scene.panels.map((panel, i) => {
    const layers = panel.layers.map(({ layer, keys, tracks }, place) =>
      nodeOf(
        {
          ...without(pickOptions(LAYER_KEYS, keys), (key) => EXPANDED.includes(key)),
          ...layer.settled(views[i][place]),
        },
        tracks,
      ),
    );
    const view = panel.layers.some(({ layer }) => layer.isFramed)
      ? pickOptions(VIEW_OPTIONS, panel.options)
      : layout.pinned[i];
    const panelKeys = {
      ...without(panel.options as Keys, (key) => key in VIEW_OPTIONS),
      ...view,
      orbit: panel.orbit ?? panel.options.orbit,
    };
    return withMembers(nodeOf(panelKeys, panel.tracks), 'layers', layers, lastFrame);
  });
  const size = formatSize(layout.size).replace('×', 'x');
  const sceneKeys = {
    version: SCENE_VERSION,
    ...scene.options,
    size,
    columns: panels.length > 1 ? layout.columns : undefined,
  };
  return spelled(withMembers(nodeOf(sceneKeys, {}), 'panels', panels, lastFrame), lastFrame);
}
