/** How a mesh's triangles hang together. */

import { allocate } from '../../../core/parallel.js';
import type { Mesh } from '../../../data/mesh.js';

export const nextCorner = (corner: number) => (corner % 3 === 2 ? corner - 2 : corner + 1);
export const lastCorner = (corner: number) => (corner % 3 === 0 ? corner + 2 : corner - 1);

/**
 * Marks with 1 each vertex on an open edge. At any other vertex, the fan's next corners and last corners are the same
 * vertices.
 */
export function borderOf({ positions, indices }: Mesh): Uint8Array {
  const balance = new Int32Array(positions.length / 3);
  for (let corner = 0; corner < indices.length; corner++)
    balance[indices[corner]] += indices[nextCorner(corner)] - indices[lastCorner(corner)];
  return new Uint8Array(balance.length).map((_, vertex) => Number(balance[vertex] !== 0));
}

/** Returns the number of each vertex's connected piece. Pieces are numbered in the order of their least vertices. */
export function piecesOf({ positions, indices }: Mesh): Uint32Array {
  const roots = new Uint32Array(positions.length / 3).map((_, vertex) => vertex);
  const rootOf = (vertex: number) => {
    while (roots[vertex] !== vertex) vertex = roots[vertex] = roots[roots[vertex]];
    return vertex;
  };
  for (let corner = 0; corner < indices.length; corner++) {
    const a = rootOf(indices[corner]);
    const b = rootOf(indices[nextCorner(corner)]);
    roots[Math.max(a, b)] = Math.min(a, b);
  }
  const numbers = new Uint32Array(roots.length);
  for (let vertex = 0, count = 0; vertex < roots.length; vertex++)
    numbers[vertex] = roots[vertex] === vertex ? count++ : numbers[roots[vertex]];
  return numbers;
}

/** Returns the mesh with other triangles, and without the vertices that they do not use. */
export function withTriangles({ positions, normals }: Mesh, indices: Uint32Array): Mesh {
  const places = new Uint32Array(positions.length / 3 + 1);
  for (let corner = 0; corner < indices.length; corner++) places[indices[corner] + 1] = 1;
  for (let vertex = 1; vertex < places.length; vertex++) places[vertex] += places[vertex - 1];
  const count = places[places.length - 1];
  const kept = {
    positions: allocate(Float32Array, 3 * count),
    normals: allocate(Float32Array, 3 * count),
    indices: allocate(Uint32Array, indices.length),
  };
  for (let vertex = 0; vertex + 1 < places.length; vertex++) {
    for (let axis = 0; axis < 3 && places[vertex + 1] > places[vertex]; axis++) {
      kept.positions[3 * places[vertex] + axis] = positions[3 * vertex + axis];
      kept.normals[3 * places[vertex] + axis] = normals[3 * vertex + axis];
    }
  }
  for (let corner = 0; corner < indices.length; corner++) kept.indices[corner] = places[indices[corner]];
  return kept;
}
