/** Wraps particles into the periodic cell, and makes copies of it. */
import { copyValues } from '../../core/copy.js';
import { inputError } from '../../core/errors.js';
import type { Span } from '../../core/math.js';
import { allocate, overRows, task } from '../../core/parallel.js';
import { combine, dot, reciprocalBasis, scaled, vector, type Vector } from '../../core/vector.js';
import type { TableOptions } from '../../options/particles.js';
import { positionFields, squaredOff } from '../cell.js';
import { isLabels, requireRowCount, type Numbers } from '../column.js';
import { findField, type Field } from '../field.js';
import { selectRows, type Cell, type Frame } from '../frame.js';
import type { ColumnRequest, Trajectory } from '../trajectory.js';
import type { Operator } from './operator.js';

/** Fills `moved` with one set of positions, changed. */
type Move = (axes: readonly Numbers[], moved: readonly Float64Array[]) => unknown;

/** `change` gives the new frame, and a `move` for each set of positions that is wanted. */
function cellOperator(
  { name, schema, warnings }: Trajectory,
  options: TableOptions,
  verb: string,
  change: (frame: Frame, cell: Cell, positions?: Numbers[]) => { frame: Frame | Promise<Frame>; move: Move },
): Operator {
  const chosen = [options.x, options.y, options.z].flatMap(
    (column) => (column && findField(schema.fields, column)) || [],
  );
  const named = positionFields(schema.fields);
  const sets = named.length > 0 || chosen.length < 2 ? named : [chosen];
  if (sets.length === 0) throw inputError(`no names say which columns of ${name} to ${verb}: give --x, --y and --z`);
  if (chosen.length > 1 && !chosen.some((field) => sets.flat().includes(field)))
    warnings.add(
      `only ${sets[0].map((field) => field.name).join(', ')} move with the cell, and ${chosen[0].name} and ${chosen[1].name} do not`,
    );
  const wantedSets = (wanted: ColumnRequest) => sets.filter((axes) => axes.some((field) => wanted.has(field)));
  return {
    needs: (wanted) => wantedSets(wanted).flat(),
    async apply(given, index, wanted) {
      const cell = given.cell && squaredOff(given.cell, (edge) => !given.cell?.edges[edge].some(Boolean));
      if (!cell || !given.cell.edges.flat().some(Boolean))
        throw inputError(`${index > 0 ? `frame ${index} of ` : ''}${name} has no periodic cell to ${verb}`);
      const positions = wantedSets(wanted)
        .at(0)
        ?.map((field) => given.columns.get(field) as Numbers);
      const { move, ...changed } = change(given, cell, positions);
      const frame = await changed.frame;
      const columns = new Map(frame.columns);
      for (const fields of wantedSets(wanted)) {
        const axes = fields.map((field) => {
          const column = columns.get(field);
          if (!column || isLabels(column)) throw inputError(`frame ${index} has no numbers for "${field.name}"`);
          return column;
        });
        const moved = axes.map(({ length, buffer }) =>
          allocate(Float64Array, length, buffer instanceof SharedArrayBuffer || undefined),
        );
        await move(axes, moved);
        fields.forEach((field, axis) => columns.set(field, moved[axis]));
      }
      return { ...frame, columns };
    },
  };
}

export const wrapSpan = task(
  import.meta.url,
  'wrapSpan',
  (
    { first, end }: Span,
    { origin, edges, isPeriodic }: Cell,
    axes: readonly Numbers[],
    moved: readonly Float64Array[],
  ) => {
    moved.forEach((values, axis) => copyValues(axes[axis].subarray(first, end), values, first));
    const [x, y, z = new Float64Array(end - first).fill(origin[2])] = moved.map((values) =>
      values.subarray(first, end),
    );
    const [x0, y0, z0] = origin;
    reciprocalBasis(edges).forEach(([a, b, c], edge) => {
      if (!isPeriodic[edge]) return;
      for (let i = 0; i < x.length; i++) {
        const share = a * (x[i] - x0) + b * (y[i] - y0) + c * (z[i] - z0);
        if (share >= 0 && share < 1) continue;
        const images = Math.floor(share);
        x[i] -= images * edges[edge][0];
        y[i] -= images * edges[edge][1];
        z[i] -= images * edges[edge][2];
      }
    });
  },
  'rowwise',
);

/** Wraps particles along the periodic edges only. A particle that is inside keeps its exact position. */
export function wrap(source: Trajectory, options: TableOptions): Operator {
  return cellOperator(source, options, 'wrap', (frame, cell) => {
    if (!cell.isPeriodic.includes(true))
      source.warnings.add('the cell is periodic along no edge, so nothing was wrapped');
    return { frame, move: (axes, moved) => overRows(wrapSpan, frame.count, cell, axes, moved) };
  });
}

const stepsOf = (copy: number, counts: Vector) =>
  vector((edge) => Math.floor(copy / [1, counts[0], counts[0] * counts[1]][edge]) % counts[edge]);

/** A bond that crosses a face of the cell ends in the copy beyond that face. */
function replicatedBonds(
  bonds: Uint32Array,
  count: number,
  cell: Cell,
  counts: Vector,
  positions: readonly Numbers[] = [],
): Uint32Array {
  const rows = reciprocalBasis(cell.edges);
  const copies = counts[0] * counts[1] * counts[2];
  const all = new Uint32Array(bonds.length * copies);
  for (let at = 0; at < bonds.length; at += 2) {
    const [a, b] = [bonds[at], bonds[at + 1]];
    const apart = vector((axis) => (axis < positions.length ? positions[axis][a] - positions[axis][b] : 0));
    const crossed = vector((edge) => (cell.isPeriodic[edge] && Math.round(dot(rows[edge], apart))) || 0);
    for (let copy = 0; copy < copies; copy++) {
      const [i, j, k] = stepsOf(copy, counts).map(
        (step, edge) => (((step + crossed[edge]) % counts[edge]) + counts[edge]) % counts[edge],
      );
      all[copy * bonds.length + at] = a + count * copy;
      all[copy * bonds.length + at + 1] = b + count * (i + counts[0] * (j + counts[1] * k));
    }
  }
  return all;
}

/** Repeats a frame's rows, a whole copy at a time, with the first edge running fastest. The cell grows to hold them. */
export function replicate(source: Trajectory, counts: Vector, options: TableOptions): Operator {
  const copies = counts[0] * counts[1] * counts[2];
  return cellOperator(source, options, 'replicate', ({ bonds, ...given }, cell, positions) => {
    const { count, cell: { edges } = cell } = given;
    requireRowCount(Math.max(1, count) * copies);
    const flat = edges.findIndex((edge, i) => counts[i] > 1 && !edge.some(Boolean));
    if (flat >= 0) throw inputError(`edge ${flat + 1} of the cell has no length, so there can be only 1 copy along it`);
    const [a, b, c] = edges.map((edge, i) => scaled(edge, counts[i]));
    const rows = allocate(Uint32Array, count * copies);
    for (let i = 0; i < rows.length; i++) rows[i] = i % count;
    const grown = {
      cell: { ...cell, edges: [a, b, c] as const },
      bonds: bonds && replicatedBonds(bonds, count, cell, counts, positions),
    };
    const move: Move = (axes, moved) => {
      for (let copy = 0; copy < copies; copy++) {
        const shift = combine(cell.edges, stepsOf(copy, counts));
        moved.forEach((values, axis) => {
          for (let i = copy * count; i < (copy + 1) * count; i++) values[i] = axes[axis][i] + shift[axis];
        });
      }
    };
    return { frame: selectRows(given, rows).then((frame) => ({ ...frame, ...grown })), move };
  });
}

/** The column that says which copy of the cell a row is in, which tells apart rows that have the same id. */
export const COPY_NAME = 'copy of the cell';

/** Adds that column to frames that `replicate` has just made. */
export function copyNumbers(counts: Vector): Operator {
  const field: Field = { name: COPY_NAME, kind: 'number', isExtra: true, isMark: true };
  const copies = counts[0] * counts[1] * counts[2];
  return {
    field,
    needs: () => [],
    apply(frame, _, wanted) {
      if (!wanted.has(field)) return Promise.resolve(frame);
      const values = allocate(Float32Array, frame.count);
      for (let copy = 1; copy < copies; copy++)
        values.fill(copy, (copy * frame.count) / copies, ((copy + 1) * frame.count) / copies);
      return Promise.resolve({ ...frame, columns: new Map([...frame.columns, [field, values]]) });
    },
  };
}
