/**
 * Applies --whole, --center and --align. A frame's result depends only on itself and the first frame, so shards agree
 * with a single run.
 */
import { guessedLinks, LINK_COLUMNS, statedLinks } from '../../compute/molecules/links.js';
import { bestRotation } from '../../compute/molecules/superpose.js';
import { centerInCell, centroidOf, makeWhole, nearEarlierPlaces, translate } from '../../compute/molecules/whole.js';
import { inputError } from '../../core/errors.js';
import { allocate } from '../../core/parallel.js';
import { add, combine, scaled, subtract, type Basis, type Vector } from '../../core/vector.js';
import { Atoms } from '../../data/atoms.js';
import { pointAt } from '../../data/cell.js';
import { rowsWhere, type Numbers } from '../../data/column.js';
import { findField, isNumeric, type Field } from '../../data/field.js';
import type { Frame } from '../../data/frame.js';
import { applyOperator, withFields } from '../../data/operators/operator.js';
import { rowsInFirstFrame } from '../../data/same-rows.js';
import type { ColumnRequest, Trajectory } from '../../data/trajectory.js';
import { withTest } from './expressions.js';
import type { RowOptions } from './row-options.js';
import { spaceOf } from './space.js';

/** Unwrapped positions and image flags would no longer agree with the moved positions. */
const UNWRAPPED = /^([xyz]u|i[xyz])$/;

const USUAL_VECTORS = ['vx,vy,vz', 'fx,fy,fz', 'mux,muy,muz', 'spx,spy,spz'];

const ORIGIN: Vector = [0, 0, 0];

function copyOf(values: Numbers): Float64Array {
  const copy = allocate(Float64Array, values.length);
  copy.set(values);
  return copy;
}

function withColumns(frame: Frame, fields: readonly Field[], columns: readonly Numbers[]): Frame {
  return { ...frame, columns: new Map([...frame.columns, ...fields.map((field, i) => [field, columns[i]] as const)]) };
}

function chosenRows({ count, columns }: Frame, test: Field, flag: string, index: number): Uint32Array {
  const passes = columns.get(test) as Numbers;
  const rows = rowsWhere(count, (row) => Boolean(passes[row]));
  if (rows.length === 0) throw inputError(`no row of frame ${index} passes the test of ${flag}`);
  return rows;
}

/** Makes molecules whole, and with a test also centres its rows. */
function mended(given: Trajectory, options: RowOptions, text: string | undefined): Trajectory {
  const flag = options.center === undefined ? '--align' : '--center';
  const tested = text === undefined ? undefined : withTest(given, { text, title: `in ${flag}` }, options);
  const source = tested?.table ?? given;
  const { name, schema } = source;
  const space = spaceOf(source, options);
  const clues = [...LINK_COLUMNS, 'species'].flatMap((column) => findField(schema.fields, column) ?? []);
  const isWanted = (wanted: ColumnRequest) => space.fields.some((field) => wanted.has(field));

  async function linksIn(frame: Frame, cell: NonNullable<Frame['cell']>): Promise<ArrayLike<number>> {
    if (frame.bonds && schema.hasAllBonds) return frame.bonds;
    const structure = { atoms: Atoms.of(frame), axes: space.axesIn(frame), cell };
    const links = statedLinks(structure) ?? frame.bonds ?? (options.whole ? await guessedLinks(structure) : []);
    if (links) return links;
    throw inputError(
      `--whole needs bonds, residues, a column called mol or elements, which --topology can give ${name}`,
    );
  }

  return applyOperator(source, {
    needs: (wanted) => (isWanted(wanted) ? [...space.fields, ...clues, ...(tested ? [tested.field] : [])] : []),
    async apply(frame, index, wanted) {
      if (!isWanted(wanted)) return frame;
      const cell = space.cellIn(frame);
      if (!cell && options.whole && !schema.isCrystal)
        throw inputError(`--whole needs a periodic cell, and ${index > 0 ? `frame ${index} of ` : ''}${name} has none`);
      const axes = space.axesIn(frame).map(copyOf);
      const rows = tested && chosenRows(frame, tested.field, flag, index);
      const molecules = cell && makeWhole(axes, cell, await linksIn(frame, cell));
      if (rows && molecules) centerInCell(axes, cell, molecules, rows);
      else if (rows && options.center !== undefined) translate(axes, scaled(centroidOf(axes, rows), -1));
      return withColumns(frame, space.fields, axes);
    },
  });
}

/** Turns the rows about `from`, and moves that point to `to`. */
function turned(columns: readonly Numbers[], rotation: Basis, from = ORIGIN, to = ORIGIN): Float64Array[] {
  return columns.map(({ length }, axis) => {
    const moved = allocate(Float64Array, length).fill(0);
    for (let source = 0; source < 3; source++) {
      const values = columns.at(source);
      const factor = rotation[source][axis];
      const middle = from[source];
      if (values) for (let row = 0; row < length; row++) moved[row] += factor * (values[row] - middle);
    }
    const end = to[axis];
    for (let row = 0; row < length; row++) moved[row] += end;
    return moved;
  });
}

/** Returns the points' centroid, and the points as seen from it. */
function centred(points: readonly Vector[]): { middle: Vector; points: Vector[] } {
  const middle = scaled(points.reduce(add, ORIGIN), 1 / points.length);
  return { middle, points: points.map((point) => subtract(point, middle)) };
}

/** Returns the columns of each vector that turns with the rows: the one that is drawn, and the usual ones. */
function vectorsIn(fields: readonly Field[], drawn: string | undefined): Field[][] {
  const find = (names: string) => names.split(',').flatMap((name) => findField(fields, name) ?? []);
  const named = find(drawn ?? '');
  const usual = USUAL_VECTORS.map(find).filter(
    (axes) => axes.length === 3 && !axes.some((field) => named.includes(field)),
  );
  return [named, ...usual].filter((axes) => axes.length > 1 && axes.every(isNumeric));
}

/**
 * Fits the rows that pass the test in the first frame to their places there. The cell and any vectors turn too. `stored`
 * is the table before it was centred for the fit's sake, if it was, so that the first frame can stay where its file has it.
 */
function aligned(given: Trajectory, options: RowOptions, text: string, stored = given): Trajectory {
  const { table: source, field: test } = withTest(given, { text, title: 'in --align' }, options);
  const { fields } = source.schema;
  const space = spaceOf(source, options);
  const id = findField(fields, 'id');
  const inputs = [...space.fields, ...(id?.kind === 'number' ? [id] : [])];
  const vectors = vectorsIn(fields, options.vectors);
  const vectorsAmong = (wanted: ColumnRequest) => vectors.filter((axes) => axes.some((field) => wanted.has(field)));
  const rowsOf = ({ count, columns }: Frame) => ({ count, ids: id && (columns.get(id) as Numbers | undefined) });
  let opening: ReturnType<typeof readFirst> | undefined;

  async function readFirst() {
    const first = (await source.frame(0, withFields(new Map(), [...inputs, test]))) as Frame;
    const asStored = stored === given ? first : ((await stored.frame(0, withFields(new Map(), space.fields))) as Frame);
    const chosen = chosenRows(first, test, '--align', 0);
    const centredPlace = pointAt(space.axesIn(first), chosen[0]);
    const storedPlace = pointAt(space.axesIn(asStored), chosen[0]);
    return { first, isChosen: new Set(chosen), backShift: subtract(storedPlace, centredPlace) };
  }

  return applyOperator(source, {
    needs: (wanted) => [...inputs, ...vectorsAmong(wanted).flat()],
    async apply(frame, index, wanted) {
      const { first, isChosen, backShift } = await (opening ??= readFirst());
      const origins = rowsInFirstFrame(rowsOf(frame), rowsOf(first));
      const rows = rowsWhere(frame.count, (row) => isChosen.has(origins[row]));
      const axes = space.axesIn(frame);
      const firstAxes = space.axesIn(first);
      const places = Array.from(rows, (row) => pointAt(axes, row));
      const firstPlaces = Array.from(rows, (row) => pointAt(firstAxes, origins[row]));
      const periodic = space.cellIn(frame);
      const moving = centred(periodic ? nearEarlierPlaces(places, firstPlaces, periodic) : places);
      const fixed = centred(firstPlaces);
      if (!Number.isFinite(Math.hypot(...moving.middle, ...fixed.middle)))
        throw inputError(`in frame ${index}, the rows of --align are gone or have no position`);
      const rotation = bestRotation(moving.points, fixed.points);
      const turn = (direction: Vector) => combine(rotation, direction);
      const target = add(fixed.middle, backShift);
      const move = (point: Vector) => add(turn(subtract(point, moving.middle)), target);
      let moved = withColumns(frame, space.fields, turned(axes, rotation, moving.middle, target));
      for (const components of vectorsAmong(wanted)) {
        const columns = components.map((field) => frame.columns.get(field) as Numbers);
        moved = withColumns(moved, components, turned(columns, rotation));
      }
      const { cell } = frame;
      return {
        ...moved,
        cell: cell && {
          ...cell,
          origin: move(cell.origin),
          edges: [turn(cell.edges[0]), turn(cell.edges[1]), turn(cell.edges[2])],
        },
      };
    },
  });
}

/** Centring needs whole molecules, and fitting needs its rows to lie together, so each implies the one before. */
export function withMotions(source: Trajectory, options: RowOptions): Trajectory {
  const { center, align } = options;
  const whole = mended(source, options, center ?? align);
  const table = align === undefined ? whole : aligned(whole, options, align, center === undefined ? source : whole);
  const { fields } = table.schema;
  const isStale = (field: Field) =>
    (center ?? align) !== undefined && UNWRAPPED.test(field.name) && findField(fields, 'x');
  return { ...table, schema: { ...table.schema, fields: fields.filter((field) => !isStale(field)) } };
}
