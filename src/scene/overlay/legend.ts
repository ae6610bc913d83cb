/** What a legend says. Layers that give legends with one key share that legend. */
import type { Color } from '../../core/color.js';
import type { Size } from '../../core/image.js';
import type { ColorScale } from '../color-scale.js';

interface Titled {
  readonly key: string;
  readonly title: string;
}

export interface Swatches extends Titled {
  readonly swatches: readonly (readonly [string, Color])[];
}

export interface ColorBar extends Titled {
  readonly ramp: readonly Color[];
  readonly isDate?: boolean;
  readonly zone?: string;
  /** The bar's scale. It is undefined where it depends on the view, and is then looked up by `key` after the layout. */
  readonly scale?: ColorScale;
}

/** A bubble's radius in pixels is `unitRadius` times the root of its value. */
export interface Bubbles extends Titled {
  readonly smallest: number;
  readonly largest: number;
  readonly unitRadius: (cell: Size) => number;
}

export type Legend = Swatches | ColorBar | Bubbles;

const PLAIN_KEY = 'layers';

/** Returns the legend of a layer of one colour, which is one entry in a list of such layers. */
export function plainLegend(name: string, [red, green, blue]: Color): Swatches {
  return { key: PLAIN_KEY, title: '', swatches: [[name, [red, green, blue, 1]]] };
}

export function isPlain({ key }: Legend): boolean {
  return key === PLAIN_KEY;
}

/** Returns one legend for each key. Lists of swatches are joined. */
export function mergeLegends(legends: readonly Legend[]): Legend[] {
  const merged = new Map<string, Legend>();
  for (const legend of legends) {
    const known = merged.get(legend.key) ?? legend;
    const isList = 'swatches' in known && 'swatches' in legend;
    merged.set(
      legend.key,
      isList ? { ...known, swatches: [...new Map([...known.swatches, ...legend.swatches])] } : known,
    );
  }
  return [...merged.values()];
}
