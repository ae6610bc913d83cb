/** Wraps particles into the periodic cell, and makes copies of it. */
import { inputError } from '../../core/errors.js';
import { allocate } from '../../core/parallel.js';
import { combine, determinant, reciprocalBasis, scaled, vector, type Vector } from '../../core/vector.js';
import { isLabels, requireRowCount } from '../column.js';
import { findField, isNumeric, type Field } from '../field.js';
import { selectRows, type Cell, type Frame } from '../frame.js';
import type { ColumnRequest, Trajectory } from '../trajectory.js';
import type { Operator } from './operator.js';

/** A table's positions: x, y and z, and LAMMPS's unwrapped ones. A flat table has no third. */
function positionFields(fields: readonly Field[]): Field[][] {
  return ['', 'u']
    .map((suffix) => ['x', 'y', 'z'].map((axis) => findField(fields, axis + suffix)))
    .filter(([x, y]) => x && y)
    .map((axes) => axes.filter(isNumeric));
}

/** `change` gives the new frame, and a `move` that changes a copy of each set of positions that is wanted. */
function cellOperator(
  { name, schema }: Trajectory,
  verb: string,
  change: (frame: Frame, cell: Cell) => { frame: Frame | Promise<Frame>; move: (axes: Float64Array[]) => void },
): Operator {
  const sets = positionFields(schema.fields);
  const wantedSets = (wanted: ColumnRequest) => sets.filter((axes) => axes.some((field) => wanted.has(field)));
  return {
    needs: (wanted) => wantedSets(wanted).flat(),
    async apply(given, index, wanted) {
      if (!given.cell || determinant(given.cell.edges) === 0)
        throw inputError(`${index > 0 ? `frame ${index} of ` : ''}${name} has no periodic cell to ${verb}`);
      const { move, ...changed } = change(given, given.cell);
      const frame = await changed.frame;
      const columns = new Map(frame.columns);
      for (const fields of wantedSets(wanted)) {
        const axes = fields.map((field) => {
          const column = columns.get(field);
          if (!column || isLabels(column)) throw inputError(`frame ${index} has no numbers for "${field.name}"`);
          const copy = allocate(Float64Array, column.length);
          copy.set(column);
          return copy;
        });
        move(axes);
        fields.forEach((field, axis) => columns.set(field, axes[axis]));
      }
      return { ...frame, columns };
    },
  };
}

/** Along the periodic edges only. A particle that is inside keeps its exact position. */
export function wrap(source: Trajectory): Operator {
  return cellOperator(source, 'wrap into', (frame, cell) => {
    const { origin, edges, isPeriodic } = cell;
    if (!isPeriodic.includes(true)) source.warnings.add('the cell is periodic along no edge, so nothing was wrapped');
    const move = (axes: Float64Array[]) => {
      const [x, y, z = new Float64Array(frame.count).fill(origin[2])] = axes;
      reciprocalBasis(edges).forEach(([a, b, c], edge) => {
        for (let i = 0; i < frame.count && isPeriodic[edge]; i++) {
          const images = Math.floor(a * (x[i] - origin[0]) + b * (y[i] - origin[1]) + c * (z[i] - origin[2]));
          if (images === 0) continue;
          x[i] -= images * edges[edge][0];
          y[i] -= images * edges[edge][1];
          z[i] -= images * edges[edge][2];
        }
      });
    };
    return { frame, move };
  });
}

/** Whole copies in turn, with the first edge running fastest. The cell grows to hold them. */
export function replicate(source: Trajectory, counts: Vector): Operator {
  const copies = counts[0] * counts[1] * counts[2];
  return cellOperator(source, 'replicate', ({ bonds, ...given }, cell) => {
    const { count } = given;
    requireRowCount(Math.max(1, count) * copies);
    const [a, b, c] = cell.edges.map((edge, i) => scaled(edge, counts[i]));
    const rows = allocate(Uint32Array, count * copies);
    for (let i = 0; i < rows.length; i++) rows[i] = i % count;
    const grown = {
      cell: { ...cell, edges: [a, b, c] as const },
      bonds:
        bonds &&
        new Uint32Array(bonds.length * copies).map(
          (_, i) => bonds[i % bonds.length] + count * Math.floor(i / bonds.length),
        ),
    };
    const move = (axes: Float64Array[]) => {
      for (let copy = 1; copy < copies; copy++) {
        const steps = vector((edge) => Math.floor(copy / [1, counts[0], counts[0] * counts[1]][edge]) % counts[edge]);
        const shift = combine(cell.edges, steps);
        axes.forEach((values, axis) => {
          for (let i = copy * count; i < (copy + 1) * count; i++) values[i] += shift[axis];
        });
      }
    };
    return { frame: selectRows(given, rows).then((frame) => ({ ...frame, ...grown })), move };
  });
}
