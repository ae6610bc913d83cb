/** Makes a frame of each value of a column, in rising order. */
import { formatDate } from '../../core/dates.js';
import { stableOrder } from '../../core/order.js';
import { counted, spellFloat32 } from '../../core/words.js';
import { isLabels, ranksOf, roundedIds, type Column } from '../column.js';
import { inCategoryOrder, type Field } from '../field.js';
import { selectRows, type Frame } from '../frame.js';
import type { ColumnRequest, FrameValue, FrameValues, Trajectory } from '../trajectory.js';
import { onlyColumns, withFields } from './operator.js';

interface Group extends FrameValue {
  readonly rows: Uint32Array;
}

type Order = Parameters<typeof inCategoryOrder>[2];

const NO_ROWS = new Uint32Array(0);

function valueIn(field: Field, column: Column, row: number): FrameValue {
  if (isLabels(column)) return { value: column.labels[column.codes[row]], time: column.labels[column.codes[row]] };
  if (field.isDate) return { value: column[row], time: formatDate(column[row], field.zone) };
  // The float32 that stands for 0.1 is at the same time as another table's float64.
  const time = column instanceof Float32Array ? spellFloat32(column[row]) : String(column[row]);
  return { value: Number(time), time };
}

function groupRows(field: Field, column: Column): { groups: Group[]; missing: number } {
  const keys = ranksOf(column);
  const order = stableOrder(keys);
  const known = order.filter((row) => Number.isFinite(keys[row]));
  const groups: Group[] = [];
  for (let first = 0, end = 1; first < known.length; end++) {
    if (end < known.length && keys[known[end]] === keys[known[first]]) continue;
    groups.push({ rows: known.subarray(first, end), ...valueIn(field, column, known[first]) });
    first = end;
  }
  return { groups, missing: order.length - known.length };
}

/** Returns each of some tables' values once, in order. Tables with no rows at all have one frame. */
export function joinTimelines(tables: readonly FrameValues[], order?: Order): FrameValue[] {
  const all = tables.flatMap(({ values }) => values);
  if (all.length === 0) return [{ value: '', time: '' }];
  if (all.every(({ value }) => typeof value === 'number'))
    return [...new Map(all.map((each) => [each.value, each])).values()].sort(
      (a, b) => Number(a.value) - Number(b.value),
    );
  // A column of whole numbers may have been read as text in one table alone.
  const { field } = tables.find((table) => table.field.categories) ?? tables[0];
  return inCategoryOrder(field, [...new Set(all.map(({ time }) => time))], order).map((time) => ({
    value: time,
    time,
  }));
}

export interface FrameByOptions {
  /** Gives the values of all the tables that are drawn together, so that a frame has the same one in each. */
  readonly timeline?: () => Promise<readonly FrameValue[]>;
  /** The order of the categories that frames are made of. */
  readonly order?: Order;
}

/** `source` has one frame, which is held in memory with the columns asked for so far. */
export function frameBy(source: Trajectory, field: Field, options: FrameByOptions = {}): Trajectory {
  let held: { request: ColumnRequest; loading: Promise<{ table: Frame; groups: Group[] }> } | undefined;
  let frames: ReturnType<typeof findFrames> | undefined;

  async function read(request: ColumnRequest) {
    const table = (await source.frame(0, request)) as Frame;
    const { groups, missing } = groupRows(field, table.columns.get(field) as Column);
    if (missing > 0) source.warnings.add(`${counted(missing, 'row')} with no ${field.name} went into no frame`);
    const isRounded = (group?: Group) => Math.abs(Number(group?.time)) > Number.MAX_SAFE_INTEGER;
    if (field.kind === 'number' && (isRounded(groups[0]) || isRounded(groups.at(-1))))
      source.warnings.add(roundedIds(field.name));
    return { table, groups };
  }

  function load(wanted: ColumnRequest) {
    if (!held || [...wanted.keys()].some((asked) => !held?.request.has(asked))) {
      const request = withFields(new Map([...(held?.request ?? []), ...wanted]), [field]);
      held = { request, loading: read(request) };
    }
    return held.loading;
  }

  const frameValues = async () => ({ field, values: (await load(new Map())).groups });

  async function findFrames() {
    const { values } = await frameValues();
    const timeline = (await options.timeline?.()) ?? joinTimelines([{ field, values }], options.order);
    const areNumbers = typeof timeline[0].value === 'number';
    return { timeline, rows: new Map(values.map(({ value, time, rows }) => [areNumbers ? value : time, rows])) };
  }

  return {
    ...source,
    frameValues,
    length: async () => (await (frames ??= findFrames())).timeline.length,
    async frame(index, wanted) {
      const { table } = await load(wanted);
      const { timeline, rows } = await (frames ??= findFrames());
      if (index >= timeline.length) return undefined;
      const { value, time } = timeline[index];
      return { ...(await selectRows(onlyColumns(table, wanted), rows.get(value) ?? NO_ROWS)), time };
    },
  };
}
