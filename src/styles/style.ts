/** A style turns a layer's keys into a layer. It is declared in a small file, and its work is loaded when it is needed. */
import type { WorldSpace } from '../data/volume.js';
import type { PartsOptions } from '../options/isosurface.js';
import type { Options, Keys } from '../options/option.js';
import type { Layer } from '../scene/layer.js';
import type { Tracks } from '../scene/motion.js';
import type { RunSummary } from '../scene/particles/summary.js';
import type { Sources } from '../scene/sources.js';
import type { Plane } from './slice/plane.js';
import type { Surveyed } from './volume/survey.js';

/** What a layer's file says of its coordinates. */
export interface StatedWorld extends Pick<WorldSpace, 'space' | 'metres'> {
  /** The length of the layer's diagonal, in its own unit. */
  readonly diagonal?: number;
}

/** What was found in a table, for the layers that are drawn with it. */
export interface TableFacts {
  readonly summary: RunSummary;
  /** Whether the layer was given no colour, and has no column for one. */
  readonly hasUsualColor: boolean;
  /** Layers with the same key share their scale of colours, of markers' sizes, of bubbles' areas or of opacities. */
  readonly keys: Readonly<Record<'color' | 'size' | 'area' | 'alpha', string | undefined>>;
}

/** A layer whose input has been read, and whose look may still depend on the others. */
export interface Draft {
  readonly hasDepth: boolean;
  readonly table?: TableFacts;
  /** A volume that is one of the facets of a layer shares its window with the others. */
  readonly facetedVolume?: Surveyed;
  /** The surfaces that suit the volume of such a facet. The first facet's serve for all. */
  readonly facetedSurfaces?: () => PartsOptions;
  readonly world?: StatedWorld;
  /** For a slice, gives the plane that it would be cut at if it were alone. */
  readonly planeAmong?: (company: Company) => Plane;
  finish(company: Company): Promise<Layer>;
}

/** The draft of a layer that takes nothing from the others. */
export function finished(layer: Layer): Draft {
  return { hasDepth: layer.hasDepth, finish: () => Promise.resolve(layer) };
}

export interface Company {
  /** The drafts of the layer's panel, and those of the whole scene. Both include the layer's own. */
  readonly inPanel: readonly Draft[];
  readonly inScene: readonly Draft[];
  /** Each draft's place in its panel as that was described, which is the same for all the facets of a layer. */
  readonly places: ReadonlyMap<Draft, number>;
}

/** Returns the drafts of all the facets of a layer, including `draft` itself. */
export function facetDraftsOf(draft: Draft, { places }: Company): Draft[] {
  return [...places.keys()].filter((other) => places.get(other) === places.get(draft));
}

export interface StyleWork<Options = Keys> {
  /** Reads a layer's input. `tracks` are for the keys that keyframes move, and `options` holds their first values. */
  open(options: Options, sources: Sources, tracks: Tracks): Promise<Draft>;
}

export interface Style {
  /** The names that `--style` has for the style and its variants. */
  readonly names: readonly string[];
  /** The heading of the style's options in the help. */
  readonly heading: string;
  readonly options: Options;
  /** The style can draw what the key `scene` names. */
  readonly takesBuiltIn?: boolean;
  /**
   * The first style of the list that answers takes a layer. It gives the keys to add, for each layer that is to stand in
   * its place, and those may name another style. Without this, a style takes the layers that name it.
   */
  claim?(keys: Keys, sources: Sources): Promise<readonly Keys[] | undefined>;
  load(): Promise<StyleWork>;
}
