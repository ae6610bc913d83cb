/** What is done to a column's numbers before they are drawn: an axis's scale, its categories' places, or a bubble's root. */
import { inputError } from '../../core/errors.js';
import { sum, type Span } from '../../core/math.js';
import { readAhead } from '../../core/pace.js';
import { allocate, overRows, task } from '../../core/parallel.js';
import { quoted } from '../../core/words.js';
import { arrayOf, asLabels, isLabels, mapLabels, type Column, type Numbers } from '../../data/column.js';
import { findField, inCategoryOrder, type Field } from '../../data/field.js';
import type { Trajectory } from '../../data/trajectory.js';
import type { Keys } from '../../options/option.js';
import type { ParticleOptions } from '../../options/particles.js';
import { AXIS_SCALES, type AxisScale } from '../axis-scales.js';
import type { Role, Roles } from './roles.js';

const MOST_AXIS_CATEGORIES = 1000;

export type Mapping = Exclude<AxisScale, 'linear'> | 'root' | { readonly categories: readonly string[] };
export type Mappings = Readonly<Partial<Record<Role, Mapping>>>;

/** Maps a span of values, and returns how many finite ones the mapping has no result for. */
export const mapSpan = task(
  import.meta.url,
  'mapSpan',
  ({ first, end }: Span, kind: Extract<Mapping, string>, values: Numbers, results: Float64Array) => {
    const forward = kind === 'root' ? Math.sqrt : AXIS_SCALES[kind].forward;
    let lost = 0;
    for (let i = first; i < end; i++) {
      const result = forward(values[i]);
      results[i] = result;
      if (Number.isNaN(result) && Number.isFinite(values[i])) lost++;
    }
    return lost;
  },
);

export async function applyMapping(mapping: Mapping, column: Column): Promise<{ values: Numbers; lost: number }> {
  if (typeof mapping === 'object')
    return { values: mapLabels(asLabels(column), (label) => mapping.categories.indexOf(label)), lost: 0 };
  const values = allocate(Float64Array, (column as Numbers).length);
  return { values, lost: sum(await overRows(mapSpan, values.length, mapping, column as Numbers, values)) };
}

/** Lists the distinct codes or numbers of a span. It stops early once it has more than `most`. */
export const listDistinct = task(
  import.meta.url,
  'listDistinct',
  ({ first, end }: Span, values: Numbers | Int32Array, most: number) => {
    const found = new Set<number>();
    // `recent` caches the last value that was added for each pattern of ten low bits, so that most rows skip the Set.
    const recent = new Float64Array(1024).fill(NaN);
    for (let row = first; row < end && found.size <= most + 1; row++) {
      const value = values[row];
      const slot = value & 1023;
      if (recent[slot] === value || !Number.isFinite(value)) continue;
      recent[slot] = value;
      found.add(value);
    }
    return [...found];
  },
);

/**
 * Returns the distinct values of a column over all frames, as text. Throws if there are more than the `most` that suit
 * the `purpose`.
 */
export async function valuesIn(trajectory: Trajectory, field: Field, most: number, purpose: string): Promise<string[]> {
  const found = new Set<string>();
  const read = (index: number) => trajectory.frame(index, new Map([[field, 'any']]));
  for await (const { columns, count } of readAhead(read, () => 2)) {
    const column = columns.get(field);
    if (!column) continue;
    for (const value of (await overRows(listDistinct, count, arrayOf(column), most)).flat()) {
      if (!isLabels(column)) found.add(String(value));
      else if (value >= 0) found.add(column.labels[value]);
    }
    if (found.size > most) throw inputError(`column "${field.name}" has more values than the ${most} that ${purpose}`);
  }
  return [...found];
}

/** The part of a scene's sources through which a layer learns the other layers' categories. */
interface SceneTables {
  readonly layers: readonly Keys[];
  allTables(): Promise<readonly { keys: Keys; table: Trajectory }[]>;
  once<T>(key: unknown, make: () => Promise<T>): Promise<T>;
}

/** Whether a layer's numbers along an axis are categories, since another layer has text there. Resolving adds that key. */
const hasCategoriesAlong = (axis: 'x' | 'y', { categoryAxes }: Keys) => [categoryAxes].flat().includes(axis);

/** Returns a column's categories in this table and in the other layers', so that all place them alike. */
async function categoriesOf(
  trajectory: Trajectory,
  field: Field,
  axis: 'x' | 'y',
  sources: SceneTables,
): Promise<string[]> {
  const listOf = (table: Trajectory, column: Field) =>
    sources.once(['categories', { input: table }, column.name], () =>
      valuesIn(table, column, MOST_AXIS_CATEGORIES, 'an axis can show'),
    );
  const ofOthers = async () => {
    const lists = (await sources.allTables()).flatMap(({ table, keys }) => {
      const namesake = findField(table.schema.fields, field.name);
      return namesake && (namesake.kind === 'text' || hasCategoriesAlong(axis, keys)) ? listOf(table, namesake) : [];
    });
    return [...new Set((await Promise.all(lists)).flat())];
  };
  const { layers } = sources;
  const others = layers.length > 1 ? await sources.once(['axis', { input: layers }, axis, field.name], ofOthers) : [];
  const found = new Set([...(await listOf(trajectory, field)), ...others]);
  // Numbers with a unit or a stray word would pass for categories, evenly spaced and in silence.
  const numbers = [...found].filter((label) => /^[-+$€£]?\d[\d,.]*\s*\D{0,6}$/.test(label));
  if (numbers.length > found.size / 2)
    trajectory.warnings.add(
      `column "${field.name}" holds text such as ${quoted(numbers[0])}, so it is drawn as categories and not as numbers`,
    );
  return [...found];
}

export async function chooseMappings(
  trajectory: Trajectory,
  roles: Roles,
  style: ParticleOptions,
  sources: SceneTables,
): Promise<Mappings> {
  const along = async (axis: 'x' | 'y', scale: AxisScale = 'linear'): Promise<Mapping | undefined> => {
    const field = roles[axis];
    if (scale !== 'linear' && (field.kind === 'text' || field.isDate))
      throw inputError(`column "${field.name}" holds ${field.isDate ? 'dates' : 'text'}, so it has no ${scale} scale`);
    if (field.kind === 'text' || hasCategoriesAlong(axis, style))
      return {
        categories: inCategoryOrder(field, await categoriesOf(trajectory, field, axis, sources), style.order),
      };
    return scale === 'linear' ? undefined : scale;
  };
  return {
    x: await along('x', style.xScale),
    y: await along('y', style.yScale),
    radius: style.area === undefined ? undefined : 'root',
  };
}
