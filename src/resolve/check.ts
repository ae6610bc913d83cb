/** Checks a description, and says where any mistake in it is. */
import { inputError } from '../core/errors.js';
import { didYouMean } from '../core/suggest.js';
import { quoted } from '../core/words.js';
import { complaintAbout, isObject, shown } from '../options/check.js';
import type { Option, Options, Keys } from '../options/option.js';
import { wholeNumber } from '../options/types.js';
import type { Tracks } from '../scene/motion.js';
import { LEVELS, PANEL_KEYS, SCENE_KEYS, SCENE_VERSION } from './keys.js';

/** The scene, a panel or a layer, with its own keys alone. */
export interface Part {
  /** Returns the name that messages give one of the part's keys. */
  readonly nameOf: (key: string) => string;
  readonly keys: Keys;
  readonly tracks: Tracks;
  readonly layers?: readonly Part[];
  readonly panels?: readonly Part[];
}

/** Gives the name of a key at a place such as `panels[1].layers[0].` */
export type Naming = (place: string, key: string) => string;

type Level = keyof typeof LEVELS;

const MOST_PARTS = 256;
const FRAME = wholeNumber(-(2 ** 31) + 2);
const INNER_PARTS = { scene: ['layers', 'panels'], panel: ['layers'], layer: [] } as const;

function checkedValue({ type }: Option, value: unknown, name: string): unknown {
  if (type.accepts(value)) return value;
  const parsed = typeof value === 'string' || typeof value === 'number' ? type.parse?.(String(value)) : undefined;
  if (type.accepts(parsed) && (typeof value === 'string' || typeof parsed === 'object')) return parsed;
  throw inputError(`${name} ${complaintAbout(type, value)}`);
}

/** Names the part that a misplaced key belongs to, or returns undefined for an unknown key. */
function ownerOf(key: string): string | undefined {
  if (Object.hasOwn(PANEL_KEYS, key) || key === 'layers') return 'a panel';
  if (Object.hasOwn(SCENE_KEYS, key) || key === 'panels') return 'the scene';
  return undefined;
}

function unknownKey(key: string, name: string, known: readonly string[]): Error {
  const owner = ownerOf(key);
  if (owner) return inputError(`${name} belongs to ${owner} as a whole, so it must stand further out`);
  if (/^(out|mesh|grid|report|html)$/.test(key))
    return inputError(`${name} names an output, which a scene never does: give --${key} to the command`);
  return inputError(`${name} is not a key of a scene.${didYouMean(key.replaceAll('-', ''), known)}`);
}

function checkedList(value: unknown, name: string, most: number): Record<string, unknown>[] {
  if (!Array.isArray(value) || value.length === 0 || !value.every(isObject))
    throw inputError(`${name} must be a list of one or more objects, not ${shown(value)}`);
  if (value.length > most) throw inputError(`${name} has ${value.length} members, which is over the limit of ${most}`);
  return value;
}

function checkedTracks(given: unknown, options: Options, place: string, naming: Naming): Tracks {
  const tracks: Record<string, Tracks[string][number][]> = {};
  const movable = Object.keys(options).filter((key) => options[key].canMove);
  checkedList(given, naming(place, 'keyframes'), 10_000).forEach(({ frame, ...values }, i) => {
    const nameOf = (key: string) => naming(`${place}keyframes[${i}].`, key);
    if (!FRAME.accepts(frame))
      throw inputError(`${nameOf('frame')} must be a whole number, with -1 for the last, not ${shown(frame)}`);
    for (const [key, value] of Object.entries(values)) {
      if (!movable.includes(key))
        throw inputError(
          `${nameOf(key)} cannot move.${didYouMean(key, movable) || ` These can: ${movable.join(', ')}`}`,
        );
      tracks[key] ??= [];
      if (tracks[key].some((other) => other.frame === frame))
        throw inputError(`${nameOf(key)} is given twice for frame ${frame}`);
      tracks[key].push({ frame, value: checkedValue(options[key], value, nameOf(key)) });
    }
  });
  const order = (frame: number) => (frame < 0 ? 2 ** 32 + frame : frame);
  for (const track of Object.values(tracks)) track.sort((a, b) => order(a.frame) - order(b.frame));
  return tracks;
}

function checkedPart(given: Keys, level: Level, place: string, naming: Naming): Part {
  const options = LEVELS[level];
  const nameOf = (key: string) => naming(place, key);
  const others: string[] = [...INNER_PARTS[level], 'keyframes'];
  const keys: Record<string, unknown> = {};
  for (const [key, value] of Object.entries(given)) {
    if (value === undefined || value === null || others.includes(key)) continue;
    if (!Object.hasOwn(options, key)) throw unknownKey(key, nameOf(key), [...Object.keys(options), ...others]);
    keys[key] = checkedValue(options[key], value, nameOf(key));
    const rival = options[key].conflicts?.find((other) => given[other] != null);
    if (rival) throw inputError(`${nameOf(key)} cannot be used with ${nameOf(rival)}`);
  }
  const inner = (key: string, innerLevel: Level) =>
    given[key] == null
      ? undefined
      : checkedList(given[key], nameOf(key), MOST_PARTS).map((part, i) =>
          checkedPart(part, innerLevel, `${place}${key}[${i}].`, naming),
        );
  const tracks = given.keyframes == null ? {} : checkedTracks(given.keyframes, options, place, naming);
  return { nameOf, keys, tracks, layers: inner('layers', 'layer'), panels: inner('panels', 'panel') };
}

export function checkDescription(given: unknown, naming: Naming = (place, key) => quoted(place + key)): Part {
  if (!isObject(given)) throw inputError(`a scene's description must be an object, not ${shown(given)}`);
  const { version = SCENE_VERSION } = given;
  if (version !== SCENE_VERSION)
    throw inputError(
      `${naming('', 'version')} is ${shown(version)}, and this release of Flurry reads scenes of version ${SCENE_VERSION}`,
    );
  return checkedPart({ ...given, version: undefined, $schema: undefined }, 'scene', '', naming);
}
