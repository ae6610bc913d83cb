/** Makes a frame of each value of a column, in rising order. */
import { stableOrder } from '../../core/order.js';
import { counted, spellFloat32 } from '../../core/words.js';
import { isLabels, ranksOf, roundedIds, type Column } from '../column.js';
import { formatDate } from '../../core/dates.js';
import type { Field } from '../field.js';
import { selectRows, type Frame } from '../frame.js';
import type { ColumnRequest, Trajectory } from '../trajectory.js';
import { onlyColumns, withFields } from './operator.js';

interface Group {
  readonly rows: Uint32Array;
  readonly time: string;
}

function groupRows(field: Field, column: Column): { groups: Group[]; missing: number } {
  const keys = ranksOf(column);
  const order = stableOrder(keys);
  const spell = (row: number) => {
    if (isLabels(column)) return column.labels[column.codes[row]];
    return (field.isDate ? formatDate : column instanceof Float32Array ? spellFloat32 : String)(column[row]);
  };
  const known = order.filter((row) => Number.isFinite(keys[row]));
  const groups: Group[] = [];
  for (let first = 0, end = 1; first < known.length; end++) {
    if (end < known.length && keys[known[end]] === keys[known[first]]) continue;
    groups.push({ rows: known.subarray(first, end), time: spell(known[first]) });
    first = end;
  }
  return { groups, missing: order.length - known.length };
}

/** `source` has one frame, which is held in memory with the columns asked for so far. */
export function frameBy(source: Trajectory, field: Field): Trajectory {
  let held: { request: ColumnRequest; loading: Promise<{ table: Frame; groups: Group[] }> } | undefined;

  async function read(request: ColumnRequest) {
    const table = (await source.frame(0, request)) as Frame;
    const { groups, missing } = groupRows(field, table.columns.get(field) as Column);
    if (missing > 0) source.warnings.add(`${counted(missing, 'row')} with no ${field.name} went into no frame`);
    const isRounded = (group?: Group) => Math.abs(Number(group?.time)) > Number.MAX_SAFE_INTEGER;
    if (field.kind === 'number' && (isRounded(groups[0]) || isRounded(groups.at(-1))))
      source.warnings.add(roundedIds(field.name));
    return { table, groups: groups.length > 0 ? groups : [{ rows: new Uint32Array(0), time: '' }] };
  }

  function load(wanted: ColumnRequest) {
    if (!held || [...wanted.keys()].some((asked) => !held?.request.has(asked))) {
      const request = withFields(new Map([...(held?.request ?? []), ...wanted]), [field]);
      held = { request, loading: read(request) };
    }
    return held.loading;
  }

  return {
    ...source,
    length: async () => (await load(new Map())).groups.length,
    async frame(index, wanted) {
      const { table, groups } = await load(wanted);
      const group = groups.at(index);
      return group && { ...(await selectRows(onlyColumns(table, wanted), group.rows)), time: group.time };
    },
  };
}
