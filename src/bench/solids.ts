/** Benchmarks that build a tree over spheres and trace it, and leave the picture on the GPU. */
import { Random } from '../core/random.js';
import { backendOn } from '../gpu/backend.js';
import { GpuScene } from '../render/gpu-scene.js';
import { rendererOn } from '../render/renderer.js';
import { layOut } from '../render/settle.js';
import { GpuSolids, Tracer } from '../render/solids/gpu-pass.js';
import { tracePass } from '../render/solids/pass.js';
import { raysOf } from '../render/solids/rays.js';
import { particleScene } from '../resolve/library.js';
import { disposeAll } from '../scene/pass.js';
import { traceOf, type Sampling } from '../scene/solids/trace.js';
import { timeDispatches, verify, type Benchmark } from './benchmark.js';

const SIZE = { width: 1024, height: 1024 };
const SAMPLING: Sampling = { samples: 4, occlusionRays: 8, shadowRays: 0, isLit: true };

/** Returns a jittered lattice of overlapping spheres, with a bite out of the corner that faces the camera. */
function bittenBlock(side: number): Record<'x' | 'y' | 'z', Float32Array> {
  const random = new Random(side);
  const axes = [0, 1, 2].map(() => new Float32Array(side ** 3));
  let count = 0;
  for (let i = 0; i < side ** 3; i++) {
    const [x, y, z] = [i % side, Math.floor(i / side) % side, Math.floor(i / side ** 2)];
    if ((side - x) ** 2 + y ** 2 + (side - z) ** 2 < (0.4 * side) ** 2) continue;
    axes[0][count] = x + 0.3 * random.unit();
    axes[1][count] = y + 0.3 * random.unit();
    axes[2][count++] = z + 0.3 * random.unit();
  }
  const [x, y, z] = axes.map((values) => values.slice(0, count));
  return { x, y, z };
}

export function solidBenchmark(name: string, side: number): Benchmark {
  return {
    name,
    async measure({ gpu }) {
      const size = gpu.info.software ? { width: 128, height: 128 } : SIZE;
      const usual = await particleScene(bittenBlock(gpu.info.software ? side / 4 : side), {
        style: 'solid',
        radius: 0.6,
        color: 'z',
        renderer: rendererOn(gpu),
      });
      const [panel] = usual.panels;
      const layers = panel.layers.map(({ layer }) => layer);
      const trace = {
        ...traceOf(
          layers.flatMap(({ solids }) => solids ?? []),
          {},
          usual.background,
        ),
        sampling: SAMPLING,
      };
      const scene = { ...usual, panels: [{ ...panel, passes: [{ pass: tracePass(trace), layers }] }] };
      const layout = await layOut(gpu, scene, size);
      const [view] = layout.views;
      const onGpu = await GpuScene.open(gpu, scene, layout);
      const solids = await trace.open(backendOn(gpu), () => undefined)(0, view);
      const built = await GpuSolids.create(onGpu.queue, solids, trace.space);
      const tracer = new Tracer(gpu, onGpu.target, SAMPLING);
      try {
        const rays = raysOf(trace, view, 0, { background: scene.background, isStacked: false }, solids.sphereCount);
        const times = await timeDispatches(gpu, [...built.building, ...tracer.prepare(built, rays)]);
        const batch = onGpu.queue.batch();
        const image = onGpu.target.download(batch);
        await batch.submit();
        return { ...times, maxError: (await verify(scene, 0, image)).maxError };
      } finally {
        await disposeAll(tracer, built);
        await onGpu.dispose();
      }
    },
  };
}
