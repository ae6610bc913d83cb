/** A style turns a layer's keys into a layer. It is declared in a small file, and its work is loaded when it is needed. */
import type { Options, Keys } from '../options/option.js';
import type { Layer } from '../scene/layer.js';
import type { Tracks } from '../scene/motion.js';
import type { RunSummary } from '../scene/particles/summary.js';
import type { Sources } from '../scene/sources.js';

/** A layer whose input has been read, and whose look may still depend on the others. */
export interface Draft {
  readonly hasDepth: boolean;
  /** For a table: what was found in it, and the keys under which layers share their colours and their sizes. */
  readonly table?: { readonly summary: RunSummary; readonly colorKey?: string; readonly sizeKey: string };
  finish(company: Company): Promise<Layer>;
}

/** The draft of a layer that takes nothing from the others. */
export function finished(layer: Layer): Draft {
  return { hasDepth: layer.hasDepth, finish: () => Promise.resolve(layer) };
}

export interface Company {
  /** The drafts of its own panel, and those of the whole scene. Both include this one. */
  readonly inPanel: readonly Draft[];
  readonly inScene: readonly Draft[];
}

export interface StyleWork<Options = Keys> {
  /** `tracks` are those of its keys that keyframes move. The keys hold their first values. */
  open(options: Options, sources: Sources, tracks: Tracks): Promise<Draft>;
}

export interface Style {
  /** What `--style` calls it and its kinds. */
  readonly names: readonly string[];
  /** The heading of its options in the help. */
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
