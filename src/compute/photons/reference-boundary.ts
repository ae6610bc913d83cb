/** What a ray meets where it hits a triangle: that face, and any of other solids that lie in the same place. */
import { add, dot, scaled, type Vector } from '../../core/vector.js';
import { normalOf, toleranceOf, type RayGrid } from './reference-rays.js';
import type { World } from './world.js';

/** The names of the materials before and beyond. Undefined is vacuum. */
type Passage = readonly [string | undefined, string | undefined];

export interface Boundary {
  /** The triangle whose surface and channel act. */
  readonly triangle: number;
  readonly faces: readonly number[];
  /** The normal, turned to face the ray. */
  readonly normal: Vector;
  readonly before: string | undefined;
  readonly beyond: string | undefined;
}

/**
 * Joins the passages through nested solids: from the material that none leads into, to the one that none leads out of.
 */
function throughAll(passages: readonly Passage[]): Passage | undefined {
  const first = passages.find(([from]) => !passages.some(([, to]) => to === from)) ?? passages.at(0);
  const last = passages.find(([, to]) => !passages.some(([from]) => from === to)) ?? first;
  return first && last && [first[0], last[1]];
}

/** Returns the boundary at a hit. `near` gives the triangles that a short probe through the hit crosses. */
export function boundaryOf(
  { scene, solids, copies, copyCount, media, corners }: World,
  hit: number,
  direction: Vector,
  near: (normal: Vector) => readonly number[],
): Boundary {
  const outward = normalOf(corners, hit);
  const normal = scaled(outward, dot(outward, direction) < 0 ? 1 : -1);
  const faces = [hit, ...(copyCount > 1 ? near(normal).filter((face) => copies[face] !== copies[hit]) : [])];
  const isEntered = (face: number) => dot(face === hit ? outward : normalOf(corners, face), normal) > 0;
  const passageOf = (face: number): Passage => {
    const names = [undefined, ...Object.keys(scene.materials)];
    const inside = names[media[face] % 256];
    const outside = names[media[face] >> 8];
    return isEntered(face) ? [outside, inside] : [inside, outside];
  };
  if (faces.length === 1) return { triangle: hit, faces, normal, before: passageOf(hit)[0], beyond: passageOf(hit)[1] };
  const [left, entered] = [false, true].map((way) =>
    throughAll(
      faces
        .filter((face) => isEntered(face) === way)
        .map(passageOf)
        .filter(([from, to]) => from !== to),
    ),
  );
  const surfaced = faces
    .filter((face) => scene.solids[solids[face]].surface !== undefined)
    .sort((a, b) => copies[a] - copies[b]);
  return {
    triangle: surfaced.at(-1) ?? hit,
    faces,
    normal,
    before: (left ?? entered ?? passageOf(hit))[0],
    beyond: (entered ?? left ?? passageOf(hit))[1],
  };
}

/** The next boundary along a ray, other than the faces that it has just left. */
export function nextBoundary(
  world: World,
  grid: RayGrid,
  origin: Vector,
  direction: Vector,
  skipped: readonly number[],
): (Boundary & { distance: number }) | undefined {
  const hit = grid.trace(origin, direction, skipped);
  if (!hit) return undefined;
  const near = (normal: Vector) =>
    grid.crossedNear(add(origin, scaled(direction, hit.distance)), normal, toleranceOf(world.corners, hit.triangle));
  return { ...boundaryOf(world, hit.triangle, direction, near), distance: hit.distance };
}
