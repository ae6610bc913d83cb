/** A whole mesh on the GPU, where it is cleaned, and from where it is drawn. */
import { ceilDiv, sum } from '../../core/math.js';
import { allocate, touchPages } from '../../core/parallel.js';
import type { Vector } from '../../core/vector.js';
import type { Mesh } from '../../data/mesh.js';
import { Buffers } from '../../gpu/buffers.js';
import type { Batch, CommandQueue } from '../../gpu/commands.js';
import type { Gpu } from '../../gpu/device.js';
import { Kernel, THREADS } from '../../gpu/kernel.js';
import { JoinJob, meshLayout } from './layout.js';
import type { MeshPart } from './slab.js';

export function compileJoining(gpu: Gpu): Promise<Kernel> {
  return Kernel.compile(gpu, { source: 'compute/isosurface/join.wgsl', includes: { layout: meshLayout() } });
}

export class GpuMesh {
  readonly bindings: Readonly<Record<'positions' | 'normals' | 'indices', GPUBuffer>>;
  private readonly buffers: Buffers;

  constructor(
    gpu: Gpu,
    readonly vertices: number,
    readonly triangles: number,
  ) {
    this.buffers = new Buffers(gpu, 'mesh');
    this.bindings = {
      positions: this.buffers.create('positions', 12 * vertices),
      normals: this.buffers.create('normals', 12 * vertices),
      indices: this.buffers.create('indices', 12 * triangles),
    };
  }

  /** Joins the parts into one mesh. Returns undefined if that would be empty, or would not fit a binding. */
  static join(gpu: Gpu, kernel: Kernel, parts: readonly MeshPart[], batch: Batch): GpuMesh | undefined {
    const vertices = sum(parts.map(({ ownVertices }) => ownVertices));
    const triangles = sum(parts.map((part) => part.triangles));
    if (12 * Math.max(vertices, triangles) > gpu.limits.bindingBytes || triangles === 0) return undefined;
    const mesh = new GpuMesh(gpu, vertices, triangles);
    const place = { first_vertex: 0, first_corner: 0 };
    for (const part of parts) {
      const corners = 3 * part.triangles;
      const job = mesh.buffers.uniform('job', JoinJob.pack({ ...place, corners }));
      for (const name of ['positions', 'normals'] as const)
        batch.copy(part[name], 0, mesh.bindings[name], 12 * place.first_vertex, 12 * part.ownVertices);
      batch.run([
        kernel.dispatch('join', ceilDiv(corners, THREADS), {
          job,
          indices: part.indices,
          joined: mesh.bindings.indices,
        }),
      ]);
      place.first_vertex += part.ownVertices;
      place.first_corner += corners;
    }
    return mesh;
  }

  async download(queue: CommandQueue, isShared: boolean): Promise<Mesh> {
    const mesh = {
      positions: allocate(Float32Array, 3 * this.vertices, isShared),
      normals: allocate(Float32Array, 3 * this.vertices, isShared),
      indices: allocate(Uint32Array, 3 * this.triangles, isShared),
    };
    touchPages(Object.values(mesh));
    for (const name of ['positions', 'normals', 'indices'] as const)
      await queue.readInto(this.bindings[name], mesh[name]);
    return mesh;
  }

  dispose(): void {
    this.buffers.dispose();
  }
}

export interface KeptMesh {
  readonly mesh: GpuMesh;
  /** What the host has added to its own copy of the positions. */
  readonly origin: Vector;
}

/** A mesh that nothing has drawn by then was made for another purpose. */
const KEPT_MS = 10_000;

const kept = new WeakMap<Gpu, Map<object, KeptMesh & { timer: NodeJS.Timeout }>>();

/** Leaves a mesh on the GPU for the pass that will draw it, which finds it by the host's array of positions. */
export function keepMesh(gpu: Gpu, positions: object, entry: KeptMesh): void {
  const meshes = kept.get(gpu) ?? new Map<object, KeptMesh & { timer: NodeJS.Timeout }>();
  const drop = (key: object) => takeMesh(gpu, key)?.mesh.dispose();
  kept.set(gpu, meshes.set(positions, { ...entry, timer: setTimeout(drop, KEPT_MS, positions).unref() }));
  let bytes = 0;
  for (const [key, { mesh }] of [...meshes].reverse()) {
    bytes += 24 * mesh.vertices + 12 * mesh.triangles;
    if (bytes > 2 * gpu.limits.bindingBytes) drop(key);
  }
}

/** Takes the mesh that was kept for these positions, if there is one. The caller must dispose of it. */
export function takeMesh(gpu: Gpu, positions: object): KeptMesh | undefined {
  const entry = kept.get(gpu)?.get(positions);
  kept.get(gpu)?.delete(positions);
  clearTimeout(entry?.timer);
  return entry;
}
