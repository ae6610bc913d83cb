/** Benchmarks of the CPU renderer, beside the adapter that the run has. */
import { BandRenderer } from '../render/circles/bands.js';
import { CpuAnimation } from '../render/circles/cpu-animation.js';
import { shadeBand } from '../render/circles/cpu-band.js';
import { GpuScene } from '../render/gpu-scene.js';
import { rendererOn } from '../render/renderer.js';
import { layOut } from '../render/settle.js';
import { builtInScene } from '../resolve/circle-scenes.js';
import type { CircleLayer } from '../scene/circles/layer.js';
import { dataOf, elapsed, medianAndSpread, repeat, WrongResult, type Benchmark } from './benchmark.js';

export function cpuBenchmark(sceneName: string): Benchmark {
  return {
    name: `cpu-${sceneName}`,
    async measure({ gpu }) {
      const scene = builtInScene(sceneName);
      const layer = dataOf(scene) as CircleLayer;
      const size = { width: 1024, height: 1024 };
      const { circles } = await new CpuAnimation(layer).advanceTo(0);
      const image = { ...size, pixels: new Uint8Array(4 * size.width * size.height) };
      const renderer = new BandRenderer(shadeBand);
      const samples = await repeat(5, () => elapsed(() => renderer.draw(circles, layer.look, image)));
      const { data } = await rendererOn(gpu).frame(scene, { ...size, format: 'rgba' });
      if (Buffer.compare(data, image.pixels) !== 0) throw new WrongResult("its pixels are not the adapter's");
      const layout = await layOut(gpu, scene, size);
      const onGpu = await GpuScene.open(gpu, scene, layout);
      const draw = async () => (await onGpu.start(0, layout)).finished.then(() => gpu.idle());
      const adapter = medianAndSpread(await repeat(5, () => elapsed(draw)).finally(() => onGpu.dispose()));
      return { samples, maxError: 0, stages: { 'the adapter': adapter.ms } };
    },
  };
}
