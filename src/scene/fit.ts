/** Fits a view to a scene. */
import { inputError } from '../core/errors.js';
import type { Size } from '../core/image.js';
import { warnOnce } from '../options/check.js';
import { pickOptions } from '../options/option.js';
import { CAMERA_OPTIONS, VIEW_OPTIONS, type ViewOptions } from '../options/view.js';
import { throughScales } from './axis-scales.js';
import type { Scene } from './scene.js';
import { fitExtent, zoomed, type Extent, type View } from './view.js';

type Seen = Omit<Scene, 'frameCount' | 'background'>;

const UNIT_SQUARE: Extent = { window: [0, 0, 1, 1], isEqual: true, padding: 0, pivot: [0.5, 0.5, 0] };

async function extentOf(
  { name, layers: [layer], orbit }: Seen,
  size: Size,
  options: ViewOptions,
  signal?: AbortSignal,
): Promise<Extent> {
  const ignore = (...names: string[]) => {
    for (const option of names)
      if (option in options) warnOnce(`the option ${option} does not apply to ${name}, so it is ignored`);
  };
  if (layer.kind === 'solids' || layer.kind === 'aggregate') return layer.extent(size, options, orbit, signal);
  if (options.perspective) throw inputError(`perspective is for solids, and ${name} was not made with the style solid`);
  if (layer.kind === 'particles')
    return (await import('./particles/extent.js')).measureExtent(layer, size, options, orbit, signal);
  ignore('aspect', ...(layer.kind === 'isosurface' ? [] : ['view']));
  if (layer.kind === 'isosurface')
    return (await import('./isosurface/layer.js')).isosurfaceExtent(layer, size, options, orbit);
  if (layer.kind === 'photon map') return (await import('./photons/map.js')).mapExtent(layer, size, options);
  ignore(...Object.keys(CAMERA_OPTIONS));
  return UNIT_SQUARE;
}

/** The draw's own options come before the scene's. */
export async function fitView(scene: Seen, size: Size, given: ViewOptions, signal?: AbortSignal): Promise<View> {
  const options = {
    ...pickOptions(VIEW_OPTIONS, scene.defaults ?? {}),
    ...pickOptions(VIEW_OPTIONS, throughScales(given, scene.scales)),
  };
  const extent = zoomed(await extentOf(scene, size, options, signal), options);
  const overlay = scene.layers.find((layer) => layer.kind === 'overlay');
  const view = overlay
    ? (await import('./overlay/margins.js')).fitWithMargins(extent, size, overlay, scene.orbit)
    : fitExtent(extent, size);
  return { ...view, orbit: scene.orbit };
}
