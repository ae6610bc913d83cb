/**
 * What can be begun while a large input is being read: the GPU's kernels, the font, and the first frames' positions.
 */
import { awaitedLater } from '../core/errors.js';
import { POOL } from '../core/parallel.js';
import type { Gpu } from '../gpu/device.js';
import { FRAME_OPTIONS } from '../options/frames.js';
import type { Keys } from '../options/option.js';
import { SOLID_STYLES } from '../options/solids.js';
import type { earlyColumns } from '../render/particles/early-columns.js';
import type { warmUp } from '../render/particles/warm-up.js';
import { FLAT_LOOK } from '../scene/circles/look.js';
import type { LayerGuess } from '../scene/particles/layer.js';
import type { Particles } from '../scene/particles/particles.js';
import type { BuildHooks } from '../scene/sources.js';
import type { RenderFlags } from './commands.js';
import type { EarlyWork } from './renderer.js';

/** Each of these keys puts text on a picture. */
const TEXT_KEYS = ['legend', 'axes', 'title', 'label', 'scaleBar', 'facet', 'facetColor', 'panels'];
/** Each of these keys makes a picture of several passes. */
const STACKING_KEYS = ['facet', 'facetColor', 'panels', 'layers'];

/** The guess for a solid style, until its layer has made one. */
const SOME_SOLIDS: LayerGuess = { isTraced: true, look: FLAT_LOOK, hasDepth: true, hasKeys: false };

function hasAny(flags: Keys, keys: readonly string[]): boolean {
  return keys.some((key) => Boolean(flags[key]));
}

async function loadFont(): Promise<void> {
  (await import('../scene/overlay/typeface.js')).font();
}

async function loadOverlay(gpu: Gpu): Promise<unknown> {
  const [{ compilePatching }] = await Promise.all([
    import('../render/overlay/patch-writer.js'),
    import('../scene/overlay/overlay.js'),
  ]);
  return compilePatching(gpu);
}

/** Compiles the kernels that the picture is likely to need. */
class EarlyKernels {
  private guess: LayerGuess | undefined;
  private onGuess: (() => void) | undefined;
  private hasEnded = false;
  private readonly preparing: Promise<unknown>[] = [];

  constructor(private readonly flags: RenderFlags) {}

  takeGuess(guess: LayerGuess): void {
    this.guess = guess;
    this.onGuess?.();
  }

  /** Prepares what is known to be needed, and the rest once a layer has guessed how it will be drawn. */
  start(gpu: Gpu, compile: typeof warmUp): void {
    const prepare = () => this.prepare(gpu, compile);
    if (!this.guess && this.flags.facet) {
      // Facets get their styles only once their column has been read. This thread is next idle while their rows are split.
      void awaitedLater(this.whenGuessed().then(() => POOL.whenReading().then(prepare)));
    } else {
      prepare();
      // Some formats must be read before they can say what columns they have.
      if (!this.guess) void awaitedLater(this.whenGuessed().then(prepare));
    }
  }

  end(): Promise<unknown> {
    this.hasEnded = true;
    return Promise.allSettled(this.preparing);
  }

  private whenGuessed(): Promise<void> {
    return new Promise((resolve) => (this.onGuess = resolve));
  }

  private prepare(gpu: Gpu, compile: typeof warmUp): void {
    if (this.hasEnded) return;
    const { flags } = this;
    const { width = FRAME_OPTIONS.width.default, height = width } = flags.size ?? {};
    const isSolid = SOLID_STYLES.some((style) => style === flags.style);
    const likely = this.guess ?? (isSolid ? SOME_SOLIDS : undefined);
    const compiling = likely && compile(gpu, likely, { width, height }, hasAny(flags, STACKING_KEYS));
    const loading = hasAny(flags, TEXT_KEYS) ? loadOverlay(gpu) : undefined;
    this.preparing.push(awaitedLater(Promise.all([compiling, loading])));
  }
}

/**
 * Sends each frame's positions to the GPU once they have been read. Frames that come before the device is open wait for
 * it.
 */
class EarlyPositions {
  private readonly waiting: Particles[] = [];
  private send: ((particles: Particles) => void) | undefined;

  take(particles: Particles): void {
    if (this.send) this.send(particles);
    else this.waiting.push(particles);
  }

  start(gpu: Gpu, columnsOn: typeof earlyColumns): void {
    this.send = ({ columns: { x, y, z } }) => {
      for (const column of [x, y, z]) if (column) columnsOn(gpu).send(column);
    };
    for (const particles of this.waiting.splice(0)) this.send(particles);
  }
}

interface HeadStart extends EarlyWork {
  readonly hooks: BuildHooks;
  /** Begins nothing more, and waits for what has been begun. */
  readonly end: () => Promise<unknown>;
}

export function headStart(flags: RenderFlags): HeadStart {
  const kernels = new EarlyKernels(flags);
  const positions = new EarlyPositions();
  const drawsEveryFrame = [flags.start, flags.stride, flags.frames, flags.shard, flags.resume].every(
    (flag) => flag === undefined,
  );
  return {
    hooks: {
      onGuess: (guess) => kernels.takeGuess(guess),
      onKept: drawsEveryFrame && !flags.facet ? (particles) => positions.take(particles) : undefined,
    },
    onReading: hasAny(flags, TEXT_KEYS) ? loadFont : undefined,
    async onOpen(gpu) {
      const [{ warmUp }, { earlyColumns }] = await Promise.all([
        import('../render/particles/warm-up.js'),
        import('../render/particles/early-columns.js'),
      ]);
      if (/^density$/i.test(String(flags.color)))
        (await import('../compute/analyses/density.js')).compileDensityEarly(gpu);
      kernels.start(gpu, warmUp);
      positions.start(gpu, earlyColumns);
    },
    end: () => kernels.end(),
  };
}
