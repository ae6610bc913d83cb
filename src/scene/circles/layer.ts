import type { Animation, InitialState, LentCircles } from './animation.js';
import type { Look } from './look.js';

/** Circles in the unit square, which an animation may move. */
export interface CircleLayer {
  readonly look: Look;
  readonly count: number;
  /**
   * Makes the first state for a renderer, which may change it. Ten million circles are thus not made until they are
   * drawn.
   */
  readonly initial: () => InitialState | LentCircles;
  readonly animation?: Animation;
  /** Returns how many frames of the animation, each with all its substeps, pass before a frame is drawn. */
  readonly stepsAt: (frame: number) => number;
}
