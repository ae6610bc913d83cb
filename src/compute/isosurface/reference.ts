/** The definition of a surface: a vertex for each crossed edge in order, and then the triangles of each cell. */
import { ceilDiv, spans, type Span } from '../../core/math.js';
import { pause, readAhead } from '../../core/pace.js';
import { onWorker, POOL, task } from '../../core/parallel.js';
import { determinant } from '../../core/vector.js';
import { joinMeshes, type Mesh } from '../../data/mesh.js';
import type { Samples } from '../../data/volume.js';
import { CASES } from './cases.js';
import { findScalarField } from './fields.js';
import type { SampleGrid } from './grid.js';
import { Vertices } from './reference-vertex.js';

/** A grid with only the planes of samples that one slab needs, as plain data. A built-in volume's are made where they are needed. */
interface GridPart extends Omit<SampleGrid, 'values'> {
  readonly values: Samples | { readonly name: string; readonly frame: number; readonly seed: number };
  readonly held: Span;
}

/** Below this many samples, threads cost more than they save. */
const LEAST_PARALLEL_SAMPLES = 2 ** 19;
const SLAB_SAMPLES = 2 ** 22;

function samplesOf({ values, size: [width, height], held }: GridPart): Samples {
  if (!('name' in values)) return values;
  const field = findScalarField(values.name);
  const table = field.table(width, values.frame, values.seed);
  const samples = new Float32Array(width * height * (held.end - held.first));
  for (let z = held.first, at = 0; z < held.end; z++) {
    for (let y = 0; y < height; y++) for (let x = 0; x < width; x++) samples[at++] = field.sample(table, x, y, z);
  }
  return samples;
}

/** A plane of the grid, row by row, with a border of samples that are outside. */
interface Plane {
  readonly z: number;
  /** A flag for each sample, which is 1 if it is inside. */
  readonly isInside: Uint8Array;
  /** Three vertices for each sample: those on the edges that go from it along x, y and z. */
  readonly vertices: Uint32Array;
}

/** Walks the planes of one slab. */
class Marcher {
  readonly vertices: Vertices;
  readonly indices: number[] = [];
  private readonly samples: Samples;
  /** The length of a `Plane`'s row. */
  private readonly stride: number;
  /** The width of the border that the surface reaches into: 1 if it is capped, and otherwise 0. */
  private readonly cap: number;
  private readonly cornerOrder: readonly number[];

  constructor(
    private readonly grid: GridPart,
    private readonly iso: number,
  ) {
    this.samples = samplesOf(grid);
    this.vertices = new Vertices(grid, this.samples, grid.held.first, iso);
    this.stride = grid.size[0] + 2;
    this.cap = Number(grid.cap);
    this.cornerOrder = determinant(grid.axes) < 0 ? [0, 2, 1] : [0, 1, 2];
  }

  /** `spare` is a plane that is no longer needed. */
  planeAt(z: number, spare?: Plane): Plane {
    const { samples, iso, grid } = this;
    const [width, height, depth] = grid.size;
    const isInside = new Uint8Array(this.stride * (height + 3));
    for (let y = 0; y < height && z >= 0 && z < depth; y++) {
      const row = samples.subarray(((z - grid.held.first) * height + y) * width);
      const start = this.placeOf(0, y);
      for (let x = 0; x < width; x++) if (row[x] >= iso && row[x] < Infinity) isInside[start + x] = 1;
    }
    return { z, isInside, vertices: spare?.vertices ?? new Uint32Array(3 * isInside.length) };
  }

  addVertices({ z, isInside, vertices }: Plane, above: Plane): void {
    const { cap, stride } = this;
    const [lastX, lastY, lastZ] = this.grid.size.map((side) => side - 1 + cap);
    for (let y = 0 - cap; y <= lastY; y++) {
      if (this.isEmpty(y, isInside) && this.isEmpty(y, above.isInside)) continue;
      for (let x = 0 - cap, at = this.placeOf(x, y); x <= lastX; x++, at++) {
        const here = isInside[at];
        if (x < lastX && here !== isInside[at + 1]) vertices[3 * at] = this.vertices.add(x, y, z, 0, here === 1);
        if (y < lastY && here !== isInside[at + stride])
          vertices[3 * at + 1] = this.vertices.add(x, y, z, 1, here === 1);
        if (z < lastZ && here !== above.isInside[at]) vertices[3 * at + 2] = this.vertices.add(x, y, z, 2, here === 1);
      }
    }
  }

  /** Adds the triangles of the cells between two planes. */
  addTriangles(below: Plane, above: Plane): void {
    const { cap, stride, cornerOrder } = this;
    const [lastX, lastY] = this.grid.size.map((side) => side - 1 + cap);
    const low = below.isInside;
    const high = above.isInside;
    const cornersAt = (at: number) => low[at] | (low[at + stride] << 2) | (high[at] << 4) | (high[at + stride] << 6);
    for (let y = 0 - cap; y < lastY; y++) {
      if (this.isEmpty(y, low) && this.isEmpty(y, high)) continue;
      for (let at = this.placeOf(0 - cap, y), end = this.placeOf(lastX, y); at < end; at++) {
        const insideCorners = cornersAt(at) | (cornersAt(at + 1) << 1);
        if (insideCorners === 0 || insideCorners === 255) continue;
        const edges = CASES[insideCorners];
        for (let i = 0; i < edges.length; i++) {
          const edge = edges[i - (i % 3) + cornerOrder[i % 3]];
          const start = at + ((edge >> 2) & 1) + ((edge >> 3) & 1) * stride;
          this.indices.push((edge >> 4 ? above : below).vertices[3 * start + (edge & 3)]);
        }
      }
    }
  }

  private placeOf(x: number, y: number): number {
    return (y + 1) * this.stride + x + 1;
  }

  /** Whether row `y` and the next have no inside sample. */
  private isEmpty(y: number, isInside: Uint8Array): boolean {
    return !Buffer.from(isInside.buffer, this.placeOf(-1, y), 2 * this.stride).includes(1);
  }
}

/**
 * Returns the vertices of some planes, and the triangles below them. The previous plane's vertices count back from −1.
 */
function march(grid: GridPart, isovalue: number, planes: Span): Mesh {
  const marcher = new Marcher(grid, Math.fround(isovalue));
  const { positions, normals } = marcher.vertices;
  let below: Plane | undefined;
  let here = marcher.planeAt(Math.max(grid.cap ? -1 : 0, planes.first - 1));
  let spare: Plane | undefined;
  let earlier = 0;
  while (here.z < planes.end) {
    if (here.z === planes.first) earlier = positions.length;
    const above = marcher.planeAt(here.z + 1, spare);
    marcher.addVertices(here, above);
    if (below) marcher.addTriangles(below, here);
    spare = below;
    below = here;
    here = above;
  }
  return {
    positions: new Float32Array(positions).slice(earlier),
    normals: new Float32Array(normals).slice(earlier),
    indices: new Uint32Array(marcher.indices).map((vertex) => vertex - earlier / 3),
  };
}

export const marchSlab = task(import.meta.url, 'marchSlab', march);

/** Meshes slabs on all cores, and joins them into the mesh that one pass would give. */
export async function marchCubes(
  { values, ...grid }: SampleGrid,
  isovalue: number,
  frame = 0,
  signal?: AbortSignal,
): Promise<Mesh> {
  const area = grid.size[0] * grid.size[1];
  const depth = grid.size[2];
  const border = Number(grid.cap);
  const isParallel = area * depth >= LEAST_PARALLEL_SAMPLES;
  const slabs = spans(
    depth + 2 * border,
    Math.max(8, Math.min(ceilDiv(depth, 3 * POOL.size), ceilDiv(SLAB_SAMPLES, area))),
  );
  const meshOfSlab = async (place: number) => {
    if (place >= slabs.length) return undefined;
    const planes = { first: slabs[place].first - border, end: slabs[place].first + slabs[place].count - border };
    const held = { first: Math.max(0, planes.first - 2), end: Math.min(depth, planes.end + 2) };
    const slabValues =
      'samples' in values
        ? values.samples.slice(area * held.first, area * held.end)
        : { name: values.field.name, frame, seed: values.seed };
    await pause(signal);
    const args: Parameters<typeof march> = [{ ...grid, values: slabValues, held }, isovalue, planes];
    return isParallel ? onWorker(marchSlab, args, signal) : march(...args);
  };
  const meshes: Mesh[] = [];
  for await (const mesh of readAhead(meshOfSlab, () => 2 * POOL.size)) meshes.push(mesh);
  return joinMeshes(meshes);
}
