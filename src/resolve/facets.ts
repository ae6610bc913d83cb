/** Makes a panel for each value of a column, for each input, or for each column to colour by. */
import { basename } from 'node:path';
import { formatDate } from '../core/dates.js';
import { inputError } from '../core/errors.js';
import { quoted, spellFloat32 } from '../core/words.js';
import { findField, inCategoryOrder, requireField, type Field } from '../data/field.js';
import { parseNumber } from '../data/spellings.js';
import type { Keys } from '../options/option.js';
import type { ParticleOptions } from '../options/particles.js';
import type { SceneOptions } from '../options/scene.js';
import { valuesIn } from '../scene/particles/mappings.js';
import type { Sources } from '../scene/sources.js';
import type { LayerPlan, PanelPlan } from './plan.js';

const MOST_PANELS = 256;

/** The keys that a layer takes in each of its panels, by the panel's title. */
type Facets = Map<string, Keys>;

const isText = (field: Field, label: string) => field.kind === 'text' || parseNumber(label) === undefined;

function titleOf(field: Field, label: string): string {
  if (isText(field, label)) return label;
  const value = Number(label);
  if (field.isDate) return formatDate(value, field.zone);
  return `${field.name} = ${Math.fround(value) === value && !Number.isInteger(value) ? spellFloat32(value) : label}`;
}

function testFor(field: Field, label: string): string {
  const name = /^[a-z_]\w*$/i.test(field.name) ? field.name : `\`${field.name}\``;
  return `${name} == ${isText(field, label) ? JSON.stringify(label) : label}`;
}

/** Files stand in the order that they were given in, unless their names differ only in their numbers. */
async function byFile({ input }: Keys, sources: Sources): Promise<Facets> {
  const names = (await sources.files(input)).map(({ name }) => name);
  const given = [input].flat();
  const isSeries = new Set(names.map((name) => name.replace(/[-+.\d]+/g, ''))).size === 1;
  if (!isSeries && names.every((name) => given.includes(name)))
    names.sort((a, b) => given.indexOf(a) - given.indexOf(b));
  const areDistinct = new Set(names.map((name) => basename(name))).size === names.length;
  return new Map(names.map((name) => [areDistinct ? basename(name) : name, { input: name }]));
}

/** A layer that lacks the column stands in every panel. */
async function byColumn(layers: readonly LayerPlan[], sources: Sources): Promise<(Facets | undefined)[]> {
  const tables = layers.map(async ({ keys }) => {
    const options = keys as ParticleOptions;
    return { options, table: await sources.table(options), name: options.facet ?? '' };
  });
  const found = await Promise.all(
    tables.map(async (opening) => {
      const opened = await opening.catch(() => undefined);
      const field = opened && findField(opened.table.schema.fields, opened.name);
      if (!field) return undefined;
      const { table, options } = opened;
      const labels = inCategoryOrder(
        field,
        await valuesIn(table, field, MOST_PANELS, 'can each have a panel'),
        options.order,
      );
      return new Map(
        labels.map((label) => [
          titleOf(field, label),
          {
            where: options.where === undefined ? testFor(field, label) : [options.where, testFor(field, label)].flat(),
          },
        ]),
      );
    }),
  );
  if (found.some((facets) => facets?.size)) return found;
  const { table, name } = await tables[0];
  throw inputError(
    `column ${quoted(requireField(table.schema.fields, name, 'the facets').name)} has no values to make panels of`,
  );
}

function split(panel: PanelPlan, facets: readonly (Facets | undefined)[]): PanelPlan[] {
  const titles = new Set(facets.flatMap((byTitle) => [...(byTitle?.keys() ?? [])]));
  if (titles.size === 0) return [panel];
  return [...titles].map((title) => ({
    ...panel,
    options: { ...panel.options, title: [panel.options.title ?? [], title].flat().join(', ') },
    layers: panel.layers.flatMap((layer, i) => {
      const byTitle = facets[i];
      if (!byTitle) return layer;
      return byTitle.has(title) ? { ...layer, keys: { ...layer.keys, ...byTitle.get(title) } } : [];
    }),
  }));
}

async function byRows(panel: PanelPlan, sources: Sources): Promise<PanelPlan[]> {
  const named = panel.layers.filter(({ keys }) => !['none', 'file', undefined].includes(keys.facet as string));
  const columns = named.length > 0 ? await byColumn(named, sources) : [];
  const facets = panel.layers.map(async (layer) =>
    layer.keys.facet === 'file' ? byFile(layer.keys, sources) : columns[named.indexOf(layer)],
  );
  return split(panel, await Promise.all(facets));
}

/** Makes a panel for each column to colour by. A layer that has a colour of its own keeps it. */
function byColor(panel: PanelPlan): PanelPlan[] {
  const facets = panel.layers.map(({ keys, parts }) => {
    const colorLevel = parts.findLastIndex((part) => 'color' in part.keys);
    const facetLevel = parts.findLastIndex((part) => 'facetColor' in part.keys);
    if (facetLevel < 0 || colorLevel > facetLevel || keys.facetColor === 'none') return undefined;
    if (colorLevel === facetLevel)
      throw inputError(
        `${parts[colorLevel].nameOf('color')} cannot be used with ${parts[colorLevel].nameOf('facetColor')}`,
      );
    if (keys.aggregate !== undefined) return undefined;
    const names = (keys.facetColor as string).split(',').map((name) => name.trim());
    return new Map(names.map((color) => [color, { color }]));
  });
  const isAggregate = ({ keys }: LayerPlan) => keys.aggregate !== undefined && (keys.facetColor ?? 'none') !== 'none';
  if (!facets.some(Boolean) && panel.layers.some(isAggregate))
    throw inputError('an aggregate takes no colours from a column: give each panel of a scene its own aggregate');
  return split(panel, facets);
}

interface ScenePlan {
  readonly options: SceneOptions;
  readonly panels: PanelPlan[];
}

/** A lone panel's title stands once above all its facets, where the label would. */
function withTitleAbove({ options, panels }: ScenePlan): ScenePlan {
  const [panel] = panels;
  const { title, ...others } = panel.options;
  if (panels.length > 1 || title === undefined || options.label !== undefined) return { options, panels };
  return { options: { ...options, label: title.replace(/[{}]/g, '$&$&') }, panels: [{ ...panel, options: others }] };
}

export async function withFacets(given: ScenePlan, sources: Sources): Promise<ScenePlan> {
  const { options, panels } = withTitleAbove(given);
  const all = (await Promise.all(panels.map((panel) => byRows(panel, sources)))).flat().flatMap(byColor);
  if (all.length > MOST_PANELS)
    throw inputError(`these facets make ${all.length} panels, which is over the limit of ${MOST_PANELS}`);
  // Facets have titles, so a first panel without one was not split, and the title that was moved goes back.
  return all[0].options.title === undefined && options !== given.options ? given : { options, panels: all };
}
