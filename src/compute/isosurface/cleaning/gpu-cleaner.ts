/** Finds a mesh's pieces, keeps the largest and smooths them, on the GPU. reference.ts has the definition. */
import { ceilDiv } from '../../../core/math.js';
import { Buffers } from '../../../gpu/buffers.js';
import type { CommandQueue } from '../../../gpu/commands.js';
import type { Gpu } from '../../../gpu/device.js';
import { Kernel, THREADS, type Dispatch } from '../../../gpu/kernel.js';
import { Scan } from '../../../gpu/primitives/scan.js';
import { Sort } from '../../../gpu/primitives/sort.js';
import { GpuMesh } from '../gpu-mesh.js';
import { choosePieces, type Piece } from './largest.js';
import { CLEAN_LAYOUT, CleanJob, PIECE_WORDS, SETTLING_TURNS, SUM_WORDS, TAUBIN_FACTORS } from './layout.js';

const STAGES = ['begin', 'connect', 'roots', 'bound', 'measure', 'relax', 'swell', 'mark', 'select'] as const;

type Kernels = Record<(typeof STAGES)[number], Kernel> & { sort: Sort; scan: Scan };

export async function compileCleaning(gpu: Gpu): Promise<Kernels> {
  const compile = async (name: string) => {
    const source = `compute/isosurface/cleaning/${name}.wgsl`;
    return [name, await Kernel.compile(gpu, { source, includes: { layout: CLEAN_LAYOUT } })] as const;
  };
  const [sort, scan, stages] = await Promise.all([
    Sort.create(gpu),
    Scan.create(gpu),
    Promise.all(STAGES.map(compile)),
  ]);
  return { ...Object.fromEntries(stages), sort, scan } as Kernels;
}

/** Cleans one mesh, once it has found the fan of triangles at each vertex and the connected pieces. */
export class GpuCleaner {
  private readonly buffers: Buffers;
  private readonly bindings: Record<string, GPUBuffer>;
  private pieces = 0;

  private constructor(
    private readonly queue: CommandQueue,
    private readonly kernels: Kernels,
    private readonly mesh: GpuMesh,
    private readonly scale: number,
  ) {
    this.buffers = new Buffers(queue.gpu, 'cleaning');
    this.bindings = { ...mesh.bindings };
  }

  static async use<T>(
    queue: CommandQueue,
    mesh: GpuMesh,
    scale: number,
    work: (cleaner: GpuCleaner) => Promise<T>,
  ): Promise<T> {
    const cleaner = new GpuCleaner(queue, await compileCleaning(queue.gpu), mesh, scale);
    try {
      await cleaner.findPieces();
      return await work(cleaner);
    } finally {
      cleaner.buffers.dispose();
    }
  }

  /** Makes a new mesh of the `count` largest pieces. */
  async largest(count: number): Promise<GpuMesh> {
    const { queue, buffers, bindings, mesh } = this;
    // These normals are not wanted: the field's gradient gives better ones.
    const normals = buffers.create('normals', 12 * mesh.vertices);
    await this.run([this.dispatch('measure', mesh.vertices, { normals })]);
    bindings.is_kept = buffers.upload('kept', choosePieces(await this.readPieces(), count, this.scale));
    this.create({ vertex_places: mesh.vertices + 1, triangle_places: mesh.triangles + 1 });
    const items = Math.max(mesh.vertices, mesh.triangles);
    await this.run([this.dispatch('mark', items)]);
    const vertices = await this.total('vertex_places', mesh.vertices);
    const kept = new GpuMesh(queue.gpu, vertices, await this.total('triangle_places', mesh.triangles));
    const targets = Object.entries(kept.bindings).map(([name, buffer]) => [`kept_${name}`, buffer] as const);
    await this.run([this.dispatch('select', items, Object.fromEntries(targets))]);
    return kept;
  }

  async smooth(steps: number): Promise<void> {
    const { queue, bindings, mesh } = this;
    this.create({ moved: 3 * mesh.vertices, first_sums: SUM_WORDS * this.pieces });
    const { positions, moved, sums, first_sums } = bindings;
    const relaxing = [
      this.dispatch('relax', mesh.vertices, {}, TAUBIN_FACTORS[0]),
      this.dispatch('relax', mesh.vertices, { positions: moved, moved: positions }, TAUBIN_FACTORS[1]),
    ];
    const measuring = this.dispatch('measure', mesh.vertices);
    const swelling = this.dispatch('swell', mesh.vertices, {}, 1 / this.scale);
    await this.run([this.dispatch('measure', mesh.vertices, { sums: first_sums })]);
    for (let step = 0; step < steps + SETTLING_TURNS; step++) {
      const batch = queue.batch();
      batch.clear(sums);
      batch.run([...(step < steps ? relaxing : []), measuring, swelling]);
      await batch.submit();
    }
    await this.run([measuring]);
  }

  private async findPieces(): Promise<void> {
    const { queue, kernels, buffers, bindings } = this;
    const { vertices, triangles } = this.mesh;
    const corners = 3 * triangles;
    this.create({
      sorted: corners,
      fans: corners,
      fan_starts: vertices + 1,
      parents: vertices,
      pieces: vertices,
      numbers: vertices + 1,
    });
    const batch = queue.batch();
    batch.copy(bindings.indices, 0, bindings.sorted, 0, 4 * corners);
    batch.run([
      this.dispatch('begin', corners),
      ...kernels.sort.prepare('fans', buffers, { keys: bindings.sorted, values: bindings.fans }, corners),
      this.dispatch('connect', corners),
      this.dispatch('roots', vertices),
    ]);
    await batch.submit();
    this.pieces = await this.total('numbers', vertices);
    this.create({ boxes: PIECE_WORDS * this.pieces, sums: SUM_WORDS * this.pieces });
    await this.run([this.dispatch('bound', vertices)]);
  }

  private async readPieces(): Promise<Piece[]> {
    const { queue, bindings, pieces } = this;
    const words = new Uint32Array((await queue.read(bindings.boxes)).buffer);
    const sums = new BigInt64Array((await queue.read(bindings.sums, 4 * SUM_WORDS * pieces)).buffer);
    const bounds = new Float32Array(words.map((key) => (key >= 2 ** 31 ? key - 2 ** 31 : ~key)).buffer);
    return Array.from({ length: pieces }, (_, piece) => ({
      box: bounds.subarray(PIECE_WORDS * piece, PIECE_WORDS * piece + 6),
      isOpen: words[PIECE_WORDS * piece + 6] !== 0,
      volume: Number(sums[3 * piece]),
      area: Number(sums[3 * piece + 2]),
    }));
  }

  /** Scans a buffer of `count` marks in place, and returns how many are set. */
  private async total(name: string, count: number): Promise<number> {
    await this.run(this.kernels.scan.prepare('pieces', this.buffers, this.bindings[name], count + 1));
    return new Uint32Array((await this.queue.read(this.bindings[name], 4, 4 * count)).buffer)[0];
  }

  private create(wordsByName: Record<string, number>): void {
    for (const [name, words] of Object.entries(wordsByName)) this.bindings[name] = this.buffers.create(name, 4 * words);
  }

  private dispatch(stage: (typeof STAGES)[number], items: number, others = {}, factor = 0): Dispatch {
    const { mesh, scale } = this;
    const packed = CleanJob.pack({ vertices: mesh.vertices, corners: 3 * mesh.triangles, scale, factor, zero: 0 });
    const bindings = { ...this.bindings, ...others, job: this.buffers.uniform('job', packed) };
    return this.kernels[stage].dispatch(stage, ceilDiv(items, THREADS), bindings);
  }

  private async run(dispatches: readonly Dispatch[]): Promise<void> {
    const batch = this.queue.batch();
    batch.run(dispatches);
    await batch.submit();
  }
}
