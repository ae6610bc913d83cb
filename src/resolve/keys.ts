/** Which keys may stand where in a scene's description. */
import type { AGGREGATE_OPTIONS } from '../options/aggregates.js';
import type { ISOSURFACE_OPTIONS, VOLUME_LAYER_OPTIONS } from '../options/isosurface.js';
import type { ARROW_OPTIONS, LINE_OPTIONS } from '../options/lines.js';
import type { Options, Values } from '../options/option.js';
import type { PARTICLE_OPTIONS } from '../options/particles.js';
import { LAYER_OPTIONS, PANEL_OPTIONS, SCENE_OPTIONS } from '../options/scene.js';
import type { SLICE_OPTIONS, TRANSFER_OPTIONS } from '../options/volumes.js';
import { STYLES } from '../styles/list.js';

export const SCENE_VERSION = 1;

export const LAYER_KEYS: Options = STYLES.reduce((all, { options }) => ({ ...options, ...all }), LAYER_OPTIONS);
export const PANEL_KEYS: Options = { ...LAYER_KEYS, ...PANEL_OPTIONS };
export const SCENE_KEYS: Options = { ...PANEL_KEYS, ...SCENE_OPTIONS };

export const LEVELS = { scene: SCENE_KEYS, panel: PANEL_KEYS, layer: LAYER_KEYS };

/** Any value may also be given as its flag's text. */
type Spelled<O extends Options> = { readonly [K in keyof O]?: Values<O>[K] | string };

interface Moving {
  /** A negative frame counts from the end. */
  readonly keyframes?: readonly ({ readonly frame: number } & Readonly<Record<string, unknown>>)[];
}

type StyleOptions = typeof PARTICLE_OPTIONS &
  typeof AGGREGATE_OPTIONS &
  typeof ISOSURFACE_OPTIONS &
  typeof VOLUME_LAYER_OPTIONS &
  typeof ARROW_OPTIONS &
  typeof LINE_OPTIONS &
  typeof TRANSFER_OPTIONS &
  typeof SLICE_OPTIONS;

export type LayerDescription = Spelled<typeof LAYER_OPTIONS & StyleOptions> & Moving & { readonly count?: number };

export type PanelDescription = LayerDescription &
  Spelled<typeof PANEL_OPTIONS> & { readonly layers?: readonly LayerDescription[] };

/** A key further out is the default for all within it, but every `where` on the way must hold. */
export type SceneDescription = PanelDescription &
  Omit<Spelled<typeof SCENE_OPTIONS>, 'size'> & {
    readonly version?: typeof SCENE_VERSION;
    readonly size?: number | string | { readonly width: number; readonly height: number };
    readonly panels?: readonly PanelDescription[];
  };
