/** Which columns a periodic cell is a cell of, and that cell along other axes. */
import { dot, reciprocalBasis, scaled, subtract, unit, vector, type Vector } from '../core/vector.js';
import { namedPosition } from './column-names.js';
import type { Numbers } from './column.js';
import { findField, isNumeric, type Field } from './field.js';
import type { Cell } from './frame.js';

const UNITS = [0, 1, 2].map((along) => vector((axis) => Number(axis === along)));

/**
 * Returns a table's sets of position columns: x, y and z and LAMMPS's unwrapped ones, or else any that are named as
 * positions. A flat table's set has two.
 */
export function positionFields(fields: readonly Field[]): Field[][] {
  const plain = ['', 'u'].map((suffix) => ['x', 'y', 'z'].map((axis) => findField(fields, axis + suffix)));
  return (plain.some(([x, y]) => x && y) ? plain : [namedPosition(fields) ?? []])
    .filter(([x, y]) => x && y)
    .map((axes) => axes.filter(isNumeric));
}

/** Returns the cell's axis for each of the three chosen axes, or undefined if the chosen columns are not positions. */
export function cellAxesOf(fields: readonly Field[], chosen: readonly Field[]): Vector | undefined {
  const sets = positionFields(fields);
  if (sets.length === 0) return [0, 1, 2];
  const [a, b, c = 3 - a - b] = chosen.map((field) => Math.max(...sets.map((axes) => axes.indexOf(field))));
  return Math.min(a, b, c) >= 0 && new Set([a, b, c]).size === 3 ? [a, b, c] : undefined;
}

export function alongAxes({ origin, edges, isPeriodic }: Cell, order: Vector): Cell {
  const reorder = <T>(values: readonly T[]) => [values[order[0]], values[order[1]], values[order[2]]] as const;
  return { origin: reorder(origin), edges: reorder(edges.map(reorder)), isPeriodic: reorder(isPeriodic) };
}

/**
 * Returns the cell with each edge that `isReplaced` made open, one unit long and perpendicular to the others. ASE gives
 * the open edges of a slab or a wire no length. Returns undefined if the edges that stay are not independent.
 */
export function squaredOff(cell: Cell, isReplaced: (edge: number) => boolean): Cell | undefined {
  const spanned: Vector[] = [];
  const edges = [...cell.edges];
  const across = (given: Vector) =>
    spanned.reduce((rest, direction) => subtract(rest, scaled(direction, dot(direction, rest))), given);
  const lengthOf = (given: Vector) => Math.hypot(...across(given));
  for (const edge of cell.edges.filter((_, i) => !isReplaced(i))) {
    if (!(lengthOf(edge) > 1e-12 * Math.hypot(...edge))) return undefined;
    spanned.push(unit(across(edge)));
  }
  // The last edge is replaced first, so that a flat cell's third edge is z.
  for (const i of [2, 1, 0].filter(isReplaced)) {
    const best = UNITS.reduce((most, axis) => (lengthOf(axis) >= lengthOf(most) ? axis : most));
    edges[i] = unit(across(best));
    spanned.push(edges[i]);
  }
  const [a, b, c] = cell.isPeriodic.map((is, i) => is && !isReplaced(i));
  return { origin: cell.origin, edges: [edges[0], edges[1], edges[2]], isPeriodic: [a, b, c] };
}

/**
 * Returns the cell as it repeats for points with `dimensions` axes. Returns undefined if they have no periodic edge, or
 * if the edge that they lack would move them.
 */
export function periodicPart(cell: Cell, dimensions: number): Cell | undefined {
  const { origin, edges, isPeriodic } = cell;
  if (dimensions === 2 && isPeriodic[2] && (edges[2][0] !== 0 || edges[2][1] !== 0)) return undefined;
  const [a, b, c] = edges.map((edge) => vector((axis) => (axis < dimensions ? edge[axis] : 0)));
  const part = squaredOff(
    { origin, edges: [a, b, c], isPeriodic },
    (edge) => edge >= dimensions || !isPeriodic[edge] || !edges[edge].some(Boolean),
  );
  return part?.isPeriodic.includes(true) ? part : undefined;
}

/** Gives a function that shortens a difference of positions by whole periodic edges. It is right up to half the cell's width. */
export function nearestImage(cell: Cell | undefined): (apart: Vector) => Vector {
  if (!cell) return (apart) => apart;
  const rows = reciprocalBasis(cell.edges);
  const { edges, isPeriodic } = cell;
  return (apart) => {
    let nearest = apart;
    for (let edge = 0; edge < 3; edge++) {
      const images = isPeriodic[edge] ? Math.round(dot(rows[edge], apart)) : 0;
      if (images !== 0) nearest = subtract(nearest, scaled(edges[edge], images));
    }
    return nearest;
  };
}

/** Returns a row's position, with a z of 0 in a flat table. */
export function pointAt(axes: readonly Numbers[], row: number): Vector {
  return [axes[0][row], axes[1][row], axes.length > 2 ? axes[2][row] : 0];
}
