import { awaitedLater } from '../core/errors.js';
import type { Size } from '../core/image.js';
import { Canvas } from '../gpu/canvas.js';
import { CommandQueue } from '../gpu/commands.js';
import type { Gpu } from '../gpu/device.js';
import { GpuPngEncoder } from '../png/gpu-encoder.js';
import type { Painted, Painter } from './painter.js';
import type { GpuPlayback, Script } from './scene.js';

/** What to bring back from the GPU with each frame. */
export type Wants = Readonly<Record<'image' | 'png' | 'state', boolean>>;

/** Each frame is one submission: animate, bin, shade, encode, and copy out. */
export class GpuPainter implements Painter {
  private readonly queue: CommandQueue;
  private readonly canvas: Canvas;
  private readonly playback: GpuPlayback;
  private readonly encoder: Promise<GpuPngEncoder> | undefined;

  constructor(
    gpu: Gpu,
    script: Script,
    size: Size,
    private readonly wants: Wants,
  ) {
    this.queue = new CommandQueue(gpu);
    this.canvas = new Canvas(gpu, size);
    this.playback = script.onGpu(this.queue, this.canvas);
    if (wants.png) this.encoder = awaitedLater(GpuPngEncoder.create(this.queue, this.canvas, script.isTransparent));
  }

  async start(frame: number): Promise<{ finished: Promise<Painted> }> {
    const batch = this.queue.batch({ timed: true });
    const earlier = await this.playback.record(frame, batch);
    const collectPng = (await this.encoder)?.record(batch);
    const image = this.wants.image ? this.canvas.download(batch) : undefined;
    const state = this.wants.state ? this.playback.downloadState(batch) : undefined;
    return {
      finished: batch
        .submit()
        .then(async (times) => ({ image, state, png: await collectPng?.(), times: { ...earlier, ...times } })),
    };
  }

  async dispose(): Promise<void> {
    await this.playback.dispose();
    (await this.encoder?.catch(() => undefined))?.dispose();
    this.canvas.dispose();
    this.queue.dispose();
  }
}
