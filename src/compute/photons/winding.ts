/** Which way a mesh from a file faces. Its triangles come unwelded, so edges are matched by a checksum of their ends. */
import { cross, dot, subtract, vectorAt } from '../../core/vector.js';

function mix(hash: number, word: number): number {
  const once = Math.imul(hash ^ word, 0x85ebca6b);
  const twice = Math.imul(once ^ (once >>> 15), 0xc2b2ae35);
  return twice ^ (twice >>> 13);
}

/** Finds how a mesh is wound. `corners` has nine numbers for each triangle. */
export function windingOf(corners: Float64Array): 'open' | 'outward' | 'inward' | 'mixed' {
  // Adding zero gives −0 the bits of 0.
  const words = new Int32Array(new Float32Array(corners).map((value) => value + 0).buffer);
  const vertexAt = (at: number) => mix(mix(mix(1, words[at]), words[at + 1]), words[at + 2]);
  const apex = vectorAt(corners, 0);
  let unpaired = 0;
  let unopposed = 0;
  let volume = 0;
  for (let first = 0; 3 * first < corners.length; first += 3) {
    for (let corner = 0; corner < 3; corner++) {
      const from = vertexAt(3 * (first + corner));
      const to = vertexAt(3 * (first + ((corner + 1) % 3)));
      const edge = from === to ? 0 : mix(mix(1, Math.min(from, to)), Math.max(from, to));
      unpaired ^= edge;
      unopposed = (unopposed + (from < to ? edge : -edge)) | 0;
    }
    const [a, b, c] = [0, 1, 2].map((corner) => subtract(vectorAt(corners, first + corner), apex));
    volume += dot(a, cross(b, c));
  }
  if (unpaired !== 0) return 'open';
  if (unopposed !== 0) return 'mixed';
  return volume < 0 ? 'inward' : 'outward';
}

/** Returns the triangles with their second and third corners swapped. */
export function turnedOver(corners: Float64Array): Float64Array {
  const shifts = [0, 0, 0, 3, 3, 3, -3, -3, -3];
  return corners.map((_, i) => corners[i + shifts[i % 9]]);
}
