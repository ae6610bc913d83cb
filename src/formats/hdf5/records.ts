/** The members of a dataset of records. Numbers are taken from their bytes, since h5wasm ignores their byte order. */
import type { Dataset } from 'h5wasm/node';
import type { Column } from '../../data/column.js';
import { componentNames } from '../../data/column-names.js';
import type { Field } from '../../data/field.js';
import { labelsOf } from '../columns.js';
import { allocateNumbers, fillNumbers, type NumberSlot } from '../tables/records.js';

export const CLASSES = { integer: 0, float: 1, text: 3, opaque: 5, compound: 6, enumeration: 8 };
const MOST_COMPONENTS = 64;

type Metadata = Dataset['metadata'];

export interface Member extends Field {
  /** The member's place in the record, where a short array counts as one. */
  readonly place: number;
  /** The type and the offset of a number. Text has no slot. */
  readonly slot?: NumberSlot;
}

export function kindOf({
  type,
  enum_type: enumeration,
}: Metadata): 'number' | 'text' | 'boolean' | 'records' | 'other' {
  if (type === CLASSES.enumeration && enumeration && 'TRUE' in enumeration.members) return 'boolean';
  if ([CLASSES.integer, CLASSES.float, CLASSES.enumeration].includes(type)) return 'number';
  if (type === CLASSES.text) return 'text';
  return type === CLASSES.compound ? 'records' : 'other';
}

export function membersOf({ compound_type: compound }: Metadata): Member[] {
  return (compound?.members ?? []).flatMap((member, place): Member[] => {
    const item = member.array_type ?? member;
    const kind = kindOf(item);
    const width = member.size / item.size;
    if (kind === 'text' && item === member) return [{ name: member.name, kind, place }];
    if (!(kind === 'number' || kind === 'boolean') || !(width <= MOST_COMPONENTS))
      return [{ name: member.name, kind: 'other', place }];
    const integerKind = item.signed ? 'i' : 'u';
    const type = {
      kind: item.type === CLASSES.float ? 'f' : integerKind,
      bytes: item.size,
      isLittleEndian: item.littleEndian,
    } as const;
    return componentNames(member.name, width).map((name, i) => ({
      name,
      kind: kind === 'boolean' ? 'text' : kind,
      place,
      slot: { name, type, offset: member.offset + i * item.size },
    }));
  });
}

export function memberColumn(slot: NumberSlot, kind: Field['kind'], records: Uint8Array, count: number): Column {
  const values = allocateNumbers(slot, count);
  if (count > 0) fillNumbers(Buffer.from(records.buffer), slot, records.length / count, values);
  return kind === 'text' ? labelsOf(values, ['false', 'true']) : values;
}
