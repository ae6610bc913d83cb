import { NOTHING, stillState, type InitialState, type LentCircles, type State } from '../../circles/animation.js';
import { Animator, compileAnimation } from '../../circles/animator.js';
import type { CircleColumns } from '../../circles/columns.js';
import { compileInterleaving, uploadColumns } from '../../circles/interleaver.js';
import { Projector } from '../../circles/projector.js';
import { CircleRenderer } from '../../circles/renderer.js';
import { downloadSlices, slicesOfBuffer, uploadSlices, type Slice } from '../../circles/slices.js';
import { awaitedLater } from '../../core/errors.js';
import type { Patch } from '../../core/image.js';
import { Buffers } from '../../gpu/buffers.js';
import type { Canvas } from '../../gpu/canvas.js';
import type { Batch, CommandQueue } from '../../gpu/commands.js';
import type { Dispatch, Kernel } from '../../gpu/kernel.js';
import { Stamper } from '../../gpu/stamper.js';
import type { GpuPlayback } from '../scene.js';
import type { CirclePlan, Reel } from './script.js';

type Stages = [Projector | undefined, Stamper | undefined, Kernel | undefined, Kernel | undefined, unknown];

/** A scene playing on the GPU: its circles stay there, and each frame is recorded into the caller's batch. */
export class CirclesOnGpu implements GpuPlayback<State> {
  slices: readonly Slice[] = [];
  private readonly reel: Reel;
  private readonly buffers: Buffers;
  private readonly renderer: CircleRenderer;
  private readonly stages: Promise<Stages>;
  private animator: Animator | undefined;
  /** The circles may differ from what the host last gave. */
  private isLive = false;
  private drawing: Dispatch[] = [];
  private margins: { patches?: readonly Patch[]; dispatches: Dispatch[] } = { dispatches: [] };

  /** Starts compiling, so that the driver works while the first frame's circles are made. */
  constructor(
    private readonly queue: CommandQueue,
    canvas: Canvas,
    private readonly script: CirclePlan,
  ) {
    const { gpu } = queue;
    const { look, animation, expectedCount } = script;
    this.reel = script.open(canvas);
    this.renderer = new CircleRenderer(gpu, canvas, look);
    this.stages = awaitedLater(
      Promise.all([
        this.reel.projectionAt && Projector.create(gpu),
        this.reel.patchesAt && Stamper.create(gpu, canvas),
        animation && compileAnimation(gpu, animation),
        this.reel.givesColumns ? compileInterleaving(gpu) : undefined,
        this.renderer.kernelsFor(expectedCount),
      ]),
    );
    this.buffers = new Buffers(gpu, 'scene');
  }

  /** A frame that brings new circles, a new camera or new labels needs earlier batches to have been submitted. */
  async record(frame: number, batch: Batch): Promise<undefined> {
    const { reel } = this;
    const state = await reel.circlesAt(frame);
    if (state) await this.load(state);
    const [projector, stamper] = await this.stages;
    if (reel.projectionAt) projector?.aim(reel.projectionAt(frame));
    const patches = reel.patchesAt?.(frame);
    if (stamper && patches && patches !== this.margins.patches)
      this.margins = { patches, dispatches: stamper.prepare(patches) };
    await this.animator?.advanceTo(this.script.stepsAt(frame), batch, this.queue);
    batch.run(this.drawing);
    batch.run(this.margins.dispatches);
  }

  downloadState(batch: Batch): State | undefined {
    if (!this.isLive) return undefined;
    return {
      circles: downloadSlices(batch, this.slices),
      velocities: this.animator?.downloadVelocities(batch) ?? NOTHING,
    };
  }

  async dispose(): Promise<void> {
    const [projector, stamper] = await this.stages.catch(() => []);
    for (const owner of [this.renderer, projector, stamper, this.animator, this.buffers]) owner?.dispose();
    await this.reel.close();
  }

  private async load(given: InitialState | LentCircles | CircleColumns): Promise<void> {
    this.buffers.dispose();
    const { slices, fill } =
      'parts' in given
        ? uploadColumns(this.buffers, given)
        : {
            slices:
              'buffer' in given ? slicesOfBuffer(given.buffer, given.count) : uploadSlices(this.buffers, given.circles),
          };
    const [projector, , animation, interleaving] = await this.stages;
    if (fill && interleaving) {
      // In a batch of its own, since a long run of animation steps is submitted ahead of the frame's.
      const filling = this.queue.batch();
      filling.run(fill(interleaving));
      await filling.submit();
    }
    const projection = projector?.prepare(slices);
    this.drawing = [...(projection?.dispatches ?? []), ...(await this.renderer.prepare(projection?.slices ?? slices))];
    const initial = 'parts' in given ? stillState(NOTHING) : given;
    this.animator = animation && new Animator(this.queue.gpu, animation, slices, initial, this.script.animation?.seed);
    this.slices = slices;
    this.isLive = animation !== undefined || 'buffer' in given;
  }
}
