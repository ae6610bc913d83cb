import type { State } from '../circles/animation.js';
import { Animator, compileAnimation } from '../circles/animator.js';
import { CircleRenderer } from '../circles/renderer.js';
import { uploadSlices } from '../circles/slices.js';
import { awaitedLater } from '../core/errors.js';
import { Buffers } from '../gpu/buffers.js';
import type { Canvas } from '../gpu/canvas.js';
import type { Batch, CommandQueue } from '../gpu/commands.js';
import type { Dispatch, Kernel } from '../gpu/kernel.js';
import type { Reel, Script } from './scene.js';

/** A scene playing on the GPU: its circles stay there, and each frame is recorded into the caller's batch. */
export class GpuPlayback {
  private readonly reel: Reel;
  private readonly buffers: Buffers;
  private readonly kernels: Promise<[CircleRenderer, Kernel | undefined]>;
  private animator: Animator | undefined;
  private drawing: Dispatch[] = [];
  private steps = 0;

  /** Starts compiling, so that the driver works while the first frame's circles are made. */
  constructor(
    private readonly queue: CommandQueue,
    canvas: Canvas,
    private readonly script: Script,
  ) {
    const { gpu } = queue;
    const { look, animation } = script;
    this.kernels = awaitedLater(
      Promise.all([CircleRenderer.create(gpu, canvas, look), animation && compileAnimation(gpu, animation)]),
    );
    this.reel = script.open(canvas);
    this.buffers = new Buffers(gpu, 'scene');
  }

  /** A frame that brings new circles replaces buffers, so earlier batches must have been submitted. */
  async record(frame: number, batch: Batch): Promise<void> {
    const state = await this.reel.circlesAt(frame);
    if (state) {
      this.buffers.dispose();
      const slices = uploadSlices(this.buffers, state.circles);
      const [renderer, animation] = await this.kernels;
      this.drawing = renderer.prepare(slices);
      this.animator = animation && new Animator(this.queue.gpu, animation, slices, state);
    }
    const steps = this.script.stepsAt(frame);
    await this.animator?.advance(steps - this.steps, batch, this.queue);
    this.steps = steps;
    batch.run(this.drawing);
  }

  /** Filled once the batch has completed. A still scene has no state. */
  downloadState(batch: Batch): State | undefined {
    return this.animator?.download(batch);
  }

  async dispose(): Promise<void> {
    (await this.kernels.catch(() => undefined))?.[0].dispose();
    this.animator?.dispose();
    this.buffers.dispose();
    await this.reel.close();
  }
}
