/** Mends molecules that a periodic cell has cut, and brings a selection to the middle. Positions are changed in place. */
import { add, combine, dot, reciprocalBasis, scaled, subtract, vector, type Vector } from '../../core/vector.js';
import { pointAt } from '../../data/cell.js';
import type { Numbers } from '../../data/column.js';
import type { Cell } from '../../data/frame.js';

/**
 * Positions along a periodic edge are taken as unit vectors round a circle. If their mean is shorter than this, they
 * fill the edge.
 */
const LEAST_GATHERING = 0.15;

type Axes = readonly Float64Array[];

function neighborLists(count: number, links: ArrayLike<number>): { starts: Uint32Array; others: Uint32Array } {
  const starts = new Uint32Array(count + 2);
  for (let at = 0; at < links.length; at++) starts[links[at] + 2]++;
  for (let row = 2; row < starts.length; row++) starts[row] += starts[row - 1];
  const others = new Uint32Array(links.length);
  for (let at = 0; at < links.length; at++) others[starts[links[at] + 1]++] = links[at ^ 1];
  return { starts, others };
}

function shiftRow(axes: Axes, row: number, shift: Vector, times = 1): void {
  for (let axis = 0; axis < axes.length; axis++) axes[axis][row] += times * shift[axis];
}

/** Each molecule's first atom stays, and the others follow their links. Returns each atom's molecule, as its first row. */
export function makeWhole(axes: Axes, { edges, isPeriodic }: Cell, links: ArrayLike<number>): Int32Array {
  const count = axes[0].length;
  const { starts, others } = neighborLists(count, links);
  const rows = reciprocalBasis(edges);
  const molecules = new Int32Array(count).fill(-1);
  const waiting: number[] = [];
  for (let first = 0; first < count; first++) {
    if (molecules[first] >= 0) continue;
    molecules[first] = first;
    for (let row: number | undefined = first; row !== undefined; row = waiting.pop()) {
      for (let at = starts[row]; at < starts[row + 1]; at++) {
        const other = others[at];
        if (molecules[other] >= 0) continue;
        molecules[other] = first;
        waiting.push(other);
        for (let edge = 0; edge < 3; edge++) {
          let share = 0;
          for (let axis = 0; axis < axes.length; axis++)
            share += rows[edge][axis] * (axes[axis][other] - axes[axis][row]);
          if (isPeriodic[edge] && Math.abs(share) > 0.5) shiftRow(axes, other, edges[edge], -Math.round(share));
        }
      }
    }
  }
  return molecules;
}

export function centroidOf(axes: readonly Numbers[], rows: ArrayLike<number>): Vector {
  return vector((axis) => {
    let total = 0;
    for (let i = 0; i < rows.length && axis < axes.length; i++) total += axes[axis][rows[i]];
    return total / rows.length;
  });
}

export function translate(axes: Axes, shift: Vector): void {
  axes.forEach((values, axis) => {
    for (let row = 0; row < values.length; row++) values[row] += shift[axis];
  });
}

/** Moves each molecule by whole edges, so that its centroid is in the cell. */
function wrapMolecules(axes: Axes, { origin, edges, isPeriodic }: Cell, molecules: Int32Array): void {
  const sizes = new Uint32Array(molecules.length);
  for (const molecule of molecules) sizes[molecule]++;
  reciprocalBasis(edges).forEach((across, edge) => {
    if (!isPeriodic[edge]) return;
    const shares = new Float64Array(molecules.length);
    axes.forEach((values, axis) => {
      for (let row = 0; row < values.length; row++)
        shares[molecules[row]] += across[axis] * (values[row] - origin[axis]);
    });
    for (let row = 0; row < molecules.length; row++) {
      const images = Math.floor(shares[molecules[row]] / sizes[molecules[row]]);
      if (images) shiftRow(axes, row, edges[edge], -images);
    }
  });
}

/** Returns the circular mean of fractions of a periodic edge, or undefined if they are spread all along it. */
function circularMean(shares: Float64Array): number | undefined {
  const sine = shares.reduce((total, share) => total + Math.sin(2 * Math.PI * share), 0);
  const cosine = shares.reduce((total, share) => total + Math.cos(2 * Math.PI * share), 0);
  return Math.hypot(sine, cosine) < LEAST_GATHERING * shares.length
    ? undefined
    : Math.atan2(sine, cosine) / (2 * Math.PI);
}

/**
 * Shifts everything so that `rows` lie in the cell's middle. Nothing shifts along an edge that they fill, as a
 * membrane's do.
 */
export function centerInCell(axes: Axes, cell: Cell, molecules: Int32Array, rows: Uint32Array): void {
  const { origin, edges, isPeriodic } = cell;
  const across = reciprocalBasis(edges);
  const shareOf = (point: Vector, edge: number) => dot(across[edge], subtract(point, origin));
  const rough = across.map((_, edge) =>
    isPeriodic[edge] ? circularMean(Float64Array.from(rows, (row) => shareOf(pointAt(axes, row), edge))) : 0.5,
  );
  const roughShift = vector((edge) => 0.5 - (rough[edge] ?? 0.5));
  translate(axes, combine(edges, roughShift));
  wrapMolecules(axes, cell, molecules);
  // The selection lies together after that shift, so its plain mean is its middle.
  const middle = centroidOf(axes, rows);
  const rest = (edge: number) => scaled(edges[edge], rough[edge] === undefined ? 0 : 0.5 - shareOf(middle, edge));
  translate(axes, add(add(rest(0), rest(1)), rest(2)));
  wrapMolecules(axes, cell, molecules);
}

/**
 * Moves each point to its image nearest its place in `before`, along the edges that the points fill, as a crystal's do.
 * Centring cannot bring such points together. Their common drift may be of any size.
 */
export function nearEarlierPlaces(points: readonly Vector[], before: readonly Vector[], cell: Cell): Vector[] {
  const moved = [...points];
  reciprocalBasis(cell.edges).forEach((across, edge) => {
    const shares = Float64Array.from(before, (point) => dot(across, point));
    if (!cell.isPeriodic[edge] || circularMean(shares) !== undefined) return;
    const steps = shares.map((share, i) => dot(across, points[i]) - share);
    const drift = circularMean(steps) ?? 0;
    steps.forEach((step, i) => (moved[i] = add(moved[i], scaled(cell.edges[edge], -Math.round(step - drift)))));
  });
  return moved;
}
