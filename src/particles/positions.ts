/** Particles as bare points. */
import { inputError } from '../core/errors.js';
import type { Numbers, TableSource } from '../formats/tables/table.js';
import { ParticleReader, type Particles } from './frames.js';
import { choosePositions } from './roles.js';
import type { ColumnOptions } from './style.js';

/** The axes' values for each point in turn. */
export function packed(axes: readonly Numbers[]): Float64Array {
  const coordinates = new Float64Array(axes.length * axes[0].length);
  axes.forEach((values, axis) => {
    for (let i = 0; i < values.length; i++) coordinates[i * axes.length + axis] = values[i];
  });
  return coordinates;
}

/** Of the first frame. */
export async function readPositions(
  source: TableSource,
  options: ColumnOptions,
): Promise<
  Pick<Particles, 'count' | 'dropped' | 'rows'> & { coordinates: Float64Array; axes: string[]; warnings: string[] }
> {
  const reader = new ParticleReader(source, (layout) => choosePositions(layout, options), options.decimal);
  let first: Particles | undefined;
  for await (const particles of reader.frames()) {
    if (first) reader.warnings.add('only the first frame is used');
    if (first) break;
    first = particles;
  }
  if (!first?.count) throw inputError(`${source.name} has no points`);
  const { x, y, z } = first.columns;
  const axes = Object.values(reader.roles).flatMap((field?: { name: string }) => field?.name ?? []);
  return { ...first, coordinates: packed(z ? [x, y, z] : [x, y]), axes, warnings: [...reader.warnings] };
}
