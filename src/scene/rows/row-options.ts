import type { Backend } from '../../gpu/backend.js';
import type { TableOptions } from '../../options/particles.js';

export interface RowOptions extends TableOptions {
  /** Given for a picture, which leaves out the rows that a format hides unless these words name their mark. */
  readonly hidesUnless?: string;
  /** The analyses that are wanted as columns, such as "structure" for a colour. */
  readonly analyses?: readonly string[];
  /** The columns of a direction, which turns with the frame. */
  readonly vectors?: string;
  /** Finds neighbours for analyses. The default is the CPU. */
  readonly backend?: () => Promise<Backend>;
}
