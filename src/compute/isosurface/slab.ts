/** Some layers of a grid's cells, with all the buffers that meshing them takes. */
import { ceilDiv, roundUp, spans } from '../../core/math.js';
import { determinant } from '../../core/vector.js';
import type { Buffers } from '../../gpu/buffers.js';
import type { Batch } from '../../gpu/commands.js';
import { THREADS, type Dispatch, type Kernel } from '../../gpu/kernel.js';
import type { Scan } from '../../gpu/primitives/scan.js';
import { normalBasis, type SampleGrid } from './grid.js';
import { SlabJob } from './layout.js';

/**
 * The most that a cell can add to any one buffer, which is five triangles. Slabs sized by it cannot outgrow a binding.
 */
const BYTES_PER_CELL = 60;
const LISTED_BYTES = 16;

export interface Stages extends Record<'classify' | 'count' | 'compact' | 'emit', Kernel> {
  readonly generate: Kernel | undefined;
  readonly scan: Scan;
  readonly cases: GPUBuffer;
  readonly table: GPUBuffer;
}

/** A slab's mesh, relative to the grid's origin. Its last vertices are also the first of the next part. */
export interface MeshPart extends Record<'positions' | 'normals' | 'indices', GPUBuffer> {
  /** The vertices that the next part does not repeat. */
  readonly ownVertices: number;
  readonly triangles: number;
}

function paddedSize({ size, cap }: SampleGrid): number[] {
  return size.map((side) => side + (cap ? 2 : 0));
}

export function planSlabs(grid: SampleGrid, bindingBytes: number): { first: number; count: number }[] {
  const [width, height, depth] = paddedSize(grid);
  return spans(depth - 1, Math.max(1, Math.floor(bindingBytes / (BYTES_PER_CELL * roundUp(width, 32) * height)) - 1));
}

export class Slab {
  /** Uploads the slab's samples, which must finish before the slab is counted. */
  readonly sendSamples: () => Promise<unknown>;
  private readonly bindings: Record<
    'job' | 'samples' | 'vertex_starts' | 'triangle_starts' | 'cell_starts',
    GPUBuffer
  > &
    Record<string, GPUBuffer>;
  private readonly job: Omit<Parameters<typeof SlabJob.pack>[0], 'iso'>;
  private readonly words: number;
  private readonly ownWords: number;
  private readonly counting: Dispatch[];
  readonly generation: Dispatch[];
  private readonly outputs = new Map<string, GPUBuffer>();

  constructor(
    private readonly buffers: Buffers,
    private readonly stages: Stages,
    grid: SampleGrid,
    layers: { first: number; count: number },
  ) {
    const { size, axes, values } = grid;
    const border = Number(grid.cap);
    const [width, height, depth] = paddedSize(grid);
    const plane = [ceilDiv(width, 32), height] as const;
    // Gradients reach one plane below the slab's edges and one above.
    const firstHeld = Math.max(0, layers.first - border - 1);
    const heldPlanes = Math.min(size[2], layers.first + layers.count - border + 3) - firstHeld;
    const normals = normalBasis(axes);
    this.job = {
      size: [...size, border],
      step_x: [...axes[0], 0],
      step_y: [...axes[1], 0],
      step_z: [...axes[2], 0],
      normal_x: [...normals[0], 0],
      normal_y: [...normals[1], 0],
      normal_z: [...normals[2], 0],
      plane,
      first_plane: layers.first,
      layers: layers.count,
      first_held: firstHeld,
      held_planes: heldPlanes,
      is_mirrored: Number(determinant(axes) < 0),
      zero: 0,
    };
    const planeWords = plane[0] * plane[1];
    const words = planeWords * (layers.count + 1);
    this.words = words;
    this.ownWords = layers.first + layers.count === depth - 1 ? words : words - planeWords;

    const [from, to] = [firstHeld, firstHeld + heldPlanes].map((z) => z * size[0] * size[1]);
    const samples = 'samples' in values ? values.samples.subarray(from, to) : undefined;
    this.sendSamples = async () => samples && buffers.send(bindings.samples, samples);
    // One more start holds the total.
    const starts = (name: string) => buffers.create(name, 4 * (words + 1));
    const bindings = {
      job: buffers.uniform('job', SlabJob.pack({ ...this.job, iso: 0 })),
      samples: buffers.create('samples', samples?.byteLength ?? 4 * (to - from)),
      inside: buffers.create('inside', 4 * (words + planeWords)),
      edges: buffers.create('edges', 16 * words),
      vertex_starts: starts('vertex starts'),
      triangle_starts: starts('triangle starts'),
      cell_starts: starts('cell starts'),
      cases: stages.cases,
      table: stages.table,
    };
    this.bindings = bindings;
    this.generation = stages.generate
      ? [stages.generate.dispatch('generate', ceilDiv(to - from, THREADS), bindings)]
      : [];
    this.counting = [
      stages.classify.dispatch('classify', ceilDiv(words + planeWords, THREADS), bindings),
      stages.count.dispatch('count', ceilDiv(words, THREADS), bindings),
      ...[bindings.vertex_starts, bindings.triangle_starts, bindings.cell_starts].flatMap((counts) =>
        stages.scan.prepare('count', buffers, counts, words + 1),
      ),
    ];
  }

  /**
   * Records the counting. Once that batch has completed, call the result to record the making of the mesh into the
   * next.
   */
  count(batch: Batch, iso: number): (next: Batch) => MeshPart {
    const { bindings, stages, words } = this;
    this.buffers.write(bindings.job, SlabJob.pack({ ...this.job, iso }));
    batch.run(this.counting);
    const totals = new Uint32Array(4);
    const places = [
      [bindings.vertex_starts, words],
      [bindings.vertex_starts, this.ownWords],
      [bindings.triangle_starts, words],
      [bindings.cell_starts, words],
    ] as const;
    places.forEach(([starts, word], i) => batch.download(starts, new Uint8Array(totals.buffer, 4 * i, 4), 4 * word));

    return (next) => {
      const [vertices, ownVertices, triangles, cells] = totals;
      const mesh = {
        positions: this.output('positions', 12 * vertices),
        normals: this.output('normals', 12 * vertices),
        indices: this.output('indices', 12 * triangles),
      };
      if (cells > 0) {
        const all = {
          ...bindings,
          ...mesh,
          listed: { buffer: this.output('listed', LISTED_BYTES * cells), size: LISTED_BYTES * cells },
        };
        next.run([
          stages.compact.dispatch('compact', ceilDiv(words, THREADS), all),
          stages.emit.dispatch('emit', ceilDiv(cells, THREADS), all),
        ]);
      }
      return { ...mesh, ownVertices, triangles };
    };
  }

  /** Returns an output buffer, which is kept from one mesh to the next while it is large enough. */
  private output(name: string, bytes: number): GPUBuffer {
    const kept = this.outputs.get(name);
    if (kept && kept.size >= bytes) return kept;
    if (kept) this.buffers.release(kept);
    const buffer = this.buffers.create(name, bytes);
    this.outputs.set(name, buffer);
    return buffer;
  }
}
