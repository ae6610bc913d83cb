import type { InitialState, State } from '../circles/animation.js';
import { ReferencePool } from '../circles/reference-pool.js';
import { inputError } from '../core/errors.js';
import type { Image, Size } from '../core/image.js';
import type { Painted, Painter } from './painter.js';
import type { Reel, Script } from './scene.js';

const NO_STATE = new Float32Array(0);

/** Plays a scene with the CPU reference alone. */
export class CpuPainter implements Painter {
  private readonly reel: Reel;
  private readonly pool = new ReferencePool();
  private state: InitialState = { circles: NO_STATE, velocities: NO_STATE, table: NO_STATE };
  private steps = 0;

  constructor(
    private readonly script: Script,
    private readonly size: Size,
  ) {
    this.reel = script.open(size);
  }

  /** The result is the painter's own state, which the next call changes. */
  async advanceTo(frame: number): Promise<State> {
    this.state = (await this.reel.circlesAt(frame)) ?? this.state;
    const { animation } = this.script;
    if (!animation) return this.state;
    if (!animation.step) throw inputError('a WGSL step runs only on a GPU or a software driver: use the gpu renderer');
    for (; this.steps < this.script.stepsAt(frame); this.steps++) animation.step(this.state, this.state.table);
    return this.state;
  }

  draw({ circles }: State): Promise<Image> {
    return this.pool.draw(circles, this.script.look, this.size);
  }

  async start(frame: number): Promise<{ finished: Promise<Painted> }> {
    const began = performance.now();
    const state = await this.advanceTo(frame);
    const advanced = performance.now();
    const image = await this.draw(state);
    const times = { ...(this.script.animation && { animate: advanced - began }), shade: performance.now() - advanced };
    return { finished: Promise.resolve({ image, times }) };
  }

  async dispose(): Promise<void> {
    this.pool.dispose();
    await this.reel.close();
  }
}
