/** Turns a command's flags into a description. Flags overrule the outer keys of a scene file. */
import { inputError } from '../core/errors.js';
import { isObject } from '../options/check.js';
import { flagOf, pickOptions, Sweep, type Keys } from '../options/option.js';
import { checkDescription, type Part } from './check.js';
import { readSceneFile } from './file.js';
import { SCENE_KEYS } from './keys.js';
import { without } from './plan.js';

export const isSceneFile = (name: unknown) => typeof name === 'string' && /\.json$/i.test(name);

function keysOf(flags: Keys): Keys {
  const keys: Keys = pickOptions(SCENE_KEYS, flags);
  const sweeps = Object.entries(keys).flatMap(([key, value]) =>
    value instanceof Sweep ? [[key, value.ends] as const] : [],
  );
  const keyframes = [0, -1].map((frame, end) => ({
    frame,
    ...Object.fromEntries(sweeps.map(([key, ends]) => [key, ends[end]])),
  }));
  return { ...without(keys, (key) => keys[key] instanceof Sweep), ...(sweeps.length > 0 && { keyframes }) };
}

function flagAt(place: string, key: string): string {
  const layer = /^layers\[(\d+)/.exec(place)?.[1];
  return `${Object.hasOwn(SCENE_KEYS, key) ? flagOf(key, SCENE_KEYS[key]) : key}${layer === undefined ? '' : ` in layer ${Number(layer) + 1}`}`;
}

function overruled(file: Keys, flags: Keys, flagKeys: Keys): Keys {
  const listOf = (value: unknown): unknown[] => (value === undefined ? [] : [value].flat());
  // A size on paper replaces the file's sizes in pixels.
  const isReplaced = (key: string) =>
    flags[key] !== undefined ||
    (/^(size|fontSize)$/.test(key) && (flags.printSize ?? flags.dpi) !== undefined) ||
    (key === 'scene' && flags.input !== undefined);
  const kept = listOf(file.keyframes).map((keyframe) =>
    isObject(keyframe) ? without(keyframe, isReplaced) : keyframe,
  );
  const keyframes = [...kept, ...listOf(flagKeys.keyframes)];
  if (flagKeys.layers && file.panels) throw inputError('--layer cannot add to a scene file that has panels');
  const layers = flagKeys.layers ? [...listOf(file.layers ?? {}), ...listOf(flagKeys.layers)] : file.layers;
  return {
    ...without(file, isReplaced),
    ...flagKeys,
    ...(flagKeys.param !== undefined && { param: [...listOf(file.param), ...listOf(flagKeys.param)] }),
    layers,
    keyframes: keyframes.length > 0 ? keyframes : file.keyframes,
  };
}

/** `flags.layers` holds the flags after each --layer. */
export async function describeFlags(given: Keys): Promise<Part> {
  const path = given.scene as string;
  const flags = isSceneFile(path) ? { ...given, scene: undefined } : given;
  const flagKeys = { ...keysOf(flags), layers: (given.layers as Keys[] | undefined)?.map(keysOf) };
  if (!isSceneFile(path)) return checkDescription(flagKeys, flagAt);
  const naming = (place: string, key: string) =>
    place === '' && key in flagKeys && key !== 'layers' && key !== 'keyframes'
      ? flagAt(place, key)
      : `"${place}${key}" in ${path}`;
  return checkDescription(overruled(await readSceneFile(path), flags, flagKeys), naming);
}

/** Returns a part and all the parts within it. */
export function partsIn(part: Part): Part[] {
  return [part, ...[...(part.layers ?? []), ...(part.panels ?? [])].flatMap(partsIn)];
}
