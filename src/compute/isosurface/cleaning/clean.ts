/** Keeps a mesh's largest pieces, smooths it and simplifies it, in that order. */
import { task } from '../../../core/parallel.js';
import { add, unit, vectorAt } from '../../../core/vector.js';
import type { Mesh } from '../../../data/mesh.js';
import type { CleaningOptions } from '../../../options/isosurface.js';
import { largestPieces } from './largest.js';
import { simplifySurface } from './simplify.js';
import { smoothSurface } from './smooth.js';
import { volumeSlopes, type Surface } from './topology.js';

export function needsCleaning({ largest, smooth, simplify = 1 }: CleaningOptions): boolean {
  return Boolean(largest) || Boolean(smooth) || simplify < 1;
}

export const cleanMesh = task(
  import.meta.url,
  'cleanMesh',
  (mesh: Mesh, { largest, smooth, simplify = 1 }: CleaningOptions): Mesh => {
    // Quadrics lose digits far from 0.
    const origin = mesh.positions.slice(0, 3);
    let surface: Surface = {
      positions: new Float64Array(mesh.positions).map((value, i) => value - origin[i % 3]),
      indices: mesh.indices,
    };
    if (largest) surface = { ...surface, indices: largestPieces(surface, Number(largest)) };
    if (smooth) smoothSurface(surface, smooth);
    if (simplify < 1) surface = simplifySurface(surface, simplify);

    const slopes = smooth || simplify < 1 ? volumeSlopes(surface) : mesh.normals;
    const places = new Uint32Array(mesh.positions.length / 3);
    for (const vertex of surface.indices) places[vertex] = 1;
    const used = places.map((_, vertex) => vertex).filter((vertex) => places[vertex] > 0);
    const [positions, normals] = [new Float32Array(3 * used.length), new Float32Array(3 * used.length)];
    used.forEach((vertex, place) => {
      const [slope, old] = [vectorAt(slopes, vertex), vectorAt(mesh.normals, vertex)];
      places[vertex] = place;
      positions.set(add(vectorAt(surface.positions, vertex), vectorAt(origin, 0)), 3 * place);
      normals.set(slope.some(Boolean) ? unit(slope) : old, 3 * place);
    });
    return { ...mesh, positions, normals, indices: surface.indices.map((vertex) => places[vertex]) };
  },
);
