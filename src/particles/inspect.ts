import { inputError } from '../core/errors.js';
import type { Numbers, TableSource } from '../formats/tables/table.js';
import { ParticleReader } from './frames.js';
import { choosePositions } from './roles.js';
import type { ColumnOptions } from './style.js';
import { Range } from './survey.js';

/** How a particle file was understood. All but `frames` and `warnings` are of its first frame. */
export interface Inspection {
  readonly format: string;
  readonly frames: number;
  readonly columns: readonly string[];
  /** The columns that hold text. */
  readonly textColumns: readonly string[];
  /** The columns taken for the axes. */
  readonly axes: { readonly x: string; readonly y: string; readonly z?: string };
  /** The rows that can be drawn, and those that lack a position. */
  readonly particles: number;
  readonly dropped: number;
  /** The least and the greatest value along each axis. */
  readonly bounds: Partial<Record<'x' | 'y' | 'z', readonly [number, number]>>;
  readonly notes: readonly string[];
  readonly warnings: readonly string[];
}

/** @internal */
export async function inspectSource(source: TableSource, options: ColumnOptions): Promise<Inspection> {
  const reader = new ParticleReader(source, (layout) => choosePositions(layout, options), options.decimal);
  let first:
    Pick<Inspection, 'format' | 'columns' | 'textColumns' | 'particles' | 'dropped' | 'bounds' | 'notes'> | undefined;
  let frames = 0;
  for await (const { layout, count, dropped, columns } of reader.frames()) {
    if (frames++ > 0) continue;
    const own = layout.fields.filter(({ isDerived }) => !isDerived);
    const ranges = Object.entries(count > 0 ? columns : {}).map(
      ([axis, values]) => [axis, new Range().add(values as Numbers)] as const,
    );
    first = {
      format: layout.format,
      columns: own.map(({ name }) => name),
      textColumns: own.filter(({ kind }) => kind === 'text').map(({ name }) => name),
      particles: count,
      dropped,
      bounds: Object.fromEntries(ranges.map(([axis, { min, max }]) => [axis, [min, max]])),
      notes: layout.notes,
    };
  }
  if (!first) throw inputError(`${source.name} holds no frames`);
  const { x, y, z } = reader.roles;
  return { ...first, frames, axes: { x: x.name, y: y.name, z: z?.name }, warnings: [...reader.warnings] };
}
