import { sum, type Span } from '../../core/math.js';
import { allocate, overRows, task } from '../../core/parallel.js';
import type { Mesh } from '../../data/mesh.js';
import { Buffers } from '../../gpu/buffers.js';
import type { Batch, CommandQueue, StageTimes } from '../../gpu/commands.js';
import { Kernel } from '../../gpu/kernel.js';
import { Scan } from '../../gpu/primitives/scan.js';
import { CASES } from './cases.js';
import type { SampleGrid } from './grid.js';
import { CASE_WORDS, meshLayout } from './layout.js';
import { planSlabs, Slab, type MeshPart } from './slab.js';

function caseTable(): Uint32Array {
  const table = new Uint32Array(CASES.length * CASE_WORDS);
  CASES.forEach((edges, index) => {
    table[index * CASE_WORDS] = edges.length / 3;
    edges.forEach((edge, i) => (table[index * CASE_WORDS + 1 + Math.floor(i / 3)] |= edge << (8 * (i % 3))));
  });
  return table;
}

/** Marching cubes on a volume that stays on the GPU. Each mesh is counted first, so nothing can overflow. */
export class Extractor {
  private generatedFrame: number | undefined;

  private constructor(
    private readonly queue: CommandQueue,
    private readonly grid: SampleGrid,
    private readonly buffers: Buffers,
    private readonly table: GPUBuffer,
    private readonly slabs: readonly Slab[],
  ) {}

  static async create(queue: CommandQueue, grid: SampleGrid): Promise<Extractor> {
    const { gpu } = queue;
    const { values, size } = grid;
    const samples = 'samples' in values ? values.samples : new Float32Array(0);
    const layout = meshLayout({
      SAMPLE_BITS: 8 * samples.BYTES_PER_ELEMENT,
      IS_SIGNED: Number(samples instanceof Int16Array),
    });
    const compile = (name: string, field = '') =>
      Kernel.compile(gpu, { source: `compute/isosurface/${name}.wgsl`, includes: { layout, field } });
    const [scan, generate, classify, count, compact, emit] = await Promise.all([
      Scan.create(gpu),
      'field' in values ? compile('generate', values.field.wgsl) : undefined,
      ...['classify', 'count', 'compact', 'emit'].map((name) => compile(name)),
    ]);
    const buffers = new Buffers(gpu, 'mesh');
    const table = buffers.create(
      'table',
      'field' in values ? values.field.table(size[0], 0, values.seed).byteLength : 0,
    );
    const stages = {
      scan,
      generate,
      classify,
      count,
      compact,
      emit,
      table,
      cases: buffers.upload('cases', caseTable()),
    };
    try {
      const slabs = planSlabs(grid, gpu.limits.bindingBytes).map((layers) => new Slab(buffers, stages, grid, layers));
      for (const slab of slabs) await slab.sendSamples();
      return new Extractor(queue, grid, buffers, table, slabs);
    } catch (error) {
      buffers.dispose();
      throw error;
    }
  }

  /** Waits for the counts, then records the rest into `batch`. The parts last until the next call. */
  async extract(
    iso: number,
    frame: number,
    batch: Batch,
    { timed = false } = {},
  ): Promise<{ parts: MeshPart[]; times: StageTimes }> {
    const { values, size } = this.grid;
    const counting = this.queue.batch({ timed });
    if ('field' in values && frame !== this.generatedFrame) {
      this.buffers.write(this.table, values.field.table(size[0], frame, values.seed));
      for (const slab of this.slabs) counting.run(slab.generation);
      this.generatedFrame = frame;
    }
    const makers = this.slabs.map((slab) => slab.count(counting, iso));
    const times = await counting.submit();
    return { parts: makers.map((make) => make(batch)), times };
  }

  dispose(): void {
    this.buffers.dispose();
  }
}

export const shiftIndices = task(
  import.meta.url,
  'shiftIndices',
  ({ first, end }: Span, indices: Uint32Array, by: number) => {
    for (let i = first; i < end; i++) indices[i] += by;
  },
);

/** Records the downloads of a mesh's parts. Call the result once, after they have completed, to get the mesh. */
export function downloadMesh(batch: Batch, parts: readonly MeshPart[]): () => Promise<Mesh> {
  const vertices = sum(parts.map(({ ownVertices }) => ownVertices));
  const mesh = {
    positions: allocate(Float32Array, 3 * vertices),
    normals: allocate(Float32Array, 3 * vertices),
    indices: allocate(Uint32Array, 3 * sum(parts.map(({ triangles }) => triangles))),
  };
  let firstVertex = 0;
  let firstTriangle = 0;
  const renumberings = parts.map(({ ownVertices, triangles, ...buffers }) => {
    const copy = (name: keyof typeof mesh, first: number, count: number) =>
      batch.download(buffers[name], new Uint8Array(mesh[name].buffer, 12 * first, 12 * count));
    copy('positions', firstVertex, ownVertices);
    copy('normals', firstVertex, ownVertices);
    copy('indices', firstTriangle, triangles);
    const renumbering = {
      by: firstVertex,
      indices: mesh.indices.subarray(3 * firstTriangle, 3 * (firstTriangle + triangles)),
    };
    firstVertex += ownVertices;
    firstTriangle += triangles;
    return renumbering;
  });
  return async () => {
    for (const { by, indices } of renumberings) if (by > 0) await overRows(shiftIndices, indices.length, indices, by);
    return mesh;
  };
}
