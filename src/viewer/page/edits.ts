/** Edits of a scene. Each returns a new one. */
import { sweepEnds, type Keys } from '../../options/option.js';
import { keyframeIndex, MOVING_STILL_FRAMES, type Moment } from '../../scene/motion.js';
import {
  VIEW_KEYS,
  type Control,
  type EditedLayer,
  type EditedPanel,
  type EditedScene,
  type Keyframe,
  type KeyLevel,
  type LayerPlace,
} from '../protocol.js';

/** A new column or scale along an axis makes the old window meaningless. */
const REFITTING = ['x', 'y', 'z', 'xScale', 'yScale'];
/** The keys that describe the colour's column, and are dropped when that changes. */
const OF_COLOR = ['colorTitle', 'colorRange'];

export const isKeyed = ({ keyframes = [] }: EditedLayer, key: string) => keyframes.some((keyframe) => key in keyframe);

/** Returns a key's value at a moment, or undefined between the keyframes of a key that moves. */
export function valueIn(part: EditedLayer, key: string, moment: Moment): unknown {
  if (!isKeyed(part, key)) return part[key];
  return part.keyframes?.find((keyframe) => key in keyframe && keyframeIndex(keyframe, moment) === moment.frame)?.[key];
}

function defined<T extends Keys>(keys: T): T {
  return Object.fromEntries(Object.entries(keys).filter(([, value]) => value !== undefined)) as T;
}

function withKeyframes<T extends EditedLayer>(part: T, keyframes: readonly Keyframe[]): T {
  const kept = keyframes.map(defined).filter((keyframe) => Object.keys(keyframe).length > 1);
  return defined({ ...part, keyframes: kept.length > 0 ? kept : undefined });
}

/** Removes some keys from a part and from its keyframes. */
export function withoutKeys<T extends EditedLayer>(part: T, keys: readonly string[]): T {
  const none = Object.fromEntries(keys.map((key) => [key, undefined]));
  return withKeyframes(
    { ...part, ...none },
    (part.keyframes ?? []).map((keyframe) => ({ ...keyframe, ...none })),
  );
}

/** Sets keys in the keyframe at this moment. A key that loses its last keyframe keeps that value. */
export function withKeyframe<T extends EditedLayer>(part: T, keys: Keys, moment: Moment): T {
  const { keyframes = [] } = part;
  const isHere = (keyframe: Keyframe) => keyframeIndex(keyframe, moment) === moment.frame;
  const here = { ...Object.assign({ frame: moment.frame }, ...keyframes.filter(isHere)), ...keys } as Keyframe;
  const all = [...keyframes.filter((keyframe) => !isHere(keyframe)), here].sort(
    (a, b) => keyframeIndex(a, moment) - keyframeIndex(b, moment),
  );
  const moving = withKeyframes(part, all);
  const still = Object.keys(keys).map((key) => [key, isKeyed(moving, key) ? undefined : valueIn(part, key, moment)]);
  return defined({ ...moving, ...(Object.fromEntries(still) as Keys) });
}

/** Sets some keys. A key that moves gets a keyframe at this moment. */
export function withKeys<T extends EditedLayer>(part: T, keys: Keys, moment: Moment): T {
  return Object.entries(keys).reduce(
    (edited, [key, value]) =>
      isKeyed(edited, key) ? withKeyframe(edited, { [key]: value }, moment) : defined({ ...edited, [key]: value }),
    part,
  );
}

export function withPanel(
  scene: EditedScene,
  panel: number,
  change: (before: EditedPanel) => EditedPanel,
): EditedScene {
  return { ...scene, panels: scene.panels.with(panel, change(scene.panels[panel])) };
}

export function partAt(scene: EditedScene, { panel, layer }: LayerPlace, level: KeyLevel): EditedLayer {
  return { scene, panel: scene.panels[panel], layer: scene.panels[panel].layers[layer] }[level];
}

export function withPart(
  scene: EditedScene,
  { panel, layer }: LayerPlace,
  level: KeyLevel,
  change: <T extends EditedLayer>(before: T) => T,
): EditedScene {
  if (level === 'scene') return change(scene);
  return withPanel(scene, panel, (before) =>
    level === 'panel' ? change(before) : { ...before, layers: before.layers.with(layer, change(before.layers[layer])) },
  );
}

/** Writes in the number of frames once a scene has keyframes, or a still's timeline would end at its last one. */
export function withTimeline(scene: EditedScene, { last }: Moment): EditedScene {
  const isMoving = scene.panels.some((panel) => [panel, ...panel.layers].some(({ keyframes }) => keyframes));
  const isGiven = ['frames', 'start', 'stride'].some((key) => key in scene);
  return isMoving && !isGiven ? { frames: last > 0 ? last + 1 : MOVING_STILL_FRAMES, ...scene } : scene;
}

/** Drops the keys that a change of `name` makes stale. A dropped title implied axes or a legend, and those stay. */
function withoutStaleKeys(given: EditedScene, place: LayerPlace, name: string): EditedScene {
  let scene = given;
  const title = `${name}Title`;
  if (name === 'color') {
    if (title in partAt(scene, place, 'layer')) scene = { legend: true, ...scene };
    return withPart(scene, place, 'layer', (layer) => withoutKeys(layer, OF_COLOR));
  }
  if (!REFITTING.includes(name)) return scene;
  return withPart(scene, place, 'panel', (panel) =>
    withoutKeys({ ...(title in panel && { axes: true }), ...panel }, [title, ...VIEW_KEYS]),
  );
}

/** Sets a control's value. As in a flag, A:B moves it from the first frame to the last. */
export function withValue(scene: EditedScene, place: LayerPlace, control: Control, value: unknown, moment: Moment) {
  const { name, level, canMove } = control;
  const ends = canMove && typeof value === 'string' ? sweepEnds(value) : undefined;
  return withPart(withoutStaleKeys(scene, place, name), place, level, (part) => {
    if (!ends) return withKeys(part, { [name]: value }, moment);
    const still = withoutKeys(part, [name]);
    const sweep = [0, -1].map((frame, end) => ({ frame, [name]: ends[end] }));
    return withKeyframes(still, [...(still.keyframes ?? []), ...sweep]);
  });
}
