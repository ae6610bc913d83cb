/** What a table's layer takes from the others of its scene, so that a colour, a size or an opacity means one thing in all. */
import { Range } from '../core/range.js';
import type { Field } from '../data/field.js';
import type { ParticleOptions } from '../options/particles.js';
import { chooseColoring, colorKey } from '../scene/particles/coloring.js';
import type { Coloring } from '../scene/particles/colors.js';
import type { ParticleLayer } from '../scene/particles/layer.js';
import type { Roles } from '../scene/particles/roles.js';
import { RunSummary } from '../scene/particles/summary.js';
import type { Company, TableFacts } from './style.js';

export function tableFacts(summary: RunSummary, roles: Roles, style: ParticleOptions, sizeKey: string): TableFacts {
  const nameOf = (field?: Field) => field?.name.toLowerCase();
  const hasColorColumn = (roles.color ?? roles.red) !== undefined;
  return {
    summary,
    hasUsualColor: !hasColorColumn && style.color === undefined,
    keys: {
      color: hasColorColumn ? colorKey(roles, style) : undefined,
      size: sizeKey,
      area: style.area === undefined ? undefined : nameOf(roles.radius),
      alpha: nameOf(roles.alpha),
    },
  };
}

/** Returns the summaries of the tables that have the same key as this one, which is among them. */
export function peersOf(
  { summary, keys }: TableFacts,
  { inScene }: Company,
  by: keyof TableFacts['keys'],
): RunSummary[] {
  if (keys[by] === undefined) return [summary];
  return inScene.flatMap(({ table }) => (table && table.keys[by] === keys[by] ? table.summary : []));
}

/** Returns what the colours are fitted to. */
export function sharedColors(table: TableFacts, company: Company, { colorScale }: ParticleOptions): RunSummary {
  return RunSummary.ofColors(peersOf(table, company, 'color'), colorScale === 'equalize');
}

/** Layers that were given no colour take the usual ones in turn. The facets of one layer have the same turn. */
function turnOf(table: TableFacts, { places }: Company): number {
  const uncolored = [...places].filter(([draft]) => draft.table?.hasUsualColor);
  const place = uncolored.find(([draft]) => draft.table === table)?.[1] ?? 0;
  return new Set(uncolored.map(([, other]) => other).filter((other) => other < place)).size;
}

export function coloringAmong(
  company: Company,
  table: TableFacts,
  roles: Roles,
  style: ParticleOptions,
): Promise<Coloring> {
  return chooseColoring(roles, sharedColors(table, company, style), style, turnOf(table, company));
}

export function sharedRanges(table: TableFacts, company: Company): ParticleLayer['sharedRanges'] {
  const joined = (by: keyof TableFacts['keys'], role: keyof ParticleLayer['sharedRanges']) =>
    peersOf(table, company, by).reduce((whole, { ranges }) => whole.join(ranges[role]), new Range());
  return { radius: joined('area', 'radius'), alpha: joined('alpha', 'alpha'), color: joined('color', 'color') };
}

/** Returns the summary with the most rows, and of equal ones the first. A selection is drawn at that one's size. */
export function fullestOf(summaries: readonly RunSummary[]): RunSummary {
  return summaries.reduce((best, summary) => (summary.mostParticles > best.mostParticles ? summary : best));
}
