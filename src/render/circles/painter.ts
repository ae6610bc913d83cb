/** Animates and draws a layer of circles on the CPU. It starts each frame's bands before the last frame's have ended, so no core waits. */
import { copyValues } from '../../core/copy.js';
import { awaitedLater } from '../../core/errors.js';
import type { Canvas } from '../../core/image.js';
import { borrowPixels, returnPixels } from '../../core/spare-pixels.js';
import type { State } from '../../scene/circles/animation.js';
import type { CircleLayer } from '../../scene/circles/layer.js';
import { lookIn } from '../../scene/circles/look.js';
import { moveTo, shownCircles } from '../../scene/circles/shown.js';
import type { CpuContext } from '../../scene/pass.js';
import type { View } from '../../scene/view.js';
import { BandRenderer, type BandTask } from './bands.js';
import { CpuAnimation } from './cpu-animation.js';

/**
 * The largest frame that is drawn ahead. A larger one keeps the cores busy by itself, and a second would cost much
 * memory.
 */
const MOST_AHEAD = { pixels: 2 ** 23, circles: 2 ** 20 };

export class CirclePainter {
  /** The time that the animation has taken so far. */
  animateMs = 0;
  private readonly animation: CpuAnimation;
  /** Two renderers, which frames use in turn. */
  private readonly renderers: BandRenderer[];
  private looksAhead = true;
  private ahead: { frame: number; state: State; view: View; canvas: Canvas; drawn: Promise<void> } | undefined;

  constructor(
    private readonly layer: CircleLayer,
    work: BandTask,
    private readonly context: CpuContext,
  ) {
    this.animation = new CpuAnimation(layer, context.signal);
    this.renderers = [0, 1].map(() => new BandRenderer(work, !layer.animation));
  }

  /** Returns a frame's state, which is valid until `paint` is called. */
  async stateAt(frame: number, gpuState?: State): Promise<State> {
    if (this.ahead?.frame === frame) return this.ahead.state;
    const began = performance.now();
    const state = await this.animation.advanceTo(frame, gpuState);
    this.animateMs += performance.now() - began;
    return state;
  }

  async paint(frame: number, view: View, state: State, canvas: Canvas): Promise<void> {
    const { ahead, layer } = this;
    this.ahead = undefined;
    const isForeseen = ahead?.frame === frame && ahead.view === view;
    // A view that has moved will move again, and what was drawn through the old one is of no use.
    this.looksAhead &&= !ahead || isForeseen;
    if (!isForeseen) await ahead?.drawn;
    const drawn = isForeseen ? ahead.drawn : this.start(state, view, canvas);

    const next = this.context.frameAfter(frame);
    const isSmall = canvas.width * canvas.height <= MOST_AHEAD.pixels && layer.count <= MOST_AHEAD.circles;
    if (next !== undefined && this.looksAhead && isSmall && layer.animation?.step) {
      const { constructor, byteLength } = canvas.pixels;
      const later = { ...canvas, pixels: borrowPixels(constructor as Uint8ArrayConstructor, byteLength) };
      this.renderers.reverse();
      const nextState = await this.stateAt(next);
      this.ahead = { frame: next, state: nextState, view, canvas: later, drawn: this.start(nextState, view, later) };
    }
    await drawn;
    if (isForeseen) copyValues(ahead.canvas.pixels, canvas.pixels);
    if (ahead) returnPixels(ahead.canvas.pixels);
  }

  dispose(): void {
    for (const renderer of this.renderers) renderer.dispose();
  }

  /** Starts drawing. The renderer has taken its copy of the circles when this returns. */
  private start(state: State, view: View, canvas: Canvas): Promise<void> {
    const { look } = this.layer;
    const [renderer] = this.renderers;
    return awaitedLater(
      renderer.draw(shownCircles(state, look, moveTo(view, look)), lookIn(look, this.context), canvas),
    );
  }
}
