/** Reads a table's run once, for all that its look depends on. */
import { inputError } from '../../core/errors.js';
import type { Numbers } from '../../data/column.js';
import type { Trajectory } from '../../data/trajectory.js';
import type { Backend } from '../../gpu/backend.js';
import type { ParticleOptions } from '../../options/particles.js';
import { axisScalesOf } from '../axis-scales.js';
import { chooseCamera } from '../camera.js';
import type { Sources } from '../sources.js';
import { chooseMappings } from './mappings.js';
import { NUMERIC_ROLES, ParticleFrames, type Particles } from './particles.js';
import { areAxes, type Roles } from './roles.js';
import { RunSummary } from './summary.js';

export interface Run {
  readonly particles: ParticleFrames;
  readonly summary: RunSummary;
  readonly times: Readonly<Record<string, number>>;
}

export interface RunRequest {
  /** The colour column must hold numbers, or must be taken for categories. */
  readonly colorsAre?: 'numbers' | 'categories';
  /** The particles' sizes and opacities need no pass over the run. */
  readonly hasSizes: boolean;
  readonly hasAlpha?: boolean;
  /** Whether x and y of one space are too unlike in their extents to be measured in one unit. */
  readonly isSlender?: (frame: Particles) => Promise<boolean>;
  /** Turns densities into the column that is wanted. The default is the densities in the data's units. */
  readonly fromDensities?: (densities: Numbers, frame: Particles) => Promise<Numbers>;
}

export function wantsCamera({ camera, orbit }: Pick<ParticleOptions, 'camera' | 'orbit'>): boolean {
  return camera !== undefined || Boolean(orbit);
}

/**
 * Returns the options with z turned off by default where they have an axis's scale or a WGSL step, which are for flat
 * data.
 */
export function withDepthSettled(options: ParticleOptions): ParticleOptions {
  const scales = axisScalesOf(options);
  if (scales && (wantsCamera(options) || !/^none$/i.test(options.z ?? 'none')))
    throw inputError('--x-scale and --y-scale are for flat data, with no z or camera');
  return (scales ?? options.step) === undefined ? options : { z: 'none', ...options };
}

/** Returns whether the options settle all that a pass over the run would, given what its first frame holds. */
function leavesNothingToFit(
  roles: Roles,
  style: ParticleOptions,
  request: RunRequest,
  { ranges, sample }: RunSummary,
): boolean {
  const hasColors = roles.color
    ? style.colorRange !== undefined || (roles.color.isConstant === true && style.where === undefined)
    : !roles.red || roles.red.fullScale !== undefined;
  const hasDepth = roles.z !== undefined && ranges.z.extent > 0;
  const hasAlpha = roles.alpha
    ? roles.alpha.fullScale !== undefined
    : style.alpha !== undefined || hasDepth || request.hasAlpha === true;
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

async function summarize(
  particles: ParticleFrames,
  style: ParticleOptions,
  request: RunRequest,
  { hooks: { signal }, layers }: Sources,
): Promise<RunSummary> {
  // The run is measured through the camera that will probably see it, which spares a second pass.
  const camera = chooseCamera({ ...style, camera: style.camera ?? (style.view && !style.orbit ? 'xy' : undefined) });
  const wantsCategories =
    style.colorScale === 'category' || style.palette !== undefined || request.colorsAre === 'categories';
  const needsRun = [style.focus, style.orbit, style.area, style.names, style.colorScale === 'equalize'].some(Boolean);
  if (style.view && request.hasSizes && !needsRun) {
    const summary = new RunSummary(camera, wantsCategories, layers.length);
    const [first] = await Promise.all([particles.require(0), readStart(particles, style)]);
    summary.add(first, await summary.measure(first));
    if (leavesNothingToFit(particles.roles, style, request, summary)) {
      summary.frames = await particles.trajectory.length();
      summary.isPartial = summary.frames > 1;
      return summary;
    }
  }
  return new RunSummary(camera, wantsCategories, layers.length).addRun(particles, signal);
}

export async function readRun(
  trajectory: Trajectory,
  roles: Roles,
  style: ParticleOptions,
  sources: Sources,
  request: RunRequest,
): Promise<Run> {
  const { signal, onKept } = sources.hooks;
  const began = performance.now();
  const density = async (frame: Particles, backend?: Backend) => {
    particles.isOneSpace ??= areAxes(roles.x.name, roles.y.name) && !(await request.isSlender?.(frame));
    const { densityOf, densityInDataUnits } = await import('../../compute/analyses/density.js');
    const measured = trajectory.schema.isCrystal ? { ...frame, cell: undefined } : frame;
    const found = await densityOf(measured, particles.isOneSpace, backend ?? (await sources.backend()), signal);
    return request.fromDensities?.(found.values, frame) ?? densityInDataUnits(found);
  };
  const mappings = await chooseMappings(trajectory, roles, style, sources);
  const numeric = request.colorsAre === 'numbers' ? [...NUMERIC_ROLES, 'color' as const] : undefined;
  const particles: ParticleFrames = new ParticleFrames(trajectory, roles, density, mappings, numeric);
  particles.bytesLeft /= Math.max(1, sources.layers.length);
  particles.onKept = trajectory.isInParts ? undefined : onKept;
  const summary = await summarize(particles, style, request, sources);
  particles.onKept = undefined;
  return { particles, summary, times: { read: performance.now() - began } };
}
