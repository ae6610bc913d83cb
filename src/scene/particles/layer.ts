import type { Range } from '../../core/range.js';
import type { StageCheck } from '../../core/stages.js';
import type { ParticleOptions } from '../../options/particles.js';
import type { Animation } from '../circles/animation.js';
import type { Look } from '../circles/look.js';
import type { Tracks } from '../motion.js';
import type { Coloring } from './colors.js';
import type { RadiusRule } from './length.js';
import type { ParticleFrames } from './particles.js';
import type { RunSummary } from './summary.js';

/** A user's particles, with all that was settled about their look before any view was known. */
export interface ParticleLayer {
  readonly particles: ParticleFrames;
  readonly summary: RunSummary;
  readonly style: ParticleOptions;
  readonly look: Look;
  readonly coloring: Coloring;
  /** The rule for the radii. It is undefined for markers, whose size in pixels follows the picture's. */
  readonly radius: RadiusRule | undefined;
  /** The particles are seen through a camera, and drawn by depth. */
  readonly hasDepth: boolean;
  /** The number of particles that markers are sized for, which is the same in all layers that are to be compared. */
  readonly markerCount: number;
  /** The ranges of the bubbles' radii and of the columns for opacity and colour, over all layers that have the same column. */
  readonly sharedRanges: Readonly<Record<'radius' | 'alpha' | 'color', Range>>;
  /** Points are more opaque where they do not crowd. */
  readonly showsLonePoints?: boolean;
  readonly tracks: Tracks;
  readonly animation?: Animation;
}

export function frameCountOf({ summary, particles }: Pick<ParticleLayer, 'summary' | 'particles'>): number {
  return particles.trajectory.isInParts ? 1 : summary.frames;
}

/** Returns the frame of the data that a drawn frame shows. An orbit or an animation draws many frames from one. */
export function dataFrameAt(layer: Pick<ParticleLayer, 'summary' | 'particles'>, frame: number): number {
  return Math.min(frame, frameCountOf(layer) - 1);
}

/** Compares the columns that a renderer computed for a frame with the reference's. */
export function checkComputedColumns(layer: ParticleLayer, frame: number): Promise<StageCheck[]> {
  return layer.particles.checkComputed(dataFrameAt(layer, frame));
}

/** Enough of a layer to compile its kernels. */
export type LayerGuess = Pick<ParticleLayer, 'look' | 'hasDepth'> &
  Readonly<
    Record<'hasKeys' | 'isTraced', boolean> & {
      rows?: number;
      aggregate?: Pick<ParticleOptions, 'smoothing'> & { reduction: string };
    }
  >;
