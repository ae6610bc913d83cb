/** The medium on each side of every triangle. A side that its solid does not state has that of the innermost solid around it. */
import Flatbush from 'flatbush';
import { add, dot, scaled, subtract, unit, vectorAt, type Vector } from '../../core/vector.js';
import { boundsOf } from '../../data/mesh.js';
import { distanceTo, normalOf, toleranceOf } from './reference-rays.js';
import type { SceneFile } from './schema.js';
import { materialCode } from './tables.js';

/** The triangles of one copy of a solid. */
export interface Copy {
  readonly solid: SceneFile['solids'][number];
  readonly first: number;
  readonly end: number;
  readonly isClosed: () => boolean;
}

/** A part of a triangle that reaches from one medium into another. */
export interface TrianglePart {
  readonly corners: readonly Vector[];
  readonly media: number;
}

interface Box {
  readonly min: Vector;
  readonly max: Vector;
}

/**
 * A closed copy with a material inside, or all the open copies with one such material, which may enclose a space
 * together.
 */
interface Container {
  readonly material: number;
  readonly isOpen: boolean;
  /** The diagonal of its largest copy. Of two that hold a point, the smaller is the inner. */
  size: number;
}

/** Some neighbouring triangles of a container. */
interface Patch extends Box {
  readonly container: Container;
  readonly first: number;
  readonly end: number;
}

const PATCH_TRIANGLES = 32;
/** This direction is nearly along z, where the index is quickest, and off the axes that built shapes line up along. */
const UPWARDS = unit([0.0013, 0.0007, 1]);
const ALL_WAYS = [UPWARDS, ...[[-0.1, 0.07, -1], [1, 0.13, 0.07], [-1, 0.07, 0.13], [0.13, 1, -0.07], [-0.07, -1, 0.13]].map((way) => unit(way as unknown as Vector))]; // prettier-ignore

const overlap = (a: Box, b: Box, slack: number) =>
  a.min.every((low, axis) => low <= b.max[axis] + slack && b.min[axis] <= a.max[axis] + slack);
const boxOfPoints = (points: readonly Vector[]): Box => boundsOf(points.flat());

/** Packs two media into one number: a byte for the inner one, and a byte for the outer. */
export const packMedia = (inside: number, outside: number) => inside | (outside << 8);

class Containers {
  readonly ownerOf = new Map<Copy, Container>();
  private readonly patches: Patch[] = [];
  private readonly index: Flatbush;
  private readonly reach: number;

  constructor(
    scene: SceneFile,
    private readonly corners: Float32Array,
    filled: readonly Copy[],
  ) {
    const groups = new Map<number, Container>();
    for (const copy of filled) {
      const material = materialCode(scene, copy.solid.inside);
      const isOpen = !copy.isClosed();
      const container = (isOpen && groups.get(material)) || { material, isOpen, size: 0 };
      if (isOpen) groups.set(material, container);
      const box = this.boxOf(copy.first, copy.end);
      container.size = Math.max(container.size, Math.hypot(...subtract(box.max, box.min)));
      this.ownerOf.set(copy, container);
      for (let first = copy.first; first < copy.end; first += PATCH_TRIANGLES) {
        const end = Math.min(copy.end, first + PATCH_TRIANGLES);
        this.patches.push({ container, first, end, ...this.boxOf(first, end) });
      }
    }
    this.index = new Flatbush(this.patches.length);
    for (const { min, max } of this.patches) this.index.add(min[0], min[1], max[0], max[1]);
    this.index.finish();
    this.reach = this.patches.reduce(
      (most, { min, max }) => Math.max(most, ...min.map(Math.abs), ...max.map(Math.abs)),
      0,
    );
  }

  boxOf(first: number, end: number): Box {
    return boundsOf(this.corners.subarray(9 * first, 9 * end));
  }

  /** Returns the material of the innermost container that holds the point, among those that `counts` accepts. */
  materialAt(point: Vector, counts: (container: Container) => boolean): number | undefined {
    const upwards = this.exits(point, UPWARDS, counts);
    const holds = (container: Container) =>
      !container.isOpen ||
      ALL_WAYS.every((way) => (this.exits(point, way, (other) => other === container).get(container) ?? 0) > 0);
    const around = [...upwards].filter(([, exits]) => exits > 0).map(([container]) => container);
    return around.sort((a, b) => a.size - b.size).find(holds)?.material;
  }

  patchesNear(box: Box, slack: number, counts: (container: Container) => boolean): Patch[] {
    const { min, max } = box;
    const found = this.index.search(min[0] - slack, min[1] - slack, max[0] + slack, max[1] + slack);
    return found
      .map((place) => this.patches[place])
      .filter((patch) => counts(patch.container) && overlap(patch, box, slack));
  }

  /** Counts, for each container, how many more times a ray leaves it than enters it. */
  private exits(point: Vector, way: Vector, counts: (container: Container) => boolean): Map<Container, number> {
    const far = add(point, scaled(way, 2 * (this.reach + Math.abs(dot(point, way)))));
    const exits = new Map<Container, number>();
    for (const { container, first, end } of this.patchesNear(boxOfPoints([point, far]), 0, counts))
      for (let triangle = first; triangle < end; triangle++)
        if (distanceTo(this.corners, triangle, point, way) > 0)
          exits.set(container, (exits.get(container) ?? 0) + Math.sign(dot(normalOf(this.corners, triangle), way)));
    return exits;
  }
}

/** The parts of a convex polygon on either side of a plane, or undefined if it does not reach across it. */
function split(polygon: readonly Vector[], origin: Vector, normal: Vector, slack: number): Vector[][] | undefined {
  const heights = polygon.map((corner) => dot(subtract(corner, origin), normal));
  if (!(Math.min(...heights) < -slack && Math.max(...heights) > slack)) return undefined;
  const above: Vector[] = [];
  const below: Vector[] = [];
  polygon.forEach((corner, i) => {
    const next = (i + 1) % polygon.length;
    if (heights[i] >= 0) above.push(corner);
    if (heights[i] <= 0) below.push(corner);
    if (heights[i] * heights[next] >= 0) return;
    const crossing = add(corner, scaled(subtract(polygon[next], corner), heights[i] / (heights[i] - heights[next])));
    above.push(crossing);
    below.push(crossing);
  });
  return [above, below];
}

const cornersOf = (corners: Float32Array, triangle: number) =>
  [0, 1, 2].map((i) => vectorAt(corners, 3 * triangle + i));
const middleOf = (polygon: readonly Vector[]) => scaled(polygon.reduce(add), 1 / polygon.length);

/** A triangle, cut along every wall that meets it, so that each part lies in one medium. */
function cutAlong(corners: Float32Array, triangle: number, walls: readonly number[], slack: number): Vector[][] {
  const parts: Vector[][] = [];
  const waiting = [{ polygon: cornersOf(corners, triangle), walls }];
  for (let next = waiting.pop(); next; next = waiting.pop()) {
    const { polygon } = next;
    const box = boxOfPoints(polygon);
    const near = next.walls.filter((wall) => overlap(boxOfPoints(cornersOf(corners, wall)), box, slack));
    // Cutting along the middle wall first halves the others, whereas the first wall would leave them all on one side.
    const order = [...near.slice(near.length >> 1), ...near.slice(0, near.length >> 1)];
    let halves: Vector[][] | undefined;
    let tried = 0;
    while (!halves && tried < order.length) {
      const wall = order[tried++];
      halves = split(polygon, vectorAt(corners, 3 * wall), normalOf(corners, wall), slack);
    }
    if (!halves) parts.push(polygon);
    for (const half of halves ?? []) waiting.push({ polygon: half, walls: order.slice(tried) });
  }
  return parts;
}

/** The walls among some patches that reach a triangle's plane within its box. */
function wallsMeeting(corners: Float32Array, triangle: number, patches: readonly Patch[], slack: number): number[] {
  const points = cornersOf(corners, triangle);
  const box = boxOfPoints(points);
  const normal = normalOf(corners, triangle);
  const walls: number[] = [];
  for (const { first, end } of patches)
    for (let wall = first; wall < end; wall++) {
      const wallPoints = cornersOf(corners, wall);
      const heights = wallPoints.map((corner) => dot(subtract(corner, points[0]), normal));
      if (
        Math.min(...heights) <= slack &&
        Math.max(...heights) >= -slack &&
        overlap(boxOfPoints(wallPoints), box, slack)
      )
        walls.push(wall);
    }
  return walls;
}

function settleCopy(
  scene: SceneFile,
  corners: Float32Array,
  containers: Containers,
  copy: Copy,
  media: Uint16Array,
  cuts: Map<number, TrianglePart[]>,
): void {
  const { solid, first, end } = copy;
  const container = containers.ownerOf.get(copy);
  const counts = (other: Container) =>
    other !== container && (!container || container.isOpen || other.size > container.size);
  const box = containers.boxOf(first, end);
  const usual = materialCode(scene, scene.medium);
  const mediaAt = (point: Vector, normal: Vector, slack: number) => {
    const beside = (side: number) =>
      containers.materialAt(add(point, scaled(normal, 4 * side * slack)), counts) ?? usual;
    if (!container) return packMedia(beside(-1), beside(1));
    // A closed solid's outer medium is the one around its inside, and not that of a neighbour which it touches.
    return packMedia(container.material, beside(container.isOpen ? 1 : -1));
  };
  const widest = toleranceOf(Float32Array.from([...box.min, ...box.max, ...box.max]), 0);
  const isClear = containers.patchesNear(box, 4 * widest, counts).length === 0;
  let before: Vector[] = [];
  for (let triangle = first; triangle < end; triangle++) {
    const points = cornersOf(corners, triangle);
    const normal = normalOf(corners, triangle);
    const slack = toleranceOf(corners, triangle);
    const walls = isClear
      ? []
      : wallsMeeting(corners, triangle, containers.patchesNear(boxOfPoints(points), slack, counts), slack);
    const isJoined =
      walls.length === 0 &&
      points.some((point) => before.some((other) => point.every((value, axis) => value === other[axis])));
    before = walls.length === 0 ? points : [];
    if (isJoined || !normal.every(Number.isFinite)) {
      media[triangle] = media[Math.max(first, triangle - 1)];
      continue;
    }
    const pieces = cutAlong(corners, triangle, walls, slack).map((polygon) => ({
      corners: polygon,
      media: mediaAt(middleOf(polygon), normal, slack),
    }));
    // Where a sheet lies against a wall, its sides differ, and the wall itself tells a photon what lies on each.
    const free = container ? pieces : pieces.filter((piece) => piece.media % 256 === piece.media >> 8);
    media[triangle] = (free.at(0) ?? pieces[0]).media;
    if (free.some((piece) => piece.media !== media[triangle])) cuts.set(triangle, pieces);
    if (!isClear || solid.shape.type === 'mesh') continue;
    media.fill(media[triangle], first, end);
    return;
  }
}

/** Fills `media` for every triangle, and returns the pieces of those that must be cut. */
export function settleMedia(
  scene: SceneFile,
  corners: Float32Array,
  copies: readonly Copy[],
  media: Uint16Array,
): Map<number, TrianglePart[]> {
  for (const { solid, first, end } of copies) {
    const { outside = scene.medium, inside = outside } = solid;
    media.fill(packMedia(materialCode(scene, inside), materialCode(scene, outside)), first, end);
  }
  const cuts = new Map<number, TrianglePart[]>();
  const unstated = copies.filter(({ solid }) => solid.outside === undefined);
  const filled = copies.filter(({ solid }) => solid.inside !== undefined);
  if (unstated.length === 0 || filled.length === 0 || copies.length === 1) return cuts;
  const containers = new Containers(scene, corners, filled);
  for (const copy of unstated) settleCopy(scene, corners, containers, copy, media, cuts);
  return cuts;
}
