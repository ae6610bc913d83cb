/** Cylinders and triangles, as links between vertices. */
import { clamp, sum, type Span } from '../../core/math.js';
import { allocate, overRows, task } from '../../core/parallel.js';
import { struct } from '../../core/struct.js';
import type { Vector } from '../../core/vector.js';
import { placedValue } from '../particles/placement.js';
import type { Geometry, SolidMesh } from './geometry.js';

/**
 * A vertex, which is the same size as a `Circle`. `detail` is a sphere's radius, or a corner's normal in three parts of
 * 10 bits, or 0 for a flat one.
 */
export const Vertex = struct('Vertex', { position: 'vec3f', detail: 'u32', color: 'vec4f' });

/** A link is four words: a triangle's corners and 0, or a cylinder's ends, the float32 of its radius and 1. */
export const LINK_WORDS = 4;

/** Solids are traced in float32, at (data − origin)·scale, where most of them lie within about 1 of zero. */
export interface SolidSpace {
  readonly origin: Vector;
  readonly scale: number;
}

export interface Shapes {
  readonly vertices: Float32Array;
  readonly links: Uint32Array;
}

const packNormal = (value: number) => 512 + Math.round(511 * clamp(value || 0, -1, 1));

export const packVertices = task(
  import.meta.url,
  'packVertices',
  (
    { first, end }: Span,
    { positions, normals, color }: SolidMesh,
    { origin, scale }: SolidSpace,
    floats: Float32Array,
  ) => {
    const { words, offsets } = Vertex;
    const bits = new Uint32Array(floats.buffer, floats.byteOffset, floats.length);
    const step = color instanceof Float32Array ? 4 : 0;
    for (let i = first; i < end; i++) {
      for (let axis = 0; axis < 3; axis++) {
        floats[words * i + axis] = placedValue(positions[3 * i + axis], origin[axis], scale);
        if (normals) bits[words * i + offsets.detail] |= packNormal(normals[3 * i + axis]) << (10 * axis);
      }
      for (let channel = 0; channel < 4; channel++)
        floats[words * i + offsets.color + channel] = color[step * i + channel];
    }
  },
);

/** The `corners` vertices of each link are `base` plus its indices, or else follow one another. */
interface LinkRun {
  readonly corners: 2 | 3;
  readonly count: number;
  readonly base: number;
  readonly indices?: ArrayLike<number>;
  readonly radius?: number;
}

export const packLinks = task(
  import.meta.url,
  'packLinks',
  ({ first, end }: Span, { corners, base, indices, radius = 0 }: LinkRun, links: Uint32Array) => {
    const [bits] = new Uint32Array(Float32Array.of(radius).buffer);
    for (let link = first; link < end; link++) {
      for (let corner = 0, at = corners * link; corner < corners; corner++, at++)
        links[LINK_WORDS * link + corner] = base + (indices ? indices[at] : at);
      if (corners === 3) continue;
      links[LINK_WORDS * link + 2] = bits;
      links[LINK_WORDS * link + 3] = 1;
    }
  },
);

/**
 * The offsets of each mesh's vertices and of each run of links. Vertices are counted from the first after the spheres.
 */
export interface ShapePlan {
  readonly space: SolidSpace;
  readonly vertexRuns: readonly { readonly first: number; readonly mesh: SolidMesh }[];
  readonly linkRuns: readonly (LinkRun & { readonly first: number })[];
  readonly vertexCount: number;
  readonly linkCount: number;
  /** The index at which each geometry's links end. */
  readonly linkEnds: readonly number[];
}

/** Plans where the vertices and links go. The spheres of all geometries are the first vertices, in order. */
export function planShapes(geometries: readonly Geometry[], space: SolidSpace): ShapePlan {
  const sphereCounts = geometries.map(({ spheres }) => spheres?.count ?? 0);
  const sphereCount = sum(sphereCounts);
  const vertexRuns: { first: number; mesh: SolidMesh }[] = [];
  const linkRuns: (LinkRun & { first: number })[] = [];
  let vertexCount = 0;
  let linkCount = 0;
  const addLinks = (run: LinkRun) => {
    linkRuns.push({ ...run, first: linkCount });
    linkCount += run.count;
  };
  const addVertices = (mesh: SolidMesh) => {
    vertexRuns.push({ first: vertexCount, mesh });
    vertexCount += mesh.positions.length / 3;
    return sphereCount + vertexCount - mesh.positions.length / 3;
  };
  const linkEnds = geometries.map(({ bonds, rods = [], meshes = [] }, i) => {
    if (bonds) {
      const { pairs: indices, radius } = bonds;
      addLinks({
        corners: 2,
        count: indices.length / 2,
        base: sum(sphereCounts.slice(0, i)),
        indices,
        radius: radius * space.scale,
      });
    }
    for (const mesh of meshes) {
      const { indices, positions } = mesh;
      addLinks({ corners: 3, count: (indices?.length ?? positions.length / 3) / 3, base: addVertices(mesh), indices });
    }
    for (const { ends, radius, color } of rods)
      addLinks({
        corners: 2,
        count: ends.length / 6,
        base: addVertices({ positions: ends, color }),
        radius: radius * space.scale,
      });
    return linkCount;
  });
  return { space, vertexRuns, linkRuns, vertexCount, linkCount, linkEnds };
}

export async function packShapes({ space, vertexRuns, linkRuns, vertexCount, linkCount }: ShapePlan): Promise<Shapes> {
  const isShared = Math.max(vertexCount, linkCount) >= 2 ** 19;
  const vertices = allocate(Float32Array, Vertex.words * vertexCount, isShared);
  const links = allocate(Uint32Array, LINK_WORDS * linkCount, isShared);
  await Promise.all([
    ...vertexRuns.map(({ first, mesh: { positions, normals, color } }) =>
      overRows(
        packVertices,
        positions.length / 3,
        { positions, normals, color },
        space,
        vertices.subarray(Vertex.words * first),
      ),
    ),
    ...linkRuns.map((run) => overRows(packLinks, run.count, run, links.subarray(LINK_WORDS * run.first))),
  ]);
  return { vertices, links };
}
