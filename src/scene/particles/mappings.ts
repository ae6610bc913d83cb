/** What is done to a column's numbers before they are drawn: an axis's scale, its categories' places, or a bubble's root. */
import { inputError } from '../../core/errors.js';
import { sum, type Span } from '../../core/math.js';
import { readAhead } from '../../core/pace.js';
import { allocate, overRows, task } from '../../core/parallel.js';
import { quoted } from '../../core/words.js';
import { asLabels, mapLabels, type Column, type Numbers } from '../../data/column.js';
import { inCategoryOrder, type Field } from '../../data/field.js';
import type { Trajectory } from '../../data/trajectory.js';
import type { ParticleOptions } from '../../options/particles.js';
import { AXIS_SCALES, type AxisScale } from '../axis-scales.js';
import type { Role, Roles } from './roles.js';

const MOST_AXIS_CATEGORIES = 1000;

export type Mapping = Exclude<AxisScale, 'linear'> | 'root' | { readonly categories: readonly string[] };
export type Mappings = Readonly<Partial<Record<Role, Mapping>>>;

/** Returns how many values it had no place for. */
export const mapSpan = task(
  import.meta.url,
  'mapSpan',
  ({ first, end }: Span, kind: Extract<Mapping, string>, values: Numbers, results: Float64Array) => {
    const forward = kind === 'root' ? Math.sqrt : AXIS_SCALES[kind].forward;
    let lost = 0;
    for (let i = first; i < end; i++)
      if (Number.isNaN((results[i] = forward(values[i]))) && Number.isFinite(values[i])) lost++;
    return lost;
  },
);

export async function applyMapping(mapping: Mapping, column: Column): Promise<{ values: Numbers; lost: number }> {
  if (typeof mapping === 'object')
    return { values: mapLabels(asLabels(column), (label) => mapping.categories.indexOf(label)), lost: 0 };
  const values = allocate(Float64Array, (column as Numbers).length);
  return { values, lost: sum(await overRows(mapSpan, values.length, mapping, column as Numbers, values)) };
}

async function categoriesOf(trajectory: Trajectory, field: Field): Promise<string[]> {
  const found = new Set<string>();
  for await (const { columns } of readAhead(
    (index) => trajectory.frame(index, new Map([[field, 'any']])),
    () => 2,
  )) {
    const { codes, labels } = asLabels(columns.get(field) ?? new Float64Array(0));
    for (const code of new Set(codes)) if (code >= 0) found.add(labels[code]);
    if (found.size > MOST_AXIS_CATEGORIES)
      throw inputError(
        `column "${field.name}" holds text, with more values than the ${MOST_AXIS_CATEGORIES} that an axis can show`,
      );
  }
  // Numbers with a unit or a stray word would pass for categories, evenly spaced and in silence.
  const numbers = [...found].filter((label) => /^[-+$€£]?\d[\d,.]*\s*\D{0,6}$/.test(label));
  if (numbers.length > found.size / 2)
    trajectory.warnings.add(
      `column "${field.name}" holds text such as ${quoted(numbers[0])}, so it is drawn as categories and not as numbers`,
    );
  return inCategoryOrder(field, [...found]);
}

export async function chooseMappings(trajectory: Trajectory, roles: Roles, style: ParticleOptions): Promise<Mappings> {
  const along = async (field: Field, scale: AxisScale = 'linear'): Promise<Mapping | undefined> => {
    if (scale !== 'linear' && (field.kind === 'text' || field.isDate))
      throw inputError(`column "${field.name}" holds ${field.isDate ? 'dates' : 'text'}, so it has no ${scale} scale`);
    if (field.kind === 'text') return { categories: await categoriesOf(trajectory, field) };
    return scale === 'linear' ? undefined : scale;
  };
  return {
    x: await along(roles.x, style.xScale),
    y: await along(roles.y, style.yScale),
    radius: style.area === undefined ? undefined : 'root',
  };
}
