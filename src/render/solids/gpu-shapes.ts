/** Fills a frame's vertices and links. A mesh that is still on the GPU is packed there, and the rest are sent. */
import { takeMesh, type KeptMesh } from '../../compute/isosurface/gpu-mesh.js';
import { ceilDiv } from '../../core/math.js';
import { packAll, struct } from '../../core/struct.js';
import { Buffers } from '../../gpu/buffers.js';
import type { CommandQueue } from '../../gpu/commands.js';
import type { Gpu } from '../../gpu/device.js';
import { Kernel, THREADS } from '../../gpu/kernel.js';
import { CIRCLE_BYTES } from '../../scene/circles/layout.js';
import type { Paint } from '../../scene/solids/geometry.js';
import { LINK_WORDS, packShapes, Vertex, type ShapePlan } from '../../scene/solids/shapes.js';
import { float64Words } from '../particles/gpu-columns.js';
import { Part, PLACE_LAYOUT } from '../particles/layout.js';

const MeshJob = struct('MeshJob', {
  /** The step from one vertex's colour to the next one's, which is 0 if all have the same. */
  color_step: 'u32',
  first_vertex: 'u32',
  vertices: 'u32',
  first_link: 'u32',
  triangles: 'u32',
  zero: 'u32',
});

export function compilePacking(gpu: Gpu): Promise<Kernel> {
  const layout = {
    name: 'render/solids/gpu-shapes.ts',
    code: [PLACE_LAYOUT.code, Vertex.wgsl, MeshJob.wgsl].join('\n'),
  };
  return Kernel.compile(gpu, { source: 'render/solids/pack.wgsl', includes: { layout } });
}

/** Returns the `Part`s that first move each position as the host's copy was moved, and then place it. */
function partsFor({ origin }: KeptMesh, { space }: ShapePlan): Uint32Array {
  const part = (from: number, scale: number) => ({
    origin: float64Words(from),
    scale: float64Words(scale),
    words_before: 0,
    words: 1,
    constant: 0,
    least: 0,
  });
  return packAll(Part, [...origin.map((by) => part(-by, 1)), ...space.origin.map((from) => part(from, space.scale))]);
}

async function packOnGpu(
  queue: CommandQueue,
  kept: KeptMesh,
  paint: Paint,
  plan: ShapePlan,
  places: Record<'first_vertex' | 'first_link', number>,
  targets: Record<'vertices' | 'links', GPUBuffer>,
): Promise<void> {
  const { vertices, triangles, bindings } = kept.mesh;
  const scratch = new Buffers(queue.gpu, 'packing');
  try {
    const isPerVertex = paint instanceof Float32Array;
    const levels = isPerVertex ? paint : Float32Array.from(paint);
    const colors = scratch.create('colors', levels.byteLength);
    await scratch.send(colors, levels);
    const values = { ...places, vertices, triangles, color_step: Number(isPerVertex), zero: 0 };
    const job = scratch.uniform('job', MeshJob.pack(values));
    const all = { ...bindings, ...targets, job, colors, parts: scratch.uniform('parts', partsFor(kept, plan)) };
    const kernel = await compilePacking(queue.gpu);
    const batch = queue.batch();
    batch.run([kernel.dispatch('pack', ceilDiv(Math.max(vertices, triangles), THREADS), all)]);
    await batch.submit();
  } finally {
    scratch.dispose();
  }
}

export async function fillShapes(
  queue: CommandQueue,
  buffers: Buffers,
  plan: ShapePlan,
  spheres: number,
): Promise<Record<'vertices' | 'links', GPUBuffer>> {
  const vertices = buffers.create('vertices', CIRCLE_BYTES * (spheres + plan.vertexCount));
  const links = buffers.create('links', 4 * LINK_WORDS * plan.linkCount);
  const nothing = { ...plan, vertexRuns: [], linkRuns: [], vertexCount: 0, linkCount: 0 };
  const linkRuns = new Set(plan.linkRuns);
  for (const { first, mesh } of plan.vertexRuns) {
    const kept = takeMesh(queue.gpu, mesh.positions);
    const run = kept && plan.linkRuns.find(({ indices }) => indices === mesh.indices);
    if (kept && run) {
      await packOnGpu(
        queue,
        kept,
        mesh.color,
        plan,
        { first_vertex: spheres + first, first_link: run.first },
        { vertices, links },
      );
      linkRuns.delete(run);
    } else {
      const partialPlan = { ...nothing, vertexRuns: [{ first: 0, mesh }], vertexCount: mesh.positions.length / 3 };
      await buffers.send(vertices, (await packShapes(partialPlan)).vertices, CIRCLE_BYTES * (spheres + first));
    }
    kept?.mesh.dispose();
  }
  for (const run of linkRuns) {
    const partialPlan = { ...nothing, linkRuns: [{ ...run, first: 0 }], linkCount: run.count };
    await buffers.send(links, (await packShapes(partialPlan)).links, 4 * LINK_WORDS * run.first);
  }
  return { vertices, links };
}
