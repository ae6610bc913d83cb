/** Reads a run once, and settles everything about its look that does not depend on the view. */
import { inputError } from '../../core/errors.js';
import { requireSize, type Size } from '../../core/image.js';
import type { Field } from '../../data/field.js';
import type { Trajectory } from '../../data/trajectory.js';
import { openTrajectory, type ParticleSource } from '../../formats/open.js';
import { FRAME_OPTIONS, RANGE_OPTIONS } from '../../options/frames.js';
import { pickOptions } from '../../options/option.js';
import type { ParticleOptions } from '../../options/particles.js';
import { VIEW_OPTIONS } from '../../options/view.js';
import { parseBackground } from '../background.js';
import type { Animation } from '../circles/animation.js';
import { userAnimation } from '../circles/custom-scene.js';
import { chooseLook } from '../circles/look.js';
import { fillLabel, type OverlayLayer } from '../overlay/layer.js';
import type { Ruler } from '../overlay/ticks.js';
import type { ParticleScene } from '../scene.js';
import { fitExtent, zoomed, type View } from '../view.js';
import { describeChoices } from './choices.js';
import { chooseColoring } from './coloring.js';
import { chooseRadius } from './defaults.js';
import { particleCamera, particleExtent } from './extent.js';
import { dataFrameAt, type ParticleLayer } from './layer.js';
import { parseLength } from './length.js';
import { ParticleFrames } from './particles.js';
import { chooseRoles } from './roles.js';
import { RunSummary } from './summary.js';
import { blankWarnings, dataWarnings, fontWarnings, reasonForNone } from './warnings.js';

const STILL_ORBIT_FRAMES = 120;

function validateStyle(style: ParticleOptions): void {
  const { alpha } = style;
  const opacity = parseLength('the opacity', alpha);
  if (opacity && (opacity.isPixels || opacity.value > 1))
    throw inputError(`the opacity must be from 0 to 1, not ${alpha}`);
  for (const [what, length] of Object.entries({
    'the radius scale': style.radiusScale,
    'the least radius': style.minRadius,
  })) {
    if (length !== undefined && !parseLength(what, length))
      throw inputError(`${what} must be a number, or pixels such as 0.5px, not ${length}`);
  }
  if (style.shuffle && style.sort !== undefined) throw inputError('particles can be sorted or shuffled, not both');
  parseBackground(style.background);
}

async function particleLayer(
  trajectory: Trajectory,
  style: ParticleOptions,
  animation?: Animation,
): Promise<ParticleLayer> {
  const roles = chooseRoles(trajectory.schema, style, (doubt) => trajectory.warnings.add(doubt));
  const particles = new ParticleFrames(trajectory, roles, async (frame) =>
    (await import('./density.js')).densityOf(frame, roles, style),
  );
  const summary = new RunSummary(particleCamera(style, Boolean(style.orbit)), style.colorScale === 'category');
  for await (const frame of particles.all(style.signal)) summary.add(frame);
  if (!summary.sample && !style.view)
    throw inputError(`${trajectory.name} has nothing to draw: ${reasonForNone(particles, summary.dropped, style)}`);

  const { nature } = trajectory.schema;
  const wantsCamera = style.camera !== undefined || Boolean(style.orbit);
  const isSnow = (style.shading ?? (nature === 'flakes' && !wantsCamera ? 'snow' : undefined)) === 'snow';
  const hasDepth = roles.z !== undefined && !isSnow && (summary.ranges.z.extent > 0 || wantsCamera);
  if (wantsCamera && !hasDepth)
    throw inputError('a camera or an orbit needs 3-D data, with a z column and without snow shading');
  if (animation && (summary.frames > 1 || hasDepth))
    throw inputError('a WGSL step starts from a single frame of flat particles');
  const shading = style.shading ?? (isSnow ? 'snow' : hasDepth || nature === 'atoms' ? 'sphere' : 'flat');
  const coloring = await chooseColoring(roles, summary, style);
  const radius = chooseRadius(particles, summary, style, hasDepth);
  return {
    kind: 'particles',
    particles,
    summary,
    style,
    coloring,
    radius,
    hasDepth,
    animation,
    look: chooseLook({ ...style, shading }),
  };
}

function overlayFor(layer: ParticleLayer): OverlayLayer | undefined {
  const {
    particles,
    coloring,
    summary,
    style: { axes, legend, label },
  } = layer;
  if (legend && !coloring.legend && summary.sample) throw inputError('a legend needs a column to colour by');
  if (!axes && !legend && !label) return undefined;
  const { x, y, z } = particles.roles;
  const rulerOf = ({ name, isDate }: Field): Ruler => ({ title: name, scale: isDate ? 'date' : 'linear' });
  return {
    kind: 'overlay',
    axes: axes ? [x, y, ...(z ? [z] : [])].map(rulerOf) : undefined,
    legend: legend ? coloring.legend : undefined,
    labelAt: label
      ? async (frame) => fillLabel(label, frame, await particles.require(dataFrameAt(layer, frame)))
      : undefined,
  };
}

export async function buildParticleScene(
  source: ParticleSource,
  options: ParticleOptions,
  earlierWarnings: readonly string[],
): Promise<ParticleScene> {
  const animation = userAnimation(options);
  const style = animation ? { z: 'none', ...options } : options;
  validateStyle(style);
  const trajectory = await openTrajectory(source, style);
  const layer = await particleLayer(trajectory, style, animation);
  const overlay = overlayFor(layer);
  const margins = overlay && (await import('../overlay/margins.js'));
  const { frames } = layer.summary;
  const orbit = style.orbit === true ? (frames > 1 ? frames : STILL_ORBIT_FRAMES) : style.orbit || undefined;
  const warnings = [...earlierWarnings, ...dataWarnings(layer), ...(overlay ? await fontWarnings(overlay, style) : [])];
  function viewAt(size: Size): View {
    const extent = zoomed(particleExtent(layer, requireSize(size), style, orbit), style);
    return margins?.fitWithMargins(extent, size, overlay as OverlayLayer, orbit) ?? fitExtent(extent, size);
  }
  const warningsAt = (size: Size) => [...warnings, ...blankWarnings(layer, viewAt(size))];
  return {
    name: trajectory.name,
    frameCount: animation ? undefined : frames > 1 ? frames : (orbit ?? 1),
    layers: overlay ? [layer, overlay] : [layer],
    background: layer.look.background,
    defaults: pickOptions({ ...VIEW_OPTIONS, ...RANGE_OPTIONS }, style),
    orbit,
    get warnings() {
      const side = FRAME_OPTIONS.width.default;
      const extent = zoomed(particleExtent(layer, { width: side, height: side }, style, orbit), style);
      return [...warnings, ...blankWarnings(layer, fitExtent(extent, { width: side, height: side }))];
    },
    warningsAt,
    choices: (size) => describeChoices(layer, viewAt(size), orbit),
  };
}
