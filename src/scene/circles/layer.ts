import type { Animation, InitialState, LentCircles } from './animation.js';
import type { Look } from './look.js';

/** Circles in the unit square, which an animation may move. */
export interface CircleLayer {
  readonly look: Look;
  readonly count: number;
  /** Called by each renderer, which may change what it gets. Ten million circles are not made until they are drawn. */
  readonly initial: () => InitialState | LentCircles;
  readonly animation?: Animation;
  /** Frames of the animation, each of its substeps, that are taken before a frame is drawn. */
  readonly stepsAt: (frame: number) => number;
}
