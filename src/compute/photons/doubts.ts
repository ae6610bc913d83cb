/** What is allowed in a scene, and is probably a mistake. */
import { sum } from '../../core/math.js';
import { add, scaled, unit, vectorAt, type Vector } from '../../core/vector.js';
import { boundaryOf } from './reference-boundary.js';
import { distanceTo, normalOf, type RayHit, toleranceOf } from './reference-rays.js';
import { breakpoints } from './tables.js';
import { RUN_TRIANGLES, type World } from './world.js';

/** A probe may try every triangle, so a large scene has only its first solids probed. */
const MOST_TESTS = 2e7;
const MOST_SHOWN = 3;
/** A tilt that keeps a probe off the edges and axes that built shapes line up along. */
const SKEW = [0.13, 0.07, 0.03] as const;

function lineMeets(bounds: Float32Array, run: number, origin: Vector, direction: Vector, margin: number): boolean {
  let entry = -Infinity;
  let exit = Infinity;
  for (let axis = 0; axis < 3; axis++) {
    const low = (bounds[6 * run + axis] - margin - origin[axis]) / direction[axis];
    const high = (bounds[6 * run + 3 + axis] + margin - origin[axis]) / direction[axis];
    entry = Math.max(entry, Math.min(low, high));
    exit = Math.min(exit, Math.max(low, high));
  }
  return !(entry > exit);
}

function hitsAlong({ corners, runBounds }: World, origin: Vector, direction: Vector, tolerance: number): RayHit[] {
  const hits: RayHit[] = [];
  for (let run = 0; 6 * run < runBounds.length; run++) {
    if (!lineMeets(runBounds, run, origin, direction, tolerance)) continue;
    const end = Math.min(corners.length / 9, (run + 1) * RUN_TRIANGLES);
    for (let triangle = run * RUN_TRIANGLES; triangle < end; triangle++) {
      const distance = distanceTo(corners, triangle, origin, direction);
      if (distance > -tolerance) hits.push({ triangle, distance });
    }
  }
  return hits;
}

/**
 * Casts a ray to one side from the middle of a solid's first triangle. Returns the boundary that it leaves and the next
 * one.
 */
function probe(world: World, solid: number, side: number) {
  const { corners, solids } = world;
  const first = solids.indexOf(solid);
  const origin = scaled([0, 1, 2].map((corner) => vectorAt(corners, 3 * first + corner)).reduce(add), 1 / 3);
  const direction = unit(add(scaled(normalOf(corners, first), side), SKEW));
  const tolerance = toleranceOf(corners, first);
  const hits = hitsAlong(world, origin, direction, tolerance);
  hits.sort((a, b) => a.distance - b.distance);
  const at = (triangle: number, place: number) =>
    boundaryOf(world, triangle, direction, () =>
      hits.filter(({ distance }) => Math.abs(distance - place) < tolerance).map((hit) => hit.triangle),
    );
  const start = at(first, 0);
  const next = hits.find(({ triangle, distance }) => distance > 1e-6 * tolerance && !start.faces.includes(triangle));
  return next && { start, end: at(next.triangle, next.distance), isThin: next.distance < 2 * tolerance };
}

/** Whether no light passes a solid's surface, so that what lies behind it does not matter. */
function isOpaque({ scene }: World, solid: number): boolean {
  const name = scene.solids[solid].surface;
  const surface = name === undefined ? undefined : scene.surfaces[name];
  if (!surface || (surface.type ?? 'default') !== 'default' || !('detect' in surface && 'absorb' in surface))
    return false;
  const least = [surface.absorb, surface.detect, surface.diffuse, surface.specular].map((chance) =>
    Math.min(...breakpoints(chance).map(([, value]) => value)),
  );
  return sum(least) > 1 - 1e-9;
}

/** Returns a warning if a solid and the surface that faces it disagree on what lies between them, or are too close. */
function doubtBeside(world: World, solid: number, side: number): string | undefined {
  const { start, end, isThin } = probe(world, solid, side) ?? {};
  if (!start || !end) return undefined;
  if (isThin)
    return `solids[${solid}] is, or leaves a gap, thinner than two millionths of its coordinates, which a GPU steps over: move it nearer to the origin, or make it narrower`;
  // A filled solid is often sunk a little into what it stands on, which does no harm.
  const met = world.solids[end.triangle];
  if (met === solid || (side < 0 && (world.scene.solids[solid].inside !== undefined || isOpaque(world, solid))))
    return undefined;
  const material = start.beyond ?? 'vacuum';
  const other = end.before ?? 'vacuum';
  return material === other
    ? undefined
    : `solids[${solid}] has ${material} ${side > 0 ? 'outside' : 'inside'} it, where solids[${met}] has ${other}: light takes the material of the side that it next meets, so the two must agree`;
}

export function doubtsAbout(world: World): string[] {
  const { solids, surfaces } = world.scene;
  const probed = solids.some(({ inside, outside }) => (inside ?? outside) !== undefined)
    ? [...solids.keys()].slice(0, MOST_TESTS / 2 / world.solids.length)
    : [];
  const clashes = probed.flatMap((solid) => doubtBeside(world, solid, 1) ?? doubtBeside(world, solid, -1) ?? []);
  const unread = solids.findIndex(({ surface, channel }) => {
    const chances = surface === undefined ? {} : surfaces[surface];
    return 'detect' in chances && chances.detect !== 0 && channel === undefined;
  });
  return [
    ...clashes.slice(0, MOST_SHOWN),
    ...(unread >= 0 && world.channelCount > 0
      ? [`solids[${unread}] detects but has no channel, so its photons are no hits`]
      : []),
  ];
}
