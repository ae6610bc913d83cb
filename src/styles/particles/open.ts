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
import { loneliness } from '../../scene/particles/crowding.js';
import { chooseRadius } from '../../scene/particles/defaults.js';
import type { ParticleLayer } from '../../scene/particles/layer.js';
import { parseLength } from '../../scene/particles/length.js';
import { chooseRoles, type Roles } from '../../scene/particles/roles.js';
import { readRun, wantsCamera, withDepthSettled, type Run } from '../../scene/particles/run.js';
import type { Sources } from '../../scene/sources.js';
import { worldOfTable } from '../common-world.js';
import { coloringAmong, fullestOf, peersOf, sharedRanges, tableFacts } from '../company.js';
import type { Company, Draft, TableFacts } from '../style.js';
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
  const usual = hasDepth || nature === 'atoms' ? 'sphere' : 'flat';
  const shading = isSnow ? 'snow' : (style.shading ?? usual);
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
function usualSort({ area, shuffle }: ParticleOptions, { color }: Roles): string | undefined {
  if (shuffle) return undefined;
  if (area !== undefined) return `${area}:desc`;
  return color?.isQuantity ? color.name : undefined;
}

function withOrder(style: ParticleOptions, roles: Roles): ParticleOptions {
  const { area } = style;
  const sort = usualSort(style, roles);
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

/** A table that has been read, with all that is known of it before the other layers are. */
interface ReadTable extends Run {
  readonly style: ParticleOptions;
  readonly tracks: Tracks;
  readonly animation: Animation | undefined;
  readonly facts: TableFacts;
  /** Whether the keys ask for solids, and whether the data suits them. */
  readonly wantsSolids: boolean;
  readonly dataSuitsSolids: boolean;
  /** Whether the table is a planar molecule, which is seen face on. */
  readonly isFaceOn: boolean;
  readonly hasOwnDepth: boolean;
}

async function readTable(options: ParticleOptions, sources: Sources, tracks: Tracks): Promise<ReadTable> {
  validate(options);
  const animation = await animationOf(options);
  const wantsSolids = asksForSolids(options);
  const unordered = withDepthSettled(options);
  const trajectory = await sources.table(unordered);
  const { schema } = trajectory;
  const rolesFor = (keys: ParticleOptions) => chooseRoles(schema, keys, (doubt) => trajectory.warnings.add(doubt));
  const style = withOrder(unordered, rolesFor(unordered));
  const roles = rolesFor(style);
  sources.hooks.onGuess?.({
    isTraced: wantsSolids || suitsSolids(schema, roles, style),
    ...shadingOf(schema, style, roles.z !== undefined),
    rows: trajectory.typicalRows,
    hasKeys: Boolean(roles.id ?? roles.sort ?? style.shuffle),
  });
  const hasSizes =
    (style.radius ?? roles.radius) !== undefined || (schema.hasFixedRows === true && style.where === undefined);
  const run = await readRun(trajectory, roles, style, sources, { hasSizes });
  const { particles, summary } = run;

  const mayShowLonePoints = (roles.z ?? roles.alpha ?? style.alpha ?? animation) === undefined;
  // The threads find the lone points while this one fits the picture.
  if (mayShowLonePoints && summary.frames === 1 && POOL.hasThreads)
    void loneliness(summary, await particles.require(0));

  const dataSuitsSolids = suitsSolids(schema, roles, style, summary);
  const isPlanar = roles.z !== undefined && summary.ranges.z.extent === 0;
  const isFaceOn = isPlanar && (wantsSolids || (dataSuitsSolids && roles.element !== undefined));
  const hasOwnDepth = roles.z !== undefined && (!isPlanar || isFaceOn || wantsCamera(style));
  const sizeKey = sources.keyOf({ input: style.facet === 'file' ? undefined : style.input });
  const facts = tableFacts(summary, roles, style, sizeKey);
  return { ...run, style, tracks, animation, facts, wantsSolids, dataSuitsSolids, isFaceOn, hasOwnDepth };
}

function requireCompatible(
  { animation, summary, wantsSolids }: ReadTable,
  { look, hasDepth }: Pick<ParticleLayer, 'look' | 'hasDepth'>,
  isBesideDepth: boolean,
): void {
  if (animation && (summary.frames > 1 || hasDepth))
    throw inputError('a WGSL step starts from a single frame of flat particles');
  if (hasDepth && (look.isAdded || look.trails))
    throw inputError(`--${look.isAdded ? 'blend add' : 'trails'} is for flat particles: --z none draws these flat`);
  requireRoomForTrails(summary.mostParticles, look);
  if (wantsSolids && !hasDepth && !isBesideDepth)
    throw inputError('solids need 3-D data, with a z column, and without snow shading');
}

/** Settles what depends on the other layers. `isBesideDepth` says that one of those in its panel is 3-D. */
async function settle(table: ReadTable, company: Company, isBesideDepth: boolean) {
  const { particles, summary, style, tracks, animation, facts } = table;
  const { roles, schema } = particles;
  const fullest = fullestOf([summary, ...peersOf(facts, company, 'size')]);
  // A flat selection of 3-D rows stays 3-D.
  const borrowsDepth = roles.z !== undefined && (isBesideDepth || fullest.ranges.z.extent > 0);
  const { look, hasDepth } = shadingOf(schema, style, table.hasOwnDepth || borrowsDepth);
  requireCompatible(table, { look, hasDepth }, isBesideDepth);
  // Discs cannot hide what another layer draws, so beside other 3-D layers they become spheres.
  const isTraced = hasDepth && (table.wantsSolids || table.dataSuitsSolids || isBesideDepth);
  const solidStyle = isTraced ? chooseStyle(roles, summary, style) : undefined;
  const coloring = await coloringAmong(company, facts, roles, style);
  const ranges = sharedRanges(facts, company);
  const usual = () => chooseRadius(particles, { largestBubble: ranges.radius.max, fullest }, style, hasDepth, isTraced);
  const radius = styledRadius(usual, solidStyle, roles, summary, style);
  const sizes = { radius, markerCount: fullest.mostParticles, sharedRanges: ranges };
  return {
    source: { particles, summary, style, tracks, animation, coloring, hasDepth, look, ...sizes },
    solidStyle,
    isFaceOn: table.isFaceOn && fullest === summary && !isBesideDepth,
    key: JSON.stringify([hasDepth, isBesideDepth, solidStyle, coloring.settled, sizes]),
  };
}

export async function open(options: ParticleOptions, sources: Sources, tracks: Tracks): Promise<Draft> {
  const table = await readTable(options, sources, tracks);
  const finished = new Map<string, Layer>();

  async function finish(company: Company): Promise<Layer> {
    const began = performance.now();
    const isBesideDepth = company.inPanel.some((other) => other !== draft && other.hasDepth);
    const { source, solidStyle, isFaceOn, key } = await settle(table, company, isBesideDepth);
    const solids = solidStyle && (await import('./solids.js'));
    // Panels that share this draft get one layer, so nothing may be awaited between looking for it and keeping it.
    const known = finished.get(key);
    if (known) return known;
    const drawn = solids ? solids.solidLayer(source, solidStyle) : discLayer(source);
    const layer = {
      ...drawn,
      usual: { ...drawn.usual, ...(isFaceOn && { camera: 'xy' as const }) },
      parameters: table.animation?.parameters,
      times: { ...table.times, fit: performance.now() - began },
    };
    finished.set(key, layer);
    return layer;
  }

  const { hasDepth } = shadingOf(table.particles.schema, table.style, table.hasOwnDepth);
  const draft = { hasDepth, table: table.facts, world: worldOfTable(table), finish };
  return draft;
}
