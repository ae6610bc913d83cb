/** What the page and the server say to each other. The page owns the scene, and the server keeps nothing about a page. */
import type { Area, Size } from '../core/image.js';
import type { Keys } from '../options/option.js';
import type { PickedPixel } from '../render/pick.js';
import type { AxisScales } from '../scene/axis-scales.js';

export type Keyframe = Keys & { readonly frame: number };
export type EditedLayer = Keys & { readonly keyframes?: readonly Keyframe[] };
export type EditedPanel = EditedLayer & { readonly layers: readonly EditedLayer[] };
/** A scene's description in which nothing is handed down: each key stands in the layer, panel or scene that it is for. */
export type EditedScene = Keys & { readonly panels: readonly EditedPanel[] };

export type KeyLevel = 'layer' | 'panel' | 'scene';

/** A layer of an edited scene. */
export interface LayerPlace {
  readonly panel: number;
  readonly layer: number;
}

/** The keys that a drag changes. Another value of one of them needs no new layers. */
export const VIEW_KEYS: readonly string[] = ['view', 'aspect', 'camera', 'up', 'zoom', 'focus'];

export interface PictureRequest extends Size {
  /** The tab that asks. Its newer request replaces one of the same kind that has not been started. */
  readonly tab: string;
  readonly scene: EditedScene;
  /** The frame to draw. The default is the scene's first. */
  readonly frame?: number;
}

export interface DrawRequest extends PictureRequest {
  readonly isDraft?: boolean;
}

export interface PickRequest extends PictureRequest {
  readonly at: readonly [number, number];
}

export interface ExportRequest extends PictureRequest {
  readonly to: Size;
}

/** The view keys that give a panel's picture with nothing left to fit. Flat data has no camera. */
export interface PinnedView {
  readonly view: readonly number[];
  readonly aspect?: number | string;
  readonly camera?: readonly number[];
  readonly up?: string;
  readonly focus?: readonly number[];
}

/** A panel as it was drawn. The facets of one edited panel have a viewport each. */
export interface Viewport {
  readonly panel: number;
  readonly area: Area;
  readonly keys: PinnedView;
  readonly zoom: number;
  /** Viewports with the same text show the same quantities in the same way, and move together. */
  readonly group: string;
  /** How far an orbit has turned the camera, in whole turns. */
  readonly turns: number;
  readonly canTurn: boolean;
  readonly scales?: AxisScales;
}

export interface LayerFacts {
  readonly style: string;
  /** The keys that its style takes. */
  readonly keys: readonly string[];
  /** What was chosen for the keys of the layer and of its panel, as their flags' text. */
  readonly guesses: Readonly<Record<string, string>>;
  readonly columns: readonly string[];
  readonly ranges: Readonly<Record<string, readonly [number, number]>>;
  readonly parameters: Readonly<Record<string, string>>;
}

export interface Details {
  readonly command: string;
  /** What a scene file holds. */
  readonly saved: Keys;
  readonly warnings: readonly string[];
  /** The facts by panel and layer. A hidden layer has none. */
  readonly layers: readonly (readonly (LayerFacts | null)[])[];
}

/** An answer comes as its length in four bytes, its JSON, and then a PNG. */
export interface DrawAnswer {
  readonly size: Size;
  readonly frame: number;
  readonly frames: number;
  /** The frame that a keyframe of −1 stands for. */
  readonly lastFrame: number;
  readonly viewports: readonly Viewport[];
  readonly milliseconds: number;
  /** The details, which a draft does not have. */
  readonly details?: Details;
}

export interface PixelAnswer extends PickedPixel {
  /** The name of each particle's layer. */
  readonly layerNames: readonly string[];
}

export interface Control {
  readonly name: string;
  readonly level: KeyLevel;
  readonly group: string;
  readonly help: string;
  /** A switch has no text. An optional switch may have some. */
  readonly kind: 'switch' | 'optional' | 'text' | 'list';
  readonly usual?: string | number | boolean;
  readonly choices?: readonly string[];
  readonly canMove: boolean;
}

export interface AboutViewer {
  readonly title: string;
  readonly adapter: string;
  readonly fps: number;
  readonly controls: readonly Control[];
  readonly scene: EditedScene;
  /** A new layer for each input that is open. */
  readonly inputs: readonly EditedLayer[];
  /** Why the scene file, as it is now, cannot be read. */
  readonly problem?: string;
  /** An input that has changed on disk. Inputs are read only once. */
  readonly stale?: string;
}

export interface News {
  /** The revision changes when the scene file or any WGSL does. */
  readonly revision: string;
  readonly isWorking: boolean;
}
