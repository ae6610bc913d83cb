/** What a style makes of its input. A layer is in data units, and can be seen from any view at any size. */
import type { Vector } from '../core/vector.js';
import type { NamedMesh } from '../data/mesh.js';
import type { Trajectory } from '../data/trajectory.js';
import type { Backend } from '../gpu/backend.js';
import type { Keys } from '../options/option.js';
import type { PanelOptions } from '../options/scene.js';
import type { Background } from './background.js';
import type { Camera } from './camera.js';
import type { Bounds } from './fit.js';
import type { Moment } from './motion.js';
import type { Legend } from './overlay/legend.js';
import type { Ruler } from './overlay/ticks.js';
import type { Pass, Share } from './pass.js';
import type { SolidSource } from './solids/geometry.js';
import type { Trace } from './solids/trace.js';
import type { View } from './view.js';

export interface SurveyRequest {
  /** The camera, if the view is to be fitted to what it sees. */
  readonly camera?: Camera;
  /** The first frame that is drawn. */
  readonly moment: Moment;
  readonly backend: () => Promise<Backend>;
  readonly signal?: AbortSignal;
}

/** What must be known of a layer before a picture is laid out. */
export interface Survey {
  readonly bounds: Bounds;
  readonly legends?: readonly Legend[];
  /** Text that stands on the plot. */
  readonly names?: readonly { readonly text: string; readonly point: Vector }[];
}

/** A row as its file has it. A date is ISO text, and a missing value is null. */
export interface Row {
  readonly row: number;
  readonly values: Readonly<Record<string, number | string | null>>;
}

export type Facts = Readonly<Partial<Record<string, number | string>>>;

export interface Layer {
  readonly name: string;
  /** The number of frames, or undefined if the layer has no end. A layer with one frame is the same in all. */
  readonly frameCount: number | undefined;
  /** The layer is seen through a camera. */
  readonly hasDepth: boolean;
  /** A layer has either a pass of its own, or solids that are traced with the others of its panel. */
  readonly pass?: Pass;
  readonly solids?: SolidSource;
  /** Gives a volume's pass for a panel that also has solids. The volume is drawn in front of them. */
  readonly passAmong?: (trace: Trace) => Pass;
  /** The layer sets its own window, so its view is not a guess. */
  readonly isFramed?: boolean;
  /** The panel options that suit the layer, where its panel and its scene give none. */
  readonly usual?: PanelOptions;
  readonly background?: Background;
  /** The anatomical directions of a scan's x, y and z. Panels that differ in them share no view. */
  readonly space?: string;
  /** What is measured along x, y and z. */
  readonly rulers?: readonly Ruler[];
  /** The reason that the layer shows nothing in any view. */
  readonly whyEmpty?: string;
  /** The names of the layer's columns. */
  readonly columns?: readonly string[];
  /** The parameters of the layer's WGSL, with their defaults as the code spells them. */
  readonly parameters?: Readonly<Record<string, string>>;
  /** The layer's content depends on the camera that it was made for. */
  readonly followsCamera?: boolean;
  /** The milliseconds that making the layer took, by stage. */
  readonly times?: Readonly<Record<string, number>>;
  /** Returns the range that makes sense for some of the layer's keys, for the viewer's sliders. */
  ranges?(): Readonly<Record<string, readonly [number, number]>>;
  survey(request: SurveyRequest): Promise<Survey>;
  /** Returns the keys that would make the same picture from this view with no guess. */
  settled(view: View): Keys;
  /** Describes the layer's choices in words, with a phrase for each. */
  choices?(view: View): Record<string, string>;
  /** Returns the warnings so far. Frames that are first read when they are drawn may add more. */
  warnings?(view: View, background: Background): string[];
  /** Returns what a label can show: the frame's clock and file, and whichever of `names` the layer knows. */
  factsAt?(moment: Moment, names: readonly string[]): Promise<Facts>;
  rowsAt?(frame: number, shares: readonly Share[]): Promise<Row[]>;
  /** The counts that the layer's analyses have made, by their names and by frame. */
  readonly tallies?: Trajectory['tallies'];
  /** The command reports the measures of the layer's meshes. */
  readonly isMeasured?: boolean;
  /** Returns the surfaces that can be saved. */
  meshesAt?(backend: Backend, moment: Moment): Promise<readonly NamedMesh[]>;
}
