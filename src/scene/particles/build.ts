/** Reads a run once, and settles everything about its look that does not depend on the view. */
import { inputError } from '../../core/errors.js';
import { requireSize, type Size } from '../../core/image.js';
import { MAX_ROWS } from '../../data/column.js';
import type { Schema, Trajectory } from '../../data/trajectory.js';
import { openTrajectory, type ParticleSource } from '../../formats/open.js';
import type { FileOptions } from '../../formats/trajectory.js';
import type { Backend } from '../../gpu/backend.js';
import { FRAME_OPTIONS, RANGE_OPTIONS } from '../../options/frames.js';
import { pickOptions } from '../../options/option.js';
import { PARTICLE_OPTIONS, type ParticleOptions } from '../../options/particles.js';
import { VIEW_OPTIONS } from '../../options/view.js';
import { aggregateRequest, aggregateRoles, isAutomatic, type AggregateRequest } from '../aggregates/request.js';
import { axisScalesOf, throughScales } from '../axis-scales.js';
import { parseBackground } from '../background.js';
import type { Animation } from '../circles/animation.js';
import { userAnimation } from '../circles/custom-scene.js';
import { chooseLook } from '../circles/look.js';
import type { OverlayLayer } from '../overlay/layer.js';
import type { ParticleScene } from '../scene.js';
import { fitExtent, zoomed, type Extent, type View } from '../view.js';
import { describeChoices } from './choices.js';
import { byCategory, chooseColoring } from './coloring.js';
import { chooseRadius } from './defaults.js';
import { particleCamera, particleExtent } from './extent.js';
import { frameCountOf, type LayerGuess, type ParticleLayer } from './layer.js';
import { parseLength } from './length.js';
import { chooseMappings } from './mappings.js';
import { overlayFor } from './overlay.js';
import { NUMERIC_ROLES, ParticleFrames, type Particles } from './particles.js';
import { areAxes, choosePositions, chooseRoles, type Roles } from './roles.js';
import { chooseStyle, styledRadius, wantsSolids } from './styles.js';
import { RunSummary } from './summary.js';
import { blankWarnings, dataWarnings, fontWarnings, reasonForNone, zoomWarnings } from './warnings.js';

const STILL_ORBIT_FRAMES = 120;
const BUBBLE_OPACITY = 0.7;

/** What lets a command work while the scene is being made. */
export interface BuildHooks extends Pick<FileOptions, 'onRead' | 'mostRows'> {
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

/** With what some options imply for others. */
function completeStyle(options: ParticleOptions): ParticleOptions {
  const { area, shuffle, step } = options;
  const scales = axisScalesOf(options);
  if (scales && (wantsCamera(options) || !/^none$/i.test(options.z ?? 'none')))
    throw inputError('--x-scale and --y-scale are for flat data, with no z or camera');
  return {
    ...((scales ?? step) !== undefined && { z: 'none' }),
    // Small bubbles go on top.
    ...(area !== undefined && { alpha: BUBBLE_OPACITY, sort: shuffle ? undefined : `${area}:desc` }),
    ...pickOptions(PARTICLE_OPTIONS, throughScales(options, scales)),
  };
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

/** Reads the first frame that will be drawn, beside the run's first. A fault in it is met again when it is drawn. */
async function readStart(particles: ParticleFrames, { start = 0 }: ParticleOptions): Promise<void> {
  const read = async () => {
    const index = start < 0 ? (await particles.trajectory.length()) + start : start;
    if (index > 0) await particles.at(index);
  };
  if (particles.lead > 1) await read().catch(() => undefined);
}

async function summarizeRun(
  particles: ParticleFrames,
  style: ParticleOptions,
  request?: AggregateRequest,
): Promise<RunSummary> {
  const { roles, trajectory } = particles;
  const fresh = () =>
    new RunSummary(
      particleCamera(style, Boolean(style.orbit)),
      style.colorScale === 'category' || style.palette !== undefined || request?.reduction === 'by',
    );
  const hasSizes =
    (style.radius ?? roles.radius) !== undefined || (trajectory.schema.hasFixedRows && style.where === undefined);
  const isPlainCount = !roles.color && !roles.radius && !trajectory.isInParts;
  if (
    style.view &&
    !style.focus &&
    !style.orbit &&
    style.area === undefined &&
    style.colorScale !== 'equalize' &&
    (request ? isPlainCount : hasSizes)
  ) {
    const [summary, [first]] = [fresh(), await Promise.all([particles.require(0), readStart(particles, style)])];
    summary.add(first, await summary.measure(first));
    if (leavesNothingToFit(roles, request ? { ...style, alpha: 1 } : style, summary)) {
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
  request: AggregateRequest | undefined,
  { renderer, onGuess, onKept, onSummary }: BuildHooks & { onSummary: () => void },
): Promise<ParticleLayer> {
  const { schema } = trajectory;
  const doubt = (warning: string) => trajectory.warnings.add(warning);
  const roles = request
    ? { ...aggregateRoles(schema, request), ...choosePositions(schema, style, doubt) }
    : chooseRoles(schema, style, doubt);
  const aggregates = request && (await import('../aggregates/layer.js'));
  const density = async (frame: Particles, backend?: Backend) => {
    particles.isOneSpace ??= areAxes(roles.x.name, roles.y.name) && !(await aggregates?.isSlender(frame));
    const values = await (
      await import('./density.js')
    ).densityOf(
      schema.isCrystal ? { ...frame, cell: undefined } : frame,
      particles.isOneSpace,
      backend ?? (await renderer?.()) ?? style.renderer,
      style.signal,
    );
    return aggregates?.supportsOf(values, frame) ?? values;
  };
  const particles: ParticleFrames = new ParticleFrames(
    trajectory,
    roles,
    density,
    await chooseMappings(trajectory, roles, style),
    request && request.reduction !== 'by' ? [...NUMERIC_ROLES, 'color'] : undefined,
  );
  const isTraced = !request && wantsSolids(schema, style);
  // A snapshot is projected along z, and so is a plot with axes.
  if (request && (schema.defaults?.smoothing ?? style.axes ?? style.xTitle ?? style.yTitle) && roles.z && !style.orbit)
    style = { ...style, camera: style.camera ?? 'xy' };
  onGuess?.({
    isTraced,
    aggregate: request,
    ...shadingOf(trajectory.schema, style, roles.z !== undefined),
    hasKeys: Boolean(roles.id ?? roles.sort ?? style.shuffle),
  });
  particles.onKept = trajectory.isInParts ? undefined : onKept;
  const summary = await summarizeRun(particles, style, request);
  particles.onKept = undefined;
  onSummary();
  if (!summary.sample && !style.view)
    throw inputError(`${trajectory.name} has nothing to draw: ${reasonForNone(particles, particles.dropped, style)}`);

  // A planar molecule is seen face on.
  const isAsked = !request && wantsSolids({ ...trajectory.schema, isSolid: false }, style);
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
  const coloring = await (!request
    ? chooseColoring(roles, summary, style)
    : request.reduction === 'by' && roles.color
      ? byCategory(roles.color, /^element$/i.test(roles.color.name), summary, style)
      : chooseColoring({ x: roles.x, y: roles.y }, summary, {}));
  const radius =
    (request && aggregates?.aggregateRadius(request, particles, summary)) ??
    styledRadius(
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

export async function buildParticleScene(
  source: ParticleSource,
  options: ParticleOptions,
  earlierWarnings: readonly string[],
  hooks: BuildHooks,
): Promise<ParticleScene> {
  const animation = userAnimation(options);
  const asked = completeStyle(options);
  validateStyle(asked);
  const began = performance.now();
  let read = began;
  // An automatic radius needs all of a point's neighbours at once, and names need a sample of all the rows.
  const canStream = (asked.aggregate ?? asked.smoothing) !== undefined && !isAutomatic(asked.smoothing) && !asked.names;
  const hidesUnless = JSON.stringify([asked.where, asked.define, asked.color, asked.aggregate]);
  const open = (mostRows?: number) => openTrajectory(source, { ...asked, hidesUnless, onRead: hooks.onRead, mostRows });
  let trajectory = await open(canStream ? (hooks.mostRows ?? MAX_ROWS) : undefined);
  const request = aggregateRequest(trajectory.schema, asked);
  if (trajectory.isInParts && isAutomatic(request?.smoothing)) trajectory = await open();
  const layer = await particleLayer(trajectory, asked, animation, request, {
    ...hooks,
    onSummary: () => (read = performance.now()),
  });
  const { style } = layer;
  const aggregates = request && (await import('../aggregates/layer.js'));
  const aggregate = request && (await aggregates?.aggregateLayer(layer, request));
  const overlay = overlayFor(layer, aggregate);
  const margins = overlay && (await import('../overlay/margins.js'));
  const frames = frameCountOf(layer);
  const orbit = style.orbit === true ? (frames > 1 ? frames : STILL_ORBIT_FRAMES) : style.orbit || undefined;
  const aboutFonts = overlay ? await fontWarnings(overlay, style) : [];
  // Frames that are first read when they are drawn may add to these.
  const warnings = () => [...earlierWarnings, ...dataWarnings(layer, request?.reduction), ...aboutFonts];
  const blank = (view: View) => [...zoomWarnings(layer, view), ...(aggregate ? [] : blankWarnings(layer, view))];
  const solids =
    layer.solidStyle && (await (await import('../solids/of-particles.js')).particleSolids(layer, layer.solidStyle));

  function extentAt(size: Size): Extent {
    const extent = particleExtent(layer, size, style, orbit);
    return zoomed(
      solids?.fit(extent, size, style, orbit) ??
        aggregates?.withPerspective(layer, extent, size, style, orbit) ??
        extent,
      style,
    );
  }

  function viewAt(size: Size): View {
    const extent = extentAt(requireSize(size));
    return margins?.fitWithMargins(extent, size, overlay as OverlayLayer, orbit) ?? fitExtent(extent, size);
  }
  const warningsAt = (size: Size) => [...warnings(), ...blank(viewAt(size))];
  return {
    name: trajectory.name,
    frameCount: animation ? undefined : frames > 1 ? frames : (orbit ?? 1),
    particles: layer,
    scales: axisScalesOf(style),
    layers: [solids ?? aggregate ?? layer, ...(overlay ? [overlay] : [])],
    background: layer.look.background,
    defaults: pickOptions({ ...VIEW_OPTIONS, ...RANGE_OPTIONS }, style),
    orbit,
    get warnings() {
      const side = FRAME_OPTIONS.width.default;
      const extent = extentAt({ width: side, height: side });
      return [...warnings(), ...blank(fitExtent(extent, { width: side, height: side }))];
    },
    warningsAt,
    times: { read: read - began, fit: performance.now() - read },
    choices: (size) =>
      describeChoices(layer, viewAt(size), orbit, aggregate && aggregates?.describeAggregate(aggregate)),
  };
}
