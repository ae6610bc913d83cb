/** Converts between a scene's description as people write it, and the flat form in which it is edited. */
import type { Size } from '../core/image.js';
import { isObject } from '../options/check.js';
import { pickOptions, type Keys, type Options } from '../options/option.js';
import { PANEL_OPTIONS, SCENE_OPTIONS } from '../options/scene.js';
import type { Part } from '../resolve/check.js';
import { LAYER_KEYS } from '../resolve/keys.js';
import { handedDown, layersUnder, without } from '../resolve/plan.js';
import { commonTo } from '../resolve/settled.js';
import { keyframesOf } from '../scene/motion.js';
import type { EditedLayer, EditedScene, Keyframe } from './protocol.js';

/** Returns a value as its flag's text. */
export function spellValue(value: unknown): string {
  if (!isObject(value)) return String(value);
  const { width, height } = value as Partial<Size>;
  if (typeof width === 'number') return `${width}x${height}`;
  return Object.entries(value)
    .map((entry) => entry.join('='))
    .join();
}

function ownKeys(parts: readonly Part[], options: Options): EditedLayer {
  const { keys, tracks } = handedDown(parts);
  // Passing −1 as the last frame leaves frames that count from the end as they are.
  const keyframes = keyframesOf(
    without(tracks, (key) => !(key in options)),
    -1,
  ) as Keyframe[];
  const still = without(pickOptions(options, keys), (key) => key in tracks);
  return { ...still, ...(keyframes.length > 0 && { keyframes }) };
}

function layerOf(parts: readonly Part[]): EditedLayer {
  const depthOf = (key: string) => parts.findLastIndex(({ keys }) => key in keys);
  const areRivals = (key: string, other: string) =>
    (key === 'color' && other === 'facetColor') || LAYER_KEYS[key].conflicts?.includes(other) === true;
  // When two keys conflict, the more deeply nested one wins.
  const isOverruled = (key: string) =>
    key in LAYER_KEYS &&
    Object.keys(LAYER_KEYS).some(
      (other) => (areRivals(key, other) || areRivals(other, key)) && depthOf(other) > depthOf(key),
    );
  const layer = without(ownKeys(parts, LAYER_KEYS), isOverruled);
  const param = ([layer.param ?? []].flat() as (string | Keys)[]).flatMap((part) =>
    typeof part === 'string' ? part : Object.entries(part).map((entry) => entry.join('=')),
  );
  return { ...layer, ...(param.length > 0 && { param }) };
}

export function editedScene(scene: Part): EditedScene {
  const panels = (scene.panels?.map((panel) => [scene, panel]) ?? [[scene]]).map((outer) => ({
    ...ownKeys(outer, PANEL_OPTIONS),
    layers: layersUnder(outer).map(layerOf),
  }));
  const { size, ...keys } = pickOptions(SCENE_OPTIONS, scene.keys);
  return { ...keys, ...(size && { size: spellValue(size) }), panels };
}

/** Nests members under `outer`. What they all have in common moves out to it, and a lone member needs no list. */
function withMembers(outer: EditedLayer, list: 'layers' | 'panels', members: readonly EditedLayer[]): EditedLayer {
  const common: EditedLayer = commonTo(members);
  const keyframes = [...(outer.keyframes ?? []), ...(common.keyframes ?? [])];
  return {
    ...without(outer, (key) => key === list),
    ...common,
    ...(keyframes.length > 0 && { keyframes }),
    ...(members.length > 1 && { [list]: members.map((member) => without(member, (key) => key in common)) }),
  };
}

/** The shortest description of the same scene. */
export function compacted(scene: EditedScene): Keys {
  return withMembers(
    scene,
    'panels',
    scene.panels.map((panel) => withMembers(panel, 'layers', panel.layers)),
  );
}

/** Returns the layer with `change` applied to its own keys and to those of each of its keyframes. */
export function withEachKey(layer: EditedLayer, change: (keys: Keys) => Keys): EditedLayer {
  const { keyframes: given = [], ...still } = layer;
  const keyframes = given
    .map(({ frame, ...keys }) => ({ frame, ...change(keys) }))
    .filter((keyframe) => Object.keys(keyframe).length > 1);
  return { ...change(still), ...(keyframes.length > 0 && { keyframes }) };
}

const IN_PIXELS = ['radius', 'radiusScale', 'minRadius', 'smoothing'];

/** Returns the same picture at another size, with whatever is measured in pixels scaled to match. */
export function resized(scene: EditedScene, from: Size, to: Size): EditedScene {
  const factor = Math.min(to.width / from.width, to.height / from.height);
  function grown(key: string, value: unknown): unknown {
    if (key === 'spread') return Math.round(Number(value) * factor);
    const pixels = IN_PIXELS.includes(key) ? /^(.*?)\s*px$/i.exec(String(value))?.[1] : undefined;
    return pixels === undefined ? value : `${Number(pixels) * factor}px`;
  }
  const grownAll = (keys: Keys) =>
    Object.fromEntries(Object.entries(keys).map(([key, value]) => [key, grown(key, value)]));
  const { fontSize } = scene;
  return {
    ...without(scene, (key) => key === 'printSize' || key === 'dpi'),
    size: spellValue(to),
    fontSize: fontSize === undefined ? undefined : Math.min(2000, Math.max(4, Number(fontSize) * factor)),
    panels: scene.panels.map((panel) => ({
      ...panel,
      layers: panel.layers.map((layer) => withEachKey(layer, grownAll)),
    })),
  };
}
