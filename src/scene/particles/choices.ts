import { shortNumber } from '../../core/words.js';
import { axisScalesOf, inDataUnits } from '../axis-scales.js';
import { describeCamera } from '../camera.js';
import type { View } from '../view.js';
import { radiusIn } from './defaults.js';
import type { ParticleLayer } from './layer.js';
import { describeOrder } from './ordering.js';
import { opacityIn } from './placement.js';

/** What was chosen for a picture of particles, as a phrase for each choice. */
export function describeChoices(
  layer: ParticleLayer,
  view: View,
  orbit: number | undefined,
  aggregate?: Record<string, string>,
): Record<string, string> {
  const {
    style,
    coloring,
    particles: { roles, schema, trajectory },
  } = layer;
  const [{ camera }, window] = [view, inDataUnits(view.window, axisScalesOf(style))];
  const { value, isPixels, isAutomatic, largest } = radiusIn(layer, view.size);
  const length = `${shortNumber(value)}${isPixels ? 'px' : ''}`;
  const opacity = opacityIn(layer, view);
  const positions = [roles.x, roles.y, ...(camera && roles.z ? [roles.z] : [])].map(({ name }) => name).join(', ');
  const edges = window.map((edge, i) => shortNumber(edge, window[2 + (i % 2)] - window[i % 2])).join();
  const look = aggregate ?? {
    ...(camera && { style: layer.solidStyle ?? 'discs; --style solid traces spheres that intersect' }),
    radius:
      largest !== undefined
        ? `by ${(roles.kind ?? roles.element)?.name}, up to ${shortNumber(largest)}`
        : roles.radius
          ? `${style.area === undefined ? '' : '√'}${roles.radius.name} × ${length}`
          : isAutomatic && roles.element
            ? `${length} × each element's size`
            : length,
    color: coloring.description,
    alpha: roles.alpha ? `${roles.alpha.name} × ${shortNumber(opacity)}` : String(opacity),
    ...(!layer.solidStyle && { order: camera ? 'by depth' : describeOrder(roles, style) }),
  };
  const rows = [...(style.where === undefined ? [] : [`where ${style.where}`]), ...(trajectory.notices ?? [])];
  return {
    ...(rows.length > 0 && { rows: rows.join('; ') }),
    position: [positions, ...(roles.x.isDerived ? schema.notes : [])].join(': '),
    ...look,
    view: `${edges}, ${view.isEqual ? 'to one scale' : 'stretched'}`,
    ...(camera && { camera: describeCamera(camera) + (orbit ? `, turning once in ${orbit} frames` : '') }),
  };
}
