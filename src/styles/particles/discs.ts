/** Particles as flat discs, or as lit ones in order of depth. */
import { discPass } from '../../render/particles/pass.js';
import type { Layer } from '../../scene/layer.js';
import type { Legend } from '../../scene/overlay/legend.js';
import { radiusIn } from '../../scene/particles/defaults.js';
import type { ParticleLayer } from '../../scene/particles/layer.js';
import { describeOrder } from '../../scene/particles/ordering.js';
import { colorLegends, tableLayer } from '../../scene/particles/table-layer.js';
import { blankWarnings, dataWarnings, viewWarnings } from '../../scene/particles/warnings.js';
import { describeLook, settledLook } from './choices.js';

const ORDER_IN_DEPTH = '3-D data is drawn by depth, so --sort and --shuffle only settle ties: --z none makes it flat';

function bubbleLegends(layer: ParticleLayer): Legend[] {
  const { min, max } = layer.sharedRanges.radius;
  const { area } = layer.style;
  if (area === undefined || !(max > 0)) return [];
  const roots = min > 0 ? [min] : (layer.summary.sample?.columns.radius ?? []);
  const leastVisible = Array.from(roots).reduce((least, root) => (root > 0 && root < least ? root : least), max);
  return [
    {
      key: JSON.stringify(['area', area, layer.radius]),
      title: layer.particles.roles.radius?.name ?? area,
      smallest: leastVisible ** 2,
      largest: max ** 2,
      unitRadius: (cell) => radiusIn(layer, cell).value,
    },
  ];
}

export function discLayer(source: ParticleLayer): Layer {
  const { style, look, hasDepth, particles, coloring, animation } = source;
  const hasOwnOpacity =
    (style.alpha ?? particles.roles.alpha) !== undefined || coloring.colors.some((color) => color[3] < 1);
  const isPlain = look.shading === 'flat' && !look.trails && !hasDepth && !animation;
  const layer = { ...source, showsLonePoints: isPlain && !hasOwnOpacity };
  const common = tableLayer(layer, { legends: [...colorLegends(layer), ...bubbleLegends(layer)] });
  return {
    ...common,
    pass: discPass(layer),
    background: look.background,
    usual: { ...common.usual, perspective: false },
    settled: (view) => ({ style: 'discs', ...settledLook(layer, view) }),
    choices: (view) => ({
      ...describeLook(layer, view, hasDepth ? 'discs; --style solid traces spheres that intersect' : undefined),
      order: hasDepth ? 'by depth' : describeOrder(particles.roles, style),
    }),
    warnings: (view, background) => [
      ...dataWarnings(layer),
      ...(hasDepth && (particles.roles.sort || style.shuffle) ? [ORDER_IN_DEPTH] : []),
      ...viewWarnings(layer, view),
      ...blankWarnings(layer, view, background),
    ],
  };
}
