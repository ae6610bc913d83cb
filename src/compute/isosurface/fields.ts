/** Built-in volumes. Each is written twice, in WGSL and in TypeScript, and gives the same bits in both. */
import { inputError } from '../../core/errors.js';
import { Random } from '../../core/random.js';
import { didYouMean } from '../../core/suggest.js';

const f = Math.fround;

export interface ScalarField {
  readonly name: string;
  readonly description: string;
  readonly iso: number;
  readonly range: readonly [number, number];
  readonly isAnimated?: boolean;
  /** Where the first of `side` samples lies along each axis, and the step to the next. */
  lattice(side: number): { start: number; step: number };
  table(side: number, frame: number, seed: number): Float32Array;
  /** Defines `field` for wgsl/compute/isosurface/generate.wgsl. */
  readonly wgsl: string;
  sample(table: Float32Array, x: number, y: number, z: number): number;
}

/** Frames after which the metaballs are back where they began. */
const PERIOD = 240;

/** Σ max(0, 1 − (distance / reach)²)³ over the cube from −1 to 1. A blob is its centre and its reach. */
function blobs(
  at: (frame: number, seed: number) => number[][],
): Pick<ScalarField, 'lattice' | 'table' | 'wgsl' | 'sample'> {
  return {
    wgsl: 'compute/isosurface/fields/blobs.wgsl',
    lattice: (side) => ({ start: -1, step: 2 / (side - 1) }),
    table(side, frame, seed) {
      const half = (side - 1) / 2;
      const placed = at(frame, seed).map(([x, y, z, reach]) => [
        ...[x, y, z].map((value) => (value + 1) * half),
        (reach * half) ** -2,
      ]);
      return Float32Array.of(placed.length, ...placed.flat());
    },
    sample(table, x, y, z) {
      let total = 0;
      for (let i = 1; i < table.length; i += 4) {
        const distance2 = f(f(f(f(x - table[i]) ** 2) + f(f(y - table[i + 1]) ** 2)) + f(f(z - table[i + 2]) ** 2));
        const fall = Math.max(0, f(1 - f(distance2 * table[i + 3])));
        total = f(total + f(f(fall * fall) * fall));
      }
      return total;
    },
  };
}

export const FIELDS: readonly ScalarField[] = [
  {
    name: 'sphere',
    description: 'a ball of radius 0.8',
    iso: (1 - (0.8 / 1.6) ** 2) ** 3,
    range: [0, 1],
    ...blobs(() => [[0, 0, 0, 1.6]]),
  },
  {
    name: 'gyroid',
    description: 'sin x cos y + sin y cos z + sin z cos x, over four periods',
    iso: 0.39,
    range: [-1.5, 1.5],
    wgsl: 'compute/isosurface/fields/gyroid.wgsl',
    lattice: (side) => ({ start: 0, step: (8 * Math.PI) / side }),
    table: (side) =>
      new Float32Array(2 * side).map((_, i) => (i % 2 ? Math.cos : Math.sin)((8 * Math.PI * (i >> 1)) / side)),
    sample: (table, x, y, z) =>
      f(
        f(f(table[2 * x] * table[2 * y + 1]) + f(table[2 * y] * table[2 * z + 1])) + f(table[2 * z] * table[2 * x + 1]),
      ),
  },
  {
    name: 'metaballs',
    description: 'drops that merge and part',
    iso: 0.4,
    range: [0, 3],
    isAnimated: true,
    ...blobs((frame, seed) => {
      const random = new Random(seed);
      const swing = () =>
        0.66 * Math.sin(2 * Math.PI * (((1 + (random.draw() % 2)) * (frame % PERIOD)) / PERIOD + random.unit()));
      return Array.from({ length: 22 }, () => [swing(), swing(), swing(), 0.34 + 0.18 * random.unit()]);
    }),
  },
];

export function findScalarField(name: string): ScalarField {
  const field = FIELDS.find((known) => known.name === name.toLowerCase());
  if (field) return field;
  const names = FIELDS.map((known) => known.name);
  throw inputError(`there is no volume called "${name}".${didYouMean(name, names)} They are: ${names.join(', ')}.`);
}
