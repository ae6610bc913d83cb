/** Makes a frame of each value of a column, in rising order. */
import { formatDate } from '../../core/dates.js';
import { stableOrder } from '../../core/order.js';
import { counted, spellFloat32 } from '../../core/words.js';
import { isLabels, ranksOf, roundedIds, type Column } from '../column.js';
import { inCategoryOrder, type Field } from '../field.js';
import { selectRows, type Frame } from '../frame.js';
import type { ColumnRequest, FrameValue, Trajectory } from '../trajectory.js';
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

/** Adds a group with no rows for each value that only other tables have. A table with no rows at all has one frame. */
function onTimeline(field: Field, groups: readonly Group[], others: readonly FrameValue[], order?: Order): Group[] {
  const empty = others.map(({ value, time }) => ({ value, time, rows: NO_ROWS }));
  const all = [...empty, ...groups];
  if (all.length === 0) return [{ value: '', time: '', rows: NO_ROWS }];
  // A column of whole numbers may have been read as text in one table alone.
  const areNumbers = all.every(({ value }) => typeof value === 'number');
  const distinct = new Map(all.map((group) => [areNumbers ? group.value : group.time, group]));
  if (areNumbers) return [...distinct.values()].sort((a, b) => Number(a.value) - Number(b.value));
  return inCategoryOrder(field, [...distinct.keys()] as string[], order).map((time) => distinct.get(time) as Group);
}

/**
 * `source` has one frame, which is held in memory with the columns asked for so far. `peers` gives the tables that are
 * drawn with it, so that a frame has the same value in all.
 */
export function frameBy(
  source: Trajectory,
  field: Field,
  { peers, order }: { peers?: () => Promise<readonly Trajectory[]>; order?: Order } = {},
): Trajectory {
  let held: { request: ColumnRequest; loading: Promise<{ table: Frame; groups: Group[] }> } | undefined;
  let timeline: Promise<Group[]> | undefined;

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

  const frameValues = async () => (await load(new Map())).groups;

  async function findTimeline(): Promise<Group[]> {
    const others = await Promise.all((await peers?.())?.map(async (peer) => (await peer.frameValues?.()) ?? []) ?? []);
    return onTimeline(field, await frameValues(), others.flat(), order);
  }

  return {
    ...source,
    frameValues,
    length: async () => (await (timeline ??= findTimeline())).length,
    async frame(index, wanted) {
      const { table } = await load(wanted);
      const group = (await (timeline ??= findTimeline())).at(index);
      return group && { ...(await selectRows(onlyColumns(table, wanted), group.rows)), time: group.time };
    },
  };
}
