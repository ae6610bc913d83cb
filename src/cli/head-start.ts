/** What the GPU can begin on while a large input is being read: its kernels, and the first frames' positions. */
import type { Gpu } from '../gpu/device.js';
import { FRAME_OPTIONS } from '../options/frames.js';
import type { LayerGuess } from '../scene/particles/layer.js';
import type { Particles } from '../scene/particles/particles.js';
import type { BuildHooks } from '../scene/sources.js';
import type { RenderFlags } from './commands.js';

export function headStart(flags: RenderFlags): { hooks: BuildHooks; onOpen: (gpu: Gpu) => Promise<unknown> } {
  const drawsAll = [flags.start, flags.stride, flags.frames, flags.shard, flags.resume].every(
    (flag) => flag === undefined,
  );
  let guess: LayerGuess | undefined;
  const waiting: Particles[] = [];
  let send = (particles: Particles): unknown => waiting.push(particles);

  async function onOpen(gpu: Gpu): Promise<unknown> {
    const { width = FRAME_OPTIONS.width.default, height = width } = flags.size ?? {};
    const [{ warmUp }, { earlyColumns }] = await Promise.all([
      import('../render/particles/warm-up.js'),
      import('../render/particles/early-columns.js'),
    ]);
    if (/^density$/i.test(String(flags.color)))
      (await import('../compute/analyses/density.js')).compileDensityEarly(gpu);
    const compiling = guess && warmUp(gpu, guess, { width, height });
    send = ({ columns: { x, y, z } }) => [x, y, z].forEach((column) => column && earlyColumns(gpu).send(column));
    waiting.splice(0).forEach(send);
    return compiling;
  }

  return {
    hooks: { onGuess: (given) => (guess = given), onKept: drawsAll ? (particles) => send(particles) : undefined },
    onOpen,
  };
}
