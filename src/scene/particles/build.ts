/** Reads a run once, and settles everything about its look that does not depend on the view. */
import { inputError } from '../../core/errors.js';
import { requireSize, type Size } from '../../core/image.js';
import type { Field } from '../../data/field.js';
import type { Schema, Trajectory } from '../../data/trajectory.js';
import { openTrajectory, type ParticleSource } from '../../formats/open.js';
import type { FileOptions } from '../../formats/trajectory.js';
import type { Backend } from '../../gpu/backend.js';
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
import { fitExtent, zoomed, type Extent, type View } from '../view.js';
import { describeChoices } from './choices.js';
import { chooseColoring } from './coloring.js';
import { chooseRadius } from './defaults.js';
import { particleCamera, particleExtent } from './extent.js';
import { dataFrameAt, type LayerGuess, type ParticleLayer } from './layer.js';
import { parseLength } from './length.js';
import { ParticleFrames } from './particles.js';
import { chooseRoles, type Roles } from './roles.js';
import { chooseStyle, styledRadius, wantsSolids } from './styles.js';
import { RunSummary } from './summary.js';
import { blankWarnings, dataWarnings, fontWarnings, reasonForNone } from './warnings.js';

const STILL_ORBIT_FRAMES = 120;

/** What lets a command work while the scene is being made. */
export interface BuildHooks extends Pick<FileOptions, 'onRead'> {
  /** In place of the option, for one that may not be open yet. */
  readonly renderer?: () => Promise<Backend>;
  /** Called before any row is read, with what the layer will probably be. */
  readonly onGuess?: (guess: LayerGuess) => void;
  /** Called for each frame that is kept, until all have been read. */
  readonly onKept?: ParticleFrames['onKept'];
}

function shadingOf(
  { nature }: Schema,
  style: ParticleOptions,
  hasZ: boolean,
): Pick<ParticleLayer, 'look' | 'hasDepth'> {
  const isSnow = (style.shading ?? (nature === 'flakes' && !wantsCamera(style) ? 'snow' : undefined)) === 'snow';
  const hasDepth = hasZ && !isSnow;
  const shading = style.shading ?? (isSnow ? 'snow' : hasDepth || nature === 'atoms' ? 'sphere' : 'flat');
  return { hasDepth, look: chooseLook({ ...style, shading }) };
}

function wantsCamera({ camera, orbit }: ParticleOptions): boolean {
  return camera !== undefined || Boolean(orbit);
}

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

/** Whether the flags settle all that a pass over the run would, given what its first frame holds. */
function leavesNothingToFit(roles: Roles, style: ParticleOptions, { ranges, sample }: RunSummary): boolean {
  const hasColors = roles.color
    ? style.colorRange !== undefined || (roles.color.isConstant === true && style.where === undefined)
    : !roles.red || roles.red.fullScale !== undefined;
  const hasDepth = roles.z !== undefined && ranges.z.extent > 0;
  const hasAlpha = roles.alpha ? roles.alpha.fullScale !== undefined : style.alpha !== undefined || hasDepth;
  return sample !== undefined && hasColors && hasAlpha && (hasDepth || !roles.z);
}

async function summarizeRun(particles: ParticleFrames, style: ParticleOptions): Promise<RunSummary> {
  const { roles, trajectory } = particles;
  const fresh = () =>
    new RunSummary(
      particleCamera(style, Boolean(style.orbit)),
      style.colorScale === 'category' || style.palette !== undefined,
    );
  if (
    style.view &&
    !style.orbit &&
    ((style.radius ?? roles.radius) !== undefined || (trajectory.schema.hasFixedRows && style.where === undefined))
  ) {
    const [summary, first] = [fresh(), await particles.require(0)];
    summary.add(first, await summary.measure(first));
    if (leavesNothingToFit(roles, style, summary)) {
      summary.frames = await trajectory.length();
      summary.isPartial = summary.frames > 1;
      return summary;
    }
  }
  return fresh().addRun(particles, style.signal);
}

async function particleLayer(
  trajectory: Trajectory,
  style: ParticleOptions,
  animation: Animation | undefined,
  { renderer, onGuess, onKept, onSummary }: BuildHooks & { onSummary: () => void },
): Promise<ParticleLayer> {
  const roles = chooseRoles(trajectory.schema, style, (doubt) => trajectory.warnings.add(doubt));
  const particles = new ParticleFrames(trajectory, roles, async (frame) =>
    (await import('./density.js')).densityOf(frame, roles, (await renderer?.()) ?? style.renderer, style.signal),
  );
  const isTraced = wantsSolids(trajectory.schema, style);
  onGuess?.({
    isTraced,
    ...shadingOf(trajectory.schema, style, roles.z !== undefined),
    hasKeys: Boolean(roles.id ?? roles.sort ?? style.shuffle),
  });
  particles.onKept = onKept;
  const summary = await summarizeRun(particles, style);
  particles.onKept = undefined;
  onSummary();
  if (!summary.sample && !style.view)
    throw inputError(`${trajectory.name} has nothing to draw: ${reasonForNone(particles, particles.dropped, style)}`);

  // A planar molecule is seen face on.
  const isAsked = wantsSolids({ ...trajectory.schema, isSolid: false }, style);
  if (isTraced && roles.z && summary.ranges.z.extent === 0 && (isAsked || roles.element))
    style = { ...style, camera: style.camera ?? 'xy' };
  const { look, hasDepth } = shadingOf(
    trajectory.schema,
    style,
    roles.z !== undefined && (summary.ranges.z.extent > 0 || wantsCamera(style)),
  );
  if (wantsCamera(style) && !hasDepth)
    throw inputError('a camera or an orbit needs 3-D data, with a z column and without snow shading');
  if (animation && (summary.frames > 1 || hasDepth))
    throw inputError('a WGSL step starts from a single frame of flat particles');
  if (isAsked && !hasDepth) throw inputError('solids need 3-D data, with a z column, and without snow shading');
  if (style.tripod && !hasDepth) throw inputError('a tripod needs 3-D data');
  const solidStyle = isTraced && hasDepth ? chooseStyle(trajectory.schema, roles, summary, style) : undefined;
  const coloring = await chooseColoring(roles, summary, style);
  const radius = styledRadius(
    chooseRadius(particles, summary, style, hasDepth, solidStyle !== undefined),
    solidStyle,
    roles,
    summary,
    style,
  );
  return {
    kind: 'particles',
    particles,
    summary,
    style,
    coloring,
    radius,
    hasDepth,
    solidStyle,
    animation,
    look,
  };
}

function overlayFor(layer: ParticleLayer): OverlayLayer | undefined {
  const {
    particles,
    coloring,
    summary,
    style: { axes, legend, label, tripod },
  } = layer;
  if (legend && !coloring.legend && summary.sample) throw inputError('a legend needs a column to colour by');
  if (!axes && !legend && !label && !tripod) return undefined;
  const { x, y, z } = particles.roles;
  const rulerOf = ({ name, isDate }: Field): Ruler => ({ title: name, scale: isDate ? 'date' : 'linear' });
  return {
    kind: 'overlay',
    hasTripod: tripod,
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
  hooks: BuildHooks,
): Promise<ParticleScene> {
  const animation = userAnimation(options);
  const style = animation ? { z: 'none', ...options } : options;
  validateStyle(style);
  const began = performance.now();
  let read = began;
  const trajectory = await openTrajectory(source, { ...style, onRead: hooks.onRead });
  const layer = await particleLayer(trajectory, style, animation, {
    ...hooks,
    onSummary: () => (read = performance.now()),
  });
  const overlay = overlayFor(layer);
  const margins = overlay && (await import('../overlay/margins.js'));
  const { frames } = layer.summary;
  const orbit = style.orbit === true ? (frames > 1 ? frames : STILL_ORBIT_FRAMES) : style.orbit || undefined;
  const aboutFonts = overlay ? await fontWarnings(overlay, style) : [];
  // Frames that are first read when they are drawn may add to these.
  const warnings = () => [...earlierWarnings, ...dataWarnings(layer), ...aboutFonts];
  const solids =
    layer.solidStyle && (await (await import('../solids/of-particles.js')).particleSolids(layer, layer.solidStyle));

  function extentAt(size: Size): Extent {
    const extent = particleExtent(layer, size, style, orbit);
    return zoomed(solids?.fit(extent, size, style, orbit) ?? extent, style);
  }

  function viewAt(size: Size): View {
    const extent = extentAt(requireSize(size));
    return margins?.fitWithMargins(extent, size, overlay as OverlayLayer, orbit) ?? fitExtent(extent, size);
  }
  const warningsAt = (size: Size) => [...warnings(), ...blankWarnings(layer, viewAt(size))];
  return {
    name: trajectory.name,
    frameCount: animation ? undefined : frames > 1 ? frames : (orbit ?? 1),
    particles: layer,
    layers: [solids ?? layer, ...(overlay ? [overlay] : [])],
    background: layer.look.background,
    defaults: pickOptions({ ...VIEW_OPTIONS, ...RANGE_OPTIONS }, style),
    orbit,
    get warnings() {
      const side = FRAME_OPTIONS.width.default;
      const extent = extentAt({ width: side, height: side });
      return [...warnings(), ...blankWarnings(layer, fitExtent(extent, { width: side, height: side }))];
    },
    warningsAt,
    times: { read: read - began, fit: performance.now() - read },
    choices: (size) => describeChoices(layer, viewAt(size), orbit),
  };
}
