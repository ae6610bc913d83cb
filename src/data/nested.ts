/** Lists and records inside a column, as columns of their own such as emb[1] and pos.x. */
import { ColumnBuilder, type Column } from './column.js';
import { componentNames } from './column-names.js';
import type { Field } from './field.js';

/** The longest list that is split into columns. */
const MOST_COMPONENTS = 2048;
/** The most items that are all listed. In a longer list, those after the third are used only when they are named. */
const MOST_LISTED = 16;

/** What a nested column holds: one kind of value, a list of `length` items, or named members. */
export type Shape =
  | Field['kind']
  | { readonly length: number; readonly item: Shape }
  | { readonly members: readonly (readonly [string, Shape])[] };

export interface Leaf extends Field {
  /** The keys and indices that lead to the leaf from the column's value. */
  readonly path: readonly (string | number)[];
}

export function leavesOf(name: string, shape: Shape, path: Leaf['path'] = []): Leaf[] {
  if (typeof shape === 'string') return shape === 'other' ? [] : [{ name, kind: shape, path }];
  if ('members' in shape)
    return shape.members.flatMap(([key, member]) => leavesOf(`${name}.${key}`, member, [...path, key]));
  if (shape.item !== 'number' || !(shape.length > 0 && shape.length <= MOST_COMPONENTS)) return [];
  return componentNames(name, shape.length).map((component, i) => ({
    name: shape.length === 1 ? `${name}[1]` : component,
    kind: 'number',
    isExtra: shape.length > MOST_LISTED && i >= 3,
    path: [...path, i],
  }));
}

/** apache-arrow's lists have a method in place of indices. */
function memberOf(value: unknown, key: string | number): unknown {
  const holder = value as (Record<string | number, unknown> & { get?: (index: number) => unknown }) | null | undefined;
  return typeof key === 'number' && holder?.get ? holder.get(key) : holder?.[key];
}

export function leafColumn(values: ArrayLike<unknown>, { kind, path }: Leaf): Column {
  const members = Array.from(values, (value) => path.reduce(memberOf, value));
  return new ColumnBuilder(values.length, kind === 'text' ? 'text' : 'number').set(members).column;
}
