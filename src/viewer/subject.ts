/** What a viewer shows, and which of its options a page may change. None of those names a file or holds code. */
import { resolve } from 'node:path';
import { inputError } from '../core/errors.js';
import type { Size } from '../core/image.js';
import { quoted } from '../core/words.js';
import type { Backend } from '../gpu/backend.js';
import { flagOf, type Options } from '../options/option.js';
import { withPaths } from '../resolve/file.js';
import { describeFlags, isSceneFile } from '../resolve/flags.js';
import { resolveScene } from '../resolve/resolve.js';
import type { Scene } from '../scene/scene.js';
import { Sources } from '../scene/sources.js';
import { VIEW_CHANGES, type Changes, type Control } from './protocol.js';

export type Flags = Readonly<Record<string, unknown>>;

export interface Subject {
  /** The options that the command has, and their values. */
  readonly options: Options;
  readonly flags: Flags;
  /** The options that the panel has, by heading. */
  readonly groups: Readonly<Record<string, readonly string[]>>;
  readonly ranges?: Readonly<Record<string, readonly [number, number]>>;
  /** The scene that the command would draw. */
  build(flags: Flags): Promise<Scene>;
}

export const PARTICLE_CONTROLS = {
  Rows: ['where', 'x', 'y', 'z'],
  Colour: ['color', 'colormap', 'palette', 'colorScale', 'colorRange', 'background'],
  Size: ['radius', 'alpha', 'area'],
  Style: ['style', 'shading', 'bonds', 'quality', 'perspective', 'shadows', 'occlusion', 'cell'],
  Aggregate: ['aggregate', 'smoothing'],
  Figure: ['xScale', 'yScale', 'axes', 'legend', 'names', 'tripod', 'label'],
};

export const VOLUME_CONTROLS = {
  Surface: ['iso', 'cap', 'color', 'alpha', 'background'],
  Mesh: ['smooth', 'simplify', 'largest'],
  Style: ['quality', 'perspective', 'shadows', 'occlusion'],
};

export async function subjectOf(given: Flags, options: Options, renderer: Backend): Promise<Subject> {
  // With whole paths, the copied command works in any folder.
  const whole = (path: unknown) => (path === '-' ? path : resolve(path as string));
  const flags = { ...withPaths(given, whole), ...(isSceneFile(given.scene) && { scene: whole(given.scene) }) };
  const sources = new Sources({ renderer: () => Promise.resolve(renderer) }, true);
  const build = async (own: Flags, isLenient = true) => {
    sources.forget('draft', 8);
    return resolveScene(await describeFlags(own), sources, isLenient);
  };
  const [{ layer }] = (await build(flags, false)).panels[0].layers;
  const groups = layer.isMeasured ? VOLUME_CONTROLS : layer.isFramed ? {} : PARTICLE_CONTROLS;
  return { options, flags, groups, ranges: layer.ranges?.(), build };
}

/** A value as its flag's text. */
export function spellValue(value: unknown): string {
  const { width, height } = Object(value) as Partial<Size>;
  return width === undefined ? String(value) : `${width}x${height}`;
}

/** An option whose value may be left out is a switch here, unless the command gave it one. */
export function controlsOf({ groups, options, flags, ranges }: Subject, columns: readonly string[]): Control[] {
  const suggestions: Partial<Record<string, readonly string[]>> = {
    ...{ x: columns, y: columns, z: ['none', ...columns], radius: ['2px', ...columns], alpha: columns, area: columns },
    color: columns.length > 0 ? [...columns, 'density'] : [],
    colormap: ['viridis', 'magma', 'inferno', 'turbo', 'cividis', 'RdBu'],
    palette: ['tab10', 'tab20', 'Set1', 'Set2', 'Dark2'],
    background: ['white', 'black', 'transparent'],
    bonds: ['auto', 'none'],
    aggregate: ['count', ...['mean', 'sum', 'by'].flatMap((kind) => columns.map((name) => `${kind}:${name}`))],
    smoothing: ['auto', '3px', ...columns],
  };
  return Object.entries(groups).flatMap(([group, names]) =>
    names.map((name) => {
      const [option, own] = [options[name], flags[name]];
      const isSwitch = option.type.accepts(true) && typeof (own ?? false) === 'boolean';
      const value = isSwitch ? Boolean(own ?? option.default) : own === undefined ? '' : spellValue(own);
      return {
        name,
        group,
        value,
        help: `${flagOf(name, option)}: ${option.help}`,
        choices: option.type.choices,
        suggestions: suggestions[name],
        range: ranges?.[name],
      };
    }),
  );
}

/** The command's flags with a page's changes. */
export function changedFlags({ groups, options, flags }: Subject, changes: Changes): Flags {
  const allowed = [...Object.values(groups).flat(), ...VIEW_CHANGES].filter((name) => Object.hasOwn(options, name));
  const valueOf = (name: string, given: string | boolean) => {
    if (!allowed.includes(name)) throw inputError(`a page cannot set ${quoted(name)}`);
    const { type } = options[name];
    const value = typeof given === 'string' && given !== '' ? type.parse?.(given) : given;
    if (value === '' || type.accepts(value))
      return value === '' || (value === false && options[name].default !== true) ? undefined : value;
    throw inputError(`it must be ${type.expected}`);
  };
  return {
    ...flags,
    ...Object.fromEntries(Object.entries(changes).map(([name, given]) => [name, valueOf(name, given)])),
  };
}
