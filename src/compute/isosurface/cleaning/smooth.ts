/** Taubin's smoothing, after which each closed piece is given back its volume. Open edges stay where they are. */
import { borderOf, nextCorner, piecesOf, volumeSlopes, type Surface } from './topology.js';

/** A step towards the neighbours' mean, and a slightly longer one away from it. */
const FACTORS = [0.6307, -0.6732];

function relax(
  { positions, indices }: Surface,
  isFixed: Uint8Array,
  valences: Uint32Array,
  sums: Float64Array,
  factor: number,
): void {
  sums.fill(0);
  for (let corner = 0; corner < indices.length; corner++) {
    const own = 3 * indices[corner];
    const other = 3 * indices[nextCorner(corner)];
    sums[own] += positions[other];
    sums[own + 1] += positions[other + 1];
    sums[own + 2] += positions[other + 2];
  }
  for (let vertex = 0; vertex < valences.length; vertex++)
    for (let at = 3 * vertex; at < 3 * vertex + 3 && !isFixed[vertex] && valences[vertex] > 0; at++)
      positions[at] += factor * (sums[at] / valences[vertex] - positions[at]);
}

/** By piece: the volume, and how fast it grows as all the vertices move outwards. */
function measure(surface: Surface, pieces: Uint32Array) {
  const [{ positions }, slopes] = [surface, volumeSlopes(surface)];
  const [volumes, rates, lengths] = [0, 1, 2].map(() => new Float64Array(pieces.length));
  for (let vertex = 0, at = 0; vertex < pieces.length; vertex++, at += 3) {
    const piece = pieces[vertex];
    for (let axis = 0; axis < 3; axis++)
      volumes[piece] += (slopes[at + axis] * (positions[at + axis] - positions[3 * piece + axis])) / 3;
    rates[piece] += lengths[vertex] = Math.sqrt(slopes[at] ** 2 + slopes[at + 1] ** 2 + slopes[at + 2] ** 2);
  }
  return { volumes, rates, slopes, lengths };
}

export function smoothSurface(surface: Surface, steps: number): void {
  const [{ positions, indices }, isFixed, pieces] = [surface, borderOf(surface), piecesOf(surface)];
  const [valences, sums, isOpen] = [
    new Uint32Array(pieces.length),
    new Float64Array(positions.length),
    new Uint8Array(pieces.length),
  ];
  for (const vertex of indices) valences[vertex]++;
  isFixed.forEach((fixed, vertex) => (isOpen[pieces[vertex]] |= fixed));
  const wanted = measure(surface, pieces).volumes;
  // The last turns only settle the volumes.
  for (let step = 0; step < steps + 3; step++) {
    for (const factor of step < steps ? FACTORS : []) relax(surface, isFixed, valences, sums, factor);
    const { volumes, rates, slopes, lengths } = measure(surface, pieces);
    pieces.forEach((piece, vertex) => {
      const shift =
        isOpen[piece] || lengths[vertex] === 0 ? 0 : (wanted[piece] - volumes[piece]) / rates[piece] / lengths[vertex];
      for (let at = 3 * vertex; at < 3 * vertex + 3; at++) positions[at] += shift * slopes[at];
    });
  }
}
