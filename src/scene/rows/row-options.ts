import type { FrameByOptions } from '../../data/operators/frame-by.js';
import type { Backend } from '../../gpu/backend.js';
import type { TableOptions } from '../../options/particles.js';

export interface RowOptions extends TableOptions, FrameByOptions {
  /** A picture leaves out the rows that a format hides, unless one of these words names their mark. */
  readonly hidesUnless?: readonly string[];
  /** The analyses that are wanted as columns, such as "structure" for a colour. */
  readonly analyses?: readonly string[];
  /** The columns of a direction, which turns with the frame. */
  readonly vectors?: string;
  /** The backend that finds neighbours for analyses. The default is the CPU. */
  readonly backend?: () => Promise<Backend>;
}
