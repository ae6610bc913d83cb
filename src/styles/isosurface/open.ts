import type { IsosurfaceOptions, PartsOptions } from '../../options/isosurface.js';
import type { Layer } from '../../scene/layer.js';
import type { Tracks } from '../../scene/motion.js';
import type { Sources } from '../../scene/sources.js';
import { conversionOf, converted, worldOf } from '../common-world.js';
import { facetDraftsOf, type Company, type Draft } from '../style.js';
import { openVolume } from '../volumes.js';
import { isosurfaceLayer } from './layer.js';
import { withSurfaces } from './parts.js';

/** Facets are there to be compared, so all take the first one's level, unless either has labels. */
function sharedLevels(draft: Draft, company: Company): Pick<PartsOptions, 'iso' | 'levels'> {
  if (!draft.facetedSurfaces || draft.facetedSurfaces().labels) return {};
  const surfaces = facetDraftsOf(draft, company).map((facet) => facet.facetedSurfaces?.());
  const { iso, levels } = surfaces.find((chosen) => chosen && !chosen.labels) ?? {};
  return { iso, levels };
}

export async function open(options: IsosurfaceOptions, sources: Sources, tracks: Tracks): Promise<Draft> {
  const began = performance.now();
  const { name, volume } = await openVolume(options, sources);
  const times = { read: performance.now() - began };
  const world = 'builtIn' in volume ? {} : worldOf(volume);
  const isGuessedFacet = options.facet === 'file' && (options.iso ?? options.levels ?? options.labels) === undefined;
  const layers = new Map<string, Layer>();
  let surfaces: PartsOptions | undefined;

  function layerAmong(company: Company): Layer {
    const conversion = conversionOf(world, company);
    const levels = sharedLevels(draft, company);
    // One panel with no surface is a finding, where a whole picture with none is a mistake.
    const mayBeEmpty = company.inScene.length > company.inPanel.length;
    const key = JSON.stringify([conversion, levels, mayBeEmpty]);
    const known = layers.get(key);
    if (known) return known;
    const placed = 'builtIn' in volume ? volume : converted(volume, conversion);
    const made = isosurfaceLayer(placed, { ...options, ...levels }, tracks, { mayBeEmpty });
    const layer: Layer = {
      ...made,
      name,
      times,
      choices: (view) => ({ ...made.choices?.(view), ...conversion.choices }),
    };
    layers.set(key, layer);
    return layer;
  }

  const draft: Draft = {
    hasDepth: true,
    world,
    facetedSurfaces: isGuessedFacet ? () => (surfaces ??= withSurfaces<PartsOptions>(volume, {})) : undefined,
    finish: (company) => Promise.resolve(company).then(layerAmong),
  };
  return draft;
}
