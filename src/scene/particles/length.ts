/** How large particles are drawn. */
import { inputError } from '../../core/errors.js';

export interface Length {
  readonly value: number;
  readonly isPixels: boolean;
}

/** Each particle's radius is `value` times its radius column or its element's size, if there is either. */
export interface RadiusRule extends Length {
  readonly isAutomatic?: boolean;
  /** The radius at which neighbours touch, where `value` follows from that. */
  readonly contact?: number;
  /** The length's pixels are those of a picture whose shorter side is 1. */
  readonly isRelative?: boolean;
  /** The room to leave round the centres, where that is not the largest radius. */
  readonly margin?: number;
  /** The picture ends where the data does. */
  readonly isCut?: boolean;
  /** Gives each element's or type's size, indexed by 1 + its code. `largest` is the greatest size in the data. */
  readonly sizesOf?: (labels: readonly string[]) => number[];
  readonly largest?: number;
  /** A bond's radius, where the style settles it. */
  readonly stick?: number;
}

/** Parses a length such as 0.5 or 2px. Returns undefined for other text, which names a column. */
export function parseLength(what: string, given: number | string | undefined): Length | undefined {
  const match = /^\s*([-+]?[\d.]+(?:e[-+]?\d+)?)\s*(px)?\s*$/i.exec(String(given));
  if (!match && typeof given !== 'number') return undefined;
  const value = Number(match?.[1]);
  if (!(value >= 0 && value < Infinity)) throw inputError(`${what} must be a number from 0 up, not ${given}`);
  return { value, isPixels: Boolean(match?.[2]) };
}
