/** How many steps a photon may take, where its scene does not say. */
import { clamp } from '../../core/math.js';
import { cross, dot, subtract, vector, vectorAt } from '../../core/vector.js';
import { boundsOf } from '../../data/mesh.js';
import type { Property, SceneFile } from './schema.js';
import { breakpoints } from './tables.js';

/** Light that is trapped for good takes all of these steps, so a scene gets no more than it needs. */
const STEPS = { least: 1000, most: 1e6 };
/** A skew ray in a fibre, or a long random walk, takes up to this many times the typical number of steps. */
const MARGIN = 20;

type Solid = SceneFile['solids'][number];

const valuesOf = (property: Property | undefined) =>
  property === undefined ? [] : breakpoints(property).map(([, value]) => value);

function scaledShape(shape: Float64Array, { place: [{ scale }] }: Solid): Float64Array {
  return scale === 1 ? shape : shape.map((value, i) => value * (typeof scale === 'number' ? scale : scale[i % 3]));
}

/** The diagonal of the box round a solid's first copy, before it is turned. */
export function diagonalOf(shape: Float64Array, solid: Solid): number {
  const { min, max } = boundsOf(scaledShape(shape, solid));
  return Math.hypot(...subtract(max, min));
}

/** Cauchy's mean chord: how far light goes between two walls of the shape. */
function meanChord(shape: Float64Array): number {
  const { min, max } = boundsOf(shape);
  const middle = vector((axis) => (min[axis] + max[axis]) / 2);
  let area = 0;
  let volume = 0;
  for (let corner = 0; 3 * corner < shape.length; corner += 3) {
    const first = vectorAt(shape, corner);
    const across = cross(subtract(vectorAt(shape, corner + 1), first), subtract(vectorAt(shape, corner + 2), first));
    area += Math.hypot(...across) / 2;
    volume += dot(subtract(first, middle), across) / 6;
  }
  return (4 * Math.abs(volume)) / area;
}

/**
 * Returns enough steps to run the length of the slenderest guide, to diffuse out of the most turbid solid, and to fade
 * in the whitest.
 */
export function usualStepLimit(
  { solids, surfaces, materials, medium }: SceneFile,
  shapes: readonly Float64Array[],
): number {
  const sizes = solids.map((solid, i) => diagonalOf(shapes[i], solid));
  const walk = (name: string | undefined, length: number) => {
    const { scatteringLength, mieLength } =
      (name !== undefined && Object.hasOwn(materials, name) && materials[name]) || {};
    return (length / Math.min(...valuesOf(scatteringLength), ...valuesOf(mieLength))) ** 2;
  };
  const needs = solids.flatMap((solid, i) => {
    const surface = solid.surface === undefined ? undefined : surfaces[solid.surface];
    const { diffuse, specular } = surface && 'specular' in surface ? surface : {};
    const reflected = Math.max(0, ...valuesOf(diffuse)) + Math.max(0, ...valuesOf(specular));
    const chord = solid.inside !== undefined || specular ? meanChord(scaledShape(shapes[i], solid)) : 0;
    return [
      chord > 1e-7 * sizes[i] ? sizes[i] / chord : 0,
      reflected < 1 ? 1 / (1 - reflected) : 0,
      walk(solid.inside ?? medium, chord || sizes[i]),
    ];
  });
  return Math.ceil(clamp(MARGIN * needs.reduce((most, need) => Math.max(most, need)), STEPS.least, STEPS.most));
}
