/** What a table's layer takes from the others of its scene. */
import type { ParticleOptions } from '../options/particles.js';
import { RunSummary } from '../scene/particles/summary.js';
import type { Company, Draft } from './style.js';

type Table = NonNullable<Draft['table']>;

const tablesOf = ({ inScene }: Company) => inScene.flatMap(({ table }) => table ?? []);

/** What the colours are fitted to. */
export function sharedColors(
  { summary, colorKey }: Table,
  company: Company,
  { colorScale }: ParticleOptions,
): RunSummary {
  if (colorKey === undefined) return summary;
  return RunSummary.ofColors(
    tablesOf(company).flatMap((table) => (table.colorKey === colorKey ? [table.summary] : [])),
    colorScale === 'equalize',
  );
}

/** A selection is drawn at the size of the layer that has the most rows of the same input. */
export function fullestOf({ summary, sizeKey }: Table, company: Company): RunSummary {
  return tablesOf(company).reduce(
    (best, table) =>
      table.sizeKey === sizeKey && table.summary.mostParticles > best.mostParticles ? table.summary : best,
    summary,
  );
}
