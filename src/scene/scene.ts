/** A scene whose inputs have been read. Nothing here knows at what size it will be drawn. */
import type { Size } from '../core/image.js';
import type { Fingerprint } from '../formats/file-version.js';
import type { Keys } from '../options/option.js';
import type { PanelOptions, SceneOptions } from '../options/scene.js';
import type { Background } from './background.js';
import type { Layer } from './layer.js';
import type { Tracks } from './motion.js';
import type { Pass } from './pass.js';

/** @internal A layer in its place, with the keys that made it. */
export interface PlacedLayer {
  readonly layer: Layer;
  readonly keys: Keys;
  readonly tracks: Tracks;
}

/** @internal */
export interface Panel {
  readonly options: PanelOptions;
  readonly tracks: Tracks;
  readonly layers: readonly PlacedLayer[];
  /** The passes, lowest first, each with the layers that it draws. */
  readonly passes: readonly { readonly pass: Pass; readonly layers: readonly Layer[] }[];
  readonly hasDepth: boolean;
  /** The number of frames in one turn of the camera, if it turns. */
  readonly orbit?: number;
}

/** Something to draw. One scene can be drawn any number of times, at any size, from any view, by any renderer. */
export interface Scene {
  readonly name: string;
  /** The number of frames, or undefined if the scene has no end. */
  readonly frameCount: number | undefined;
  /** @internal */
  readonly panels: readonly Panel[];
  /** @internal */
  readonly options: SceneOptions;
  /** @internal */
  readonly background: Background;
  /** @internal The frame that a keyframe of −1 stands for. */
  readonly lastFrame: number;
  /** @internal Warnings about how the layers go together. */
  readonly doubts: readonly string[];
  /** @internal Returns a fingerprint of the files that the scene was made from. */
  readonly fingerprint?: () => Promise<Fingerprint>;
}

export interface ParticleScene extends Scene {
  /** Warnings of rows that were dropped, a last frame that was cut short, and the like. */
  readonly warnings: readonly string[];
  /**
   * Describes the columns, radius, colours, opacity, order and view that a picture of this size gets, as a phrase each.
   */
  choices(size: Size): Record<string, string>;
}

/** @internal Returns each layer once, though it may stand in several panels. */
export function layersOf({ panels }: Pick<Scene, 'panels'>): Layer[] {
  return [...new Set(panels.flatMap(({ layers }) => layers.map(({ layer }) => layer)))];
}

/** @internal Returns whether passes draw floats that are then stacked. A lone pass writes the picture itself. */
export function isStacked({ panels }: Scene): boolean {
  return panels.length > 1 || panels[0].passes.length > 1 || Boolean(panels[0].passes[0].pass.spread);
}
