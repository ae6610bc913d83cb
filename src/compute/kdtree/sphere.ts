/** Longitudes and latitudes as points on the unit sphere, where the nearest along a chord is the nearest along the surface. */
import { inputError } from '../../core/errors.js';
import { allocate } from '../../core/parallel.js';
import type { Numbers } from '../../data/column.js';

const RADIANS = Math.PI / 180;

export function onUnitSphere([longitudes, latitudes]: readonly Numbers[]): Float64Array[] {
  const [x, y, z] = [0, 1, 2].map(() => allocate(Float64Array, longitudes.length));
  for (let i = 0; i < x.length; i++) {
    if (Math.abs(latitudes[i]) > 90)
      throw inputError(`${latitudes[i]} is no latitude: those run from -90 to 90 degrees`);
    const radius = Math.cos(latitudes[i] * RADIANS);
    x[i] = radius * Math.cos(longitudes[i] * RADIANS);
    y[i] = radius * Math.sin(longitudes[i] * RADIANS);
    z[i] = Math.sin(latitudes[i] * RADIANS);
  }
  return [x, y, z];
}

/** Returns an arc's chord, lengthened a little so that rounding cannot lose a point at exactly that distance. */
export function chordOfArc(degrees: number): number {
  return 2 * Math.sin((Math.min(180, degrees) * RADIANS) / 2) + 1e-15;
}

export function arcOfChord(chord: number): number {
  return Number.isFinite(chord) ? (2 * Math.asin(Math.min(1, chord / 2))) / RADIANS : chord;
}
