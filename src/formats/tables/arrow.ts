/** Arrow IPC files and streams, which include Feather version 2. */
import { Type, type DataType } from '@uwdata/flechette';
import { decodeArrow } from './arrow-ipc.js';
import {
  ColumnBuilder,
  requireRowCount,
  type Column,
  type Field,
  type Layout,
  type Table,
  type TableRequest,
} from './table.js';

const TIMES: readonly number[] = [Type.Date, Type.Timestamp];
const NUMBERS: readonly number[] = [Type.Int, Type.Float, Type.Decimal, Type.Time, Type.Duration, ...TIMES];
const TEXTS: readonly number[] = [Type.Utf8, Type.LargeUtf8, Type.Utf8View, Type.Bool];

function kindOf(type: DataType): Field['kind'] {
  if (type.typeId === Type.Dictionary) return kindOf(type.dictionary);
  return NUMBERS.includes(type.typeId) ? 'number' : TEXTS.includes(type.typeId) ? 'text' : 'other';
}

export async function readArrow(file: ArrayBuffer, request: TableRequest): Promise<Table> {
  const table = await decodeArrow(file);
  const count = requireRowCount(table.numRows);
  const fields = table.schema.fields.map(({ name, type }) => ({
    name,
    kind: kindOf(type),
    isDate: TIMES.includes(type.typeId),
  }));
  const layout: Layout = { format: 'Arrow', fields, notes: [] };
  const columns = new Map<number, Column>();
  for (const index of request.select(layout).keys()) {
    const source = table.getChildAt(index);
    const { column } = new ColumnBuilder(count, fields[index].kind === 'text' ? 'text' : 'number').set(
      source.toArray(),
    );
    const isMilliseconds = fields[index].isDate && column instanceof Float64Array;
    columns.set(index, isMilliseconds ? column.map((time) => time / 1000) : column);
  }
  return { layout, count, columns };
}
