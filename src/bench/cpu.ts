/** Lines for the CPU renderer, beside the adapter that the run has. */
import { BandRenderer } from '../render/circles/bands.js';
import { shadeBand } from '../render/circles/cpu-band.js';
import { CpuAnimation } from '../render/circles/cpu-animation.js';
import { GpuScene } from '../render/gpu-scene.js';
import { rendererOn } from '../render/renderer.js';
import { builtInScene } from '../scene/circles/built-in-scene.js';
import type { CircleLayer } from '../scene/circles/layer.js';
import { fitView } from '../scene/fit.js';
import { elapsed, medianAndSpread, repeat, WrongResult, type Line } from './line.js';

export function cpuLine(sceneName: string): Line {
  return {
    name: `cpu-${sceneName}`,
    async measure({ gpu }) {
      const scene = builtInScene(sceneName);
      const [layer, size] = [scene.layers[0] as CircleLayer, { width: 1024, height: 1024 }];
      const { circles } = await new CpuAnimation(layer).advanceTo(0);
      const image = { ...size, pixels: new Uint8Array(4 * size.width * size.height) };
      const renderer = new BandRenderer(shadeBand);
      const samples = await repeat(5, () => elapsed(() => renderer.draw(circles, layer.look, image)));
      const { data } = await rendererOn(gpu).frame(scene, { ...size, format: 'rgba' });
      if (Buffer.compare(data, image.pixels) !== 0) throw new WrongResult("its pixels are not the adapter's");
      const view = await fitView(scene, size, {});
      const onGpu = await GpuScene.open(gpu, scene, size);
      const draw = async () => (await onGpu.start(0, view)).finished.then(() => gpu.idle());
      const adapter = medianAndSpread(await repeat(5, () => elapsed(draw)).finally(() => onGpu.dispose()));
      return { samples, maxError: 0, stages: { 'the adapter': adapter.ms } };
    },
  };
}
