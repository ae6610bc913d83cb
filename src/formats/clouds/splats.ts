/** Gaussian splats in a PLY file, as coloured points: plain, or packed as PlayCanvas packs them. */
import { clamp } from '../../core/math.js';
import type { Numbers } from '../../data/column.js';
import type { ColumnSource } from '../columns.js';

/** The first spherical harmonic. */
const HARMONIC = 0.28209479177387814;
const SPLATS_PER_CHUNK = 256;
const CHANNELS = ['red', 'green', 'blue'];

type Properties = (...names: string[]) => Promise<Numbers[]>;

function derived(name: string, load: () => Promise<Numbers>): ColumnSource {
  return { name, kind: 'number', isDerived: true, fullScale: 1, load };
}

/** Returns the colours and opacities that are derived from a plain file's columns. */
export function splatColors(vertices: Properties): ColumnSource[] {
  const mapped = (property: string, convert: (value: number) => number) => async () =>
    (await vertices(property))[0].map(convert);
  return [
    ...CHANNELS.map((name, i) =>
      derived(
        name,
        mapped(`f_dc_${i}`, (value) => clamp(0.5 + HARMONIC * value, 0, 1)),
      ),
    ),
    derived(
      'alpha',
      mapped('opacity', (value) => 1 / (1 + Math.exp(-value))),
    ),
  ];
}

/**
 * Returns the columns of a packed file, where each value is a fraction of its chunk's range. Older files have no ranges
 * for colours.
 */
export function packedSplats(vertices: Properties, chunks: Properties, hasColorRanges: boolean): ColumnSource[] {
  const unpacked = (property: string, shift: number, bits: number, range?: string) => async () => {
    const [[words], [low, high] = []] = await Promise.all([
      vertices(property),
      range === undefined ? undefined : chunks(`min_${range}`, `max_${range}`),
    ]);
    return new Float32Array(words.length).map((_, i) => {
      const fraction = ((words[i] >>> shift) & (2 ** bits - 1)) / (2 ** bits - 1);
      const chunk = Math.floor(i / SPLATS_PER_CHUNK);
      const value = range === undefined ? fraction : low[chunk] + fraction * (high[chunk] - low[chunk]);
      return property === 'packed_color' ? clamp(value, 0, 1) : value;
    });
  };
  return [
    ...['x', 'y', 'z'].map((name, i): ColumnSource => ({
      name,
      kind: 'number',
      load: unpacked('packed_position', [21, 11, 0][i], i === 1 ? 10 : 11, name),
    })),
    ...[...CHANNELS, 'alpha'].map((name, i) => ({
      ...derived(name, unpacked('packed_color', 24 - 8 * i, 8, hasColorRanges && i < 3 ? name[0] : undefined)),
      isDerived: false,
    })),
  ];
}
