/** What is drawn, as plain data. Nothing here knows how, or at what size. */
import type { Size } from '../core/image.js';
import type { RangeOptions } from '../options/frames.js';
import type { ViewOptions } from '../options/view.js';
import type { AggregateLayer } from './aggregates/layer.js';
import type { AxisScales } from './axis-scales.js';
import type { Background } from './background.js';
import type { CircleLayer } from './circles/layer.js';
import type { IsosurfaceLayer } from './isosurface/layer.js';
import type { OverlayLayer } from './overlay/layer.js';
import type { ParticleLayer } from './particles/layer.js';
import type { PhotonMapLayer } from './photons/map.js';
import type { SolidLayer } from './solids/layer.js';

/** @internal */
export type Layer =
  CircleLayer | ParticleLayer | SolidLayer | AggregateLayer | IsosurfaceLayer | PhotonMapLayer | OverlayLayer;

/** Something to draw. One scene can be drawn any number of times, at any size, from any view, by any renderer. */
export interface Scene {
  readonly name: string;
  /** The frames that it holds, or undefined if it has no end. */
  readonly frameCount: number | undefined;
  /** @internal Farthest first. The view is fitted to the first. */
  readonly layers: readonly Layer[];
  /** @internal */
  readonly background: Background;
  /** @internal What a draw uses where it gives nothing of its own. */
  readonly defaults?: ViewOptions & RangeOptions;
  /** @internal The frames in one turn of the camera, if it turns. */
  readonly orbit?: number;
  /** @internal `defaults` have been put through these. */
  readonly scales?: AxisScales;
}

export interface ParticleScene extends Scene {
  /** @internal */
  readonly particles: ParticleLayer;
  /** Rows that were dropped, a last frame that was cut short, and the like. */
  readonly warnings: readonly string[];
  /** The columns, radius, colours, opacity, order and view that a picture of this size gets, as a phrase each. */
  choices(size: Size): Record<string, string>;
  /** @internal `warnings` is this at the default size. */
  warningsAt(size: Size): string[];
  /** @internal Milliseconds that making it took, by stage. */
  readonly times: Readonly<Record<string, number>>;
}
