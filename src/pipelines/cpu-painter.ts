import { NOTHING, stillState, type InitialState, type LentCircles, type State } from '../circles/animation.js';
import { ReferencePool } from '../circles/reference-pool.js';
import { projectSpheres } from '../circles/reference-projection.js';
import { inputError } from '../core/errors.js';
import { paste, type Image, type Size } from '../core/image.js';
import type { Painted, Painter } from './painter.js';
import type { Reel, Script } from './scene.js';

/** Plays a scene with the CPU reference alone. */
export class CpuPainter implements Painter {
  private readonly reel: Reel;
  private readonly pool = new ReferencePool();
  private state: InitialState | LentCircles = stillState(NOTHING);
  private steps = 0;

  constructor(
    private readonly script: Script,
    private readonly size: Size,
  ) {
    this.reel = script.open(size);
  }

  /** The result is the painter's own state, which the next call changes; or `gpuState`, if only a GPU can know it. */
  async advanceTo(frame: number, gpuState?: State): Promise<State> {
    this.state = (await this.reel.circlesAt(frame)) ?? this.state;
    const { animation } = this.script;
    if ('buffer' in this.state || (animation && !animation.step)) {
      if (gpuState) return gpuState;
      throw inputError('a WGSL step or a GPU buffer needs a GPU or a software driver: use the gpu renderer');
    }
    if (!animation?.step) return this.state;
    for (; this.steps < this.script.stepsAt(frame); this.steps++) animation.step(this.state, this.state.table);
    return this.state;
  }

  async draw({ circles }: State, frame: number): Promise<Image> {
    const { projectionAt, patchesAt } = this.reel;
    const flat = projectionAt ? projectSpheres(circles, projectionAt(frame)) : circles;
    const image = await this.pool.draw(flat, this.script.look, this.size);
    for (const patch of patchesAt?.(frame) ?? []) paste(image, patch);
    return image;
  }

  async start(frame: number): Promise<{ finished: Promise<Painted> }> {
    const began = performance.now();
    const state = await this.advanceTo(frame);
    const advanced = performance.now();
    const image = await this.draw(state, frame);
    const times = { ...(this.script.animation && { animate: advanced - began }), shade: performance.now() - advanced };
    return { finished: Promise.resolve({ image, times }) };
  }

  async dispose(): Promise<void> {
    this.pool.dispose();
    await this.reel.close();
  }
}
