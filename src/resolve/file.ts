/** Scene files, whose paths are relative to the file. */
import { dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { inputError, messageOf } from '../core/errors.js';
import { readText, writeJson } from '../formats/files.js';
import { isInput, pathOf } from '../formats/inputs.js';
import { isObject } from '../options/check.js';
import type { Keys } from '../options/option.js';
import { isWgsl } from '../options/scene.js';
import { SCENE_KEYS } from './keys.js';

/**
 * Returns the description with `change` applied to each path, and to each piece of data that stands in place of one.
 */
export function withPaths(description: Keys, change: (path: unknown) => unknown): Keys {
  const changed = (key: string, value: unknown): unknown => {
    if (/^(layers|panels)$/.test(key) && Array.isArray(value))
      return value.map((part: unknown) => (isObject(part) ? withPaths(part, change) : part));
    const isCode = key === 'step' && description.stepName !== undefined;
    const isPath =
      key === 'scene' ? isWgsl(value) : Object.hasOwn(SCENE_KEYS, key) && SCENE_KEYS[key].isPath && !isCode;
    if (!isPath || value == null) return value;
    return Array.isArray(value) && isInput(value[0]) ? value.map(change) : change(value);
  };
  return Object.fromEntries(Object.entries(description).map(([key, value]) => [key, changed(key, value)]));
}

export async function readSceneFile(path: string): Promise<Keys> {
  const text = await readText(path);
  let parsed: unknown;
  try {
    parsed = JSON.parse(text);
  } catch (error) {
    const before = /position (\d+)/.exec(messageOf(error))?.[1];
    const line = before && `, at line ${text.slice(0, Number(before)).split('\n').length}`;
    throw inputError(`${path} is not JSON${line ?? ''}: ${messageOf(error)}`, error);
  }
  if (!isObject(parsed)) throw inputError(`${path} must hold one object, with the keys of a scene`);
  if ('solids' in parsed) throw inputError(`${path} is an optical scene, which \`render photons --input\` takes`);
  return withPaths(parsed, (input) =>
    typeof input !== 'string' || input === '-' || isAbsolute(input) ? input : join(dirname(path), input),
  );
}

export async function writeSceneFile(path: string, description: Keys): Promise<void> {
  const spelled = (input: unknown) => {
    if (typeof input !== 'string' && !(input instanceof URL))
      throw inputError('a scene of data in memory cannot be saved, since it has no file to name');
    return input === '-' ? input : relative(dirname(resolve(path)), pathOf(input)).replaceAll(sep, '/');
  };
  await writeJson(path, withPaths(description, spelled));
}
