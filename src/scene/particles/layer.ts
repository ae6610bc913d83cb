import type { StageCheck } from '../../core/stages.js';
import type { ParticleOptions } from '../../options/particles.js';
import type { SolidStyle } from '../../options/solids.js';
import type { Animation } from '../circles/animation.js';
import type { Look } from '../circles/look.js';
import type { Coloring } from './colors.js';
import type { RadiusRule } from './length.js';
import type { ParticleFrames } from './particles.js';
import type { RunSummary } from './summary.js';

/** A user's particles, with all that was settled about their look before any view was known. */
export interface ParticleLayer {
  readonly kind: 'particles';
  readonly particles: ParticleFrames;
  readonly summary: RunSummary;
  readonly style: ParticleOptions;
  readonly look: Look;
  readonly coloring: Coloring;
  /** Undefined for markers, whose size in pixels follows the picture's. */
  readonly radius: RadiusRule | undefined;
  /** They are seen through a camera, and drawn by depth. */
  readonly hasDepth: boolean;
  /** Set where they are traced as solids, and this layer only says what those are. */
  readonly solidStyle?: SolidStyle;
  readonly animation?: Animation;
}

export function frameCountOf({ summary, particles }: Pick<ParticleLayer, 'summary' | 'particles'>): number {
  return particles.trajectory.isInParts ? 1 : summary.frames;
}

/** An orbit or an animation makes many frames of one. */
export function dataFrameAt(layer: Pick<ParticleLayer, 'summary' | 'particles'>, frame: number): number {
  return frameCountOf(layer) > 1 ? frame : 0;
}

/** Compares the columns that a renderer computed for a frame with the reference's. */
export function checkComputedColumns(layer: ParticleLayer, frame: number): Promise<StageCheck[]> {
  return layer.particles.checkComputed(dataFrameAt(layer, frame));
}

/** Enough of a layer to compile its kernels. */
export type LayerGuess = Pick<ParticleLayer, 'look' | 'hasDepth'> &
  Readonly<
    Record<'hasKeys' | 'isTraced', boolean> & { aggregate?: Pick<ParticleOptions, 'smoothing'> & { reduction: string } }
  >;
