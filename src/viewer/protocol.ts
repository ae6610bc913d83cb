/** What the page and the server say to each other. The server keeps nothing about a page between requests. */

/** By option: its flag's text, or whether a switch is on. Empty text takes away the command's own value. */
export type Changes = Readonly<Record<string, string | boolean>>;

export interface ViewerState {
  readonly changes: Changes;
  /** The default is the command's. */
  readonly frame?: number;
}

/** The picture is to be scaled about its top left corner and then shifted, in fractions of its size; and turned, in degrees. */
export interface Move {
  readonly scale: number;
  readonly shift: readonly [number, number];
  readonly turn: readonly [number, number];
}

export interface PictureRequest extends ViewerState {
  readonly width: number;
  readonly height: number;
}

export interface DrawRequest extends PictureRequest {
  /** A newer request of the same tab replaces one that has not been started. */
  readonly tab: string;
  readonly move?: Move;
  readonly isDraft?: boolean;
}

export interface PixelRequest extends PictureRequest {
  readonly at: readonly [number, number];
}

/** It comes as its length in four bytes, its JSON, and then a PNG. */
export interface DrawAnswer extends Required<ViewerState> {
  readonly frames: number;
  readonly command: string;
  readonly warnings: readonly string[];
  readonly choices: Readonly<Record<string, string>>;
  readonly drag: 'orbit' | 'pan' | 'none';
  readonly milliseconds: number;
}

export interface Control {
  readonly name: string;
  readonly group: string;
  readonly help: string;
  /** The command's own. */
  readonly value: string | boolean;
  readonly choices?: readonly string[];
  readonly suggestions?: readonly string[];
  readonly range?: readonly [number, number];
}

export interface About {
  readonly title: string;
  readonly adapter: string;
  readonly controls: readonly Control[];
  readonly canPick: boolean;
  readonly frames: number;
  readonly fps: number;
  /** Set where the command gave one. */
  readonly size?: { readonly width: number; readonly height: number };
}

/** The changes that a move makes. */
export const VIEW_CHANGES = ['view', 'aspect', 'camera', 'up', 'zoom', 'focus'] as const;
