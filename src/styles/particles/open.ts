/** Reads a run of particles, and settles everything about its look that does not depend on the view. */
import { inputError } from '../../core/errors.js';
import { POOL } from '../../core/parallel.js';
import type { Schema } from '../../data/trajectory.js';
import { readText } from '../../formats/files.js';
import type { ParticleOptions } from '../../options/particles.js';
import type { Animation } from '../../scene/circles/animation.js';
import { chooseLook, requireRoomForTrails } from '../../scene/circles/look.js';
import type { Layer } from '../../scene/layer.js';
import type { Tracks } from '../../scene/motion.js';
import { chooseColoring, colorKey } from '../../scene/particles/coloring.js';
import { loneliness } from '../../scene/particles/crowding.js';
import { chooseRadius } from '../../scene/particles/defaults.js';
import type { ParticleLayer } from '../../scene/particles/layer.js';
import { parseLength } from '../../scene/particles/length.js';
import { chooseRoles, type Roles } from '../../scene/particles/roles.js';
import { readRun, wantsCamera, withDepthSettled } from '../../scene/particles/run.js';
import type { Sources } from '../../scene/sources.js';
import { fullestOf, sharedColors } from '../company.js';
import type { Company, Draft } from '../style.js';
import { discLayer } from './discs.js';
import { asksForSolids, chooseStyle, styledRadius, suitsSolids } from './sizes.js';

const BUBBLE_OPACITY = 0.7;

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

function validate(style: ParticleOptions): void {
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
}

/** Small bubbles go on top, and so do the cells that have much of a gene. */
function withOrder(style: ParticleOptions, { color }: Roles): ParticleOptions {
  const { area, shuffle } = style;
  const sort = shuffle ? undefined : area !== undefined ? `${area}:desc` : color?.isQuantity ? color.name : undefined;
  return { ...(area !== undefined && { alpha: BUBBLE_OPACITY }), ...(sort !== undefined && { sort }), ...style };
}

async function animationOf(options: ParticleOptions): Promise<Animation | undefined> {
  const { step, stepName, param, substeps } = options;
  if ((step ?? param ?? substeps) === undefined) return undefined;
  const { userAnimation } = await import('../../scene/circles/user-animation.js');
  return userAnimation(
    step === undefined || stepName !== undefined ? options : { ...options, step: await readText(step), stepName: step },
  );
}

export async function open(options: ParticleOptions, sources: Sources, tracks: Tracks): Promise<Draft> {
  validate(options);
  const animation = await animationOf(options);
  const isAsked = asksForSolids(options);
  const given = withDepthSettled(options);
  const trajectory = await sources.table(given);
  const { schema } = trajectory;
  const rolesFor = (own: ParticleOptions) => chooseRoles(schema, own, (doubt) => trajectory.warnings.add(doubt));
  const style = withOrder(given, rolesFor(given));
  const roles = rolesFor(style);
  sources.hooks.onGuess?.({
    isTraced: isAsked || suitsSolids(schema, roles, style),
    ...shadingOf(schema, style, roles.z !== undefined),
    rows: trajectory.typicalRows,
    hasKeys: Boolean(roles.id ?? roles.sort ?? style.shuffle),
  });
  const hasSizes =
    (style.radius ?? roles.radius) !== undefined || (schema.hasFixedRows === true && style.where === undefined);
  const { particles, summary, times } = await readRun(trajectory, roles, style, sources, { hasSizes });

  const mayShowLonePoints = (roles.z ?? roles.alpha ?? style.alpha ?? animation) === undefined;
  // The threads find the lone points while this one fits the picture.
  if (mayShowLonePoints && summary.frames === 1 && POOL.hasThreads)
    void loneliness(summary, await particles.require(0));

  const isSuited = suitsSolids(schema, roles, style, summary);
  // A planar molecule is seen face on, and a flat selection of 3-D rows stays 3-D.
  const isPlanar = roles.z !== undefined && summary.ranges.z.extent === 0;
  const isFaceOn = isPlanar && (isAsked || (isSuited && roles.element !== undefined));
  const hasOwnDepth = roles.z !== undefined && (!isPlanar || isFaceOn || wantsCamera(style));
  const table = {
    summary,
    colorKey: (roles.color ?? roles.red) ? colorKey(roles, style) : undefined,
    sizeKey: sources.keyOf({ input: style.facet === 'file' ? undefined : style.input }),
  };
  const finished = new Map<string, Layer>();

  async function finish(company: Company): Promise<Layer> {
    const began = performance.now();
    const fullest = fullestOf(table, company);
    const hasCompany = company.inPanel.some((other) => other !== draft && other.hasDepth);
    const { look, hasDepth } = shadingOf(
      schema,
      style,
      hasOwnDepth || (roles.z !== undefined && (hasCompany || fullest.ranges.z.extent > 0)),
    );
    if (animation && (summary.frames > 1 || hasDepth))
      throw inputError('a WGSL step starts from a single frame of flat particles');
    if (hasDepth && (look.isAdded || look.trails))
      throw inputError(`--${look.isAdded ? 'blend add' : 'trails'} is for flat particles: --z none draws these flat`);
    requireRoomForTrails(summary.mostParticles, look);
    if (isAsked && !hasDepth && !hasCompany)
      throw inputError('solids need 3-D data, with a z column, and without snow shading');
    // Discs cannot hide what another layer draws, so beside other 3-D layers they become spheres.
    const solidStyle = hasDepth && (isAsked || isSuited || hasCompany) ? chooseStyle(roles, summary, style) : undefined;
    const coloring = await chooseColoring(roles, sharedColors(table, company, style), style);
    const usual = () => chooseRadius(particles, { own: summary, fullest }, style, hasDepth, solidStyle !== undefined);
    const radius = styledRadius(usual, solidStyle, roles, summary, style);
    const key = JSON.stringify([hasDepth, hasCompany, solidStyle, coloring.settled, radius, fullest.mostParticles]);
    const source = {
      particles,
      summary,
      style,
      coloring,
      radius,
      hasDepth,
      animation,
      look,
      tracks,
      markerCount: fullest.mostParticles,
    };
    const layer =
      finished.get(key) ??
      (solidStyle ? (await import('./solids.js')).solidLayer(source, solidStyle) : discLayer(source));
    const usualView = {
      ...layer.usual,
      ...(isFaceOn && fullest === summary && !hasCompany && { camera: 'xy' as const }),
    };
    if (!finished.has(key))
      finished.set(key, {
        ...layer,
        usual: usualView,
        parameters: animation?.parameters,
        times: { ...times, fit: performance.now() - began },
      });
    return finished.get(key) as Layer;
  }

  const draft = { hasDepth: shadingOf(schema, style, hasOwnDepth).hasDepth, table, finish };
  return draft;
}
