/** What was chosen for a layer of particles: as keys, and in words. */
import { shortNumber } from '../../core/words.js';
import type { Keys } from '../../options/option.js';
import { radiusIn } from '../../scene/particles/defaults.js';
import type { ParticleLayer } from '../../scene/particles/layer.js';
import { opacityIn } from '../../scene/particles/placement.js';
import { describeRows, settledPositions } from '../../scene/particles/table-layer.js';
import type { View } from '../../scene/view.js';

function settledSize(layer: ParticleLayer, view: View): Keys {
  const { style, particles } = layer;
  const { value, isPixels, isRelative, contact } = radiusIn(layer, view.cell);
  const length = isPixels ? `${value}px` : value;
  if (style.area !== undefined)
    return isRelative ? { radius: `${value * (layer.sharedRanges.radius.max || 1)}px` } : {};
  if (particles.roles.radius) return { radius: style.radius ?? particles.roles.radius.name, radiusScale: length };
  if (!layer.radius) return { radius: length };
  // The sizes of elements belong to the style, and are no guess.
  const isSizedByStyle = layer.radius.sizesOf && !layer.radius.isAutomatic && style.radii === undefined;
  return { contactRadius: isSizedByStyle ? undefined : contact };
}

export function settledLook(layer: ParticleLayer, view: View): Keys {
  const { style, coloring, particles, look } = layer;
  const { color, alpha } = particles.roles;
  return {
    ...settledPositions(layer),
    ...(color && { color: style.color ?? color.name }),
    ...coloring.settled,
    ...settledSize(layer, view),
    ...(layer.showsLonePoints
      ? { minAlpha: opacityIn(layer, view) }
      : { alpha: style.alpha ?? alpha?.name ?? opacityIn(layer, view) }),
    shading: look.shading,
    sort: style.sort,
  };
}

function describeRadius(layer: ParticleLayer, view: View): string {
  const { roles } = layer.particles;
  const { value, isPixels, isAutomatic, largest } = radiusIn(layer, view.cell);
  if (largest !== undefined) return `by ${(roles.kind ?? roles.element)?.name}, up to ${shortNumber(largest)}`;
  const length = `${shortNumber(value)}${isPixels ? 'px' : ''}`;
  if (roles.radius) return `${layer.style.area === undefined ? '' : '√'}${roles.radius.name} × ${length}`;
  return isAutomatic && roles.element ? `${length} × each element's size` : length;
}

export function describeLook(layer: ParticleLayer, view: View, styleName?: string): Record<string, string> {
  const { coloring, particles } = layer;
  const { roles } = particles;
  const radius = describeRadius(layer, view);
  const opacity = opacityIn(layer, view);
  return {
    ...describeRows(layer),
    ...(styleName !== undefined && { style: styleName }),
    radius,
    color: coloring.description,
    alpha: roles.alpha
      ? `${roles.alpha.name} × ${shortNumber(opacity)}`
      : `${opacity}${layer.showsLonePoints && opacity < 1 ? ' in crowds, and more for lone points' : ''}`,
  };
}
