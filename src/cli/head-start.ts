/** What can be begun while a large input is being read: the GPU's kernels, the font, and the first frames' positions. */
import { awaitedLater } from '../core/errors.js';
import { POOL } from '../core/parallel.js';
import type { Gpu } from '../gpu/device.js';
import { FRAME_OPTIONS } from '../options/frames.js';
import type { Keys } from '../options/option.js';
import { SOLID_STYLES } from '../options/solids.js';
import { FLAT_LOOK } from '../scene/circles/look.js';
import type { LayerGuess } from '../scene/particles/layer.js';
import type { Particles } from '../scene/particles/particles.js';
import type { BuildHooks } from '../scene/sources.js';
import type { RenderFlags } from './commands.js';

/** Each of these keys puts text on a picture. */
const TEXT_KEYS = ['legend', 'axes', 'title', 'label', 'scaleBar', 'facet', 'facetColor', 'panels'];
const STACKING_KEYS = ['facet', 'facetColor', 'panels', 'layers'];

const SOME_SOLIDS: LayerGuess = { isTraced: true, look: FLAT_LOOK, hasDepth: true, hasKeys: false };

async function loadOverlay(gpu: Gpu): Promise<unknown> {
  const [{ font }, { compilePatching }] = await Promise.all([
    import('../scene/overlay/typeface.js'),
    import('../render/overlay/patch-writer.js'),
    import('../scene/overlay/overlay.js'),
  ]);
  const compiling = compilePatching(gpu);
  font();
  return compiling;
}

interface HeadStart {
  readonly hooks: BuildHooks;
  readonly onOpen: (gpu: Gpu) => Promise<unknown>;
  /** Begins nothing more, and waits for what has been begun. */
  readonly end: () => Promise<unknown>;
}

export function headStart(flags: RenderFlags): HeadStart {
  const hasAny = (keys: readonly string[]) => keys.some((key) => Boolean((flags as Keys)[key]));
  const drawsAll = [flags.start, flags.stride, flags.frames, flags.shard, flags.resume].every(
    (flag) => flag === undefined,
  );
  const isSolid = SOLID_STYLES.some((style) => style === flags.style);
  let guess: LayerGuess | undefined;
  let onGuess: (() => void) | undefined;
  const whenGuessed = () => new Promise<void>((resolve) => (onGuess = resolve));
  const preparing: Promise<unknown>[] = [];
  let hasEnded = false;
  const waiting: Particles[] = [];
  let send = (particles: Particles): unknown => waiting.push(particles);

  async function onOpen(gpu: Gpu): Promise<void> {
    const { width = FRAME_OPTIONS.width.default, height = width } = flags.size ?? {};
    const [{ warmUp }, { earlyColumns }] = await Promise.all([
      import('../render/particles/warm-up.js'),
      import('../render/particles/early-columns.js'),
    ]);
    if (/^density$/i.test(String(flags.color)))
      (await import('../compute/analyses/density.js')).compileDensityEarly(gpu);
    function prepare(): void {
      if (hasEnded) return;
      const likely = guess ?? (isSolid ? SOME_SOLIDS : undefined);
      const compiling = likely && warmUp(gpu, likely, { width, height }, hasAny(STACKING_KEYS));
      preparing.push(awaitedLater(Promise.all([compiling, hasAny(TEXT_KEYS) && loadOverlay(gpu)])));
    }
    if (!guess && hasAny(['facet'])) {
      // Facets get their styles only once their column has been read. This thread is next idle while their rows are split.
      void awaitedLater(whenGuessed().then(() => POOL.whenReading().then(prepare)));
    } else {
      prepare();
      // Some formats must be read before they can say what columns they have.
      if (!guess) void awaitedLater(whenGuessed().then(prepare));
    }
    send = ({ columns: { x, y, z } }) => [x, y, z].forEach((column) => column && earlyColumns(gpu).send(column));
    waiting.splice(0).forEach(send);
  }

  function takeGuess(given: LayerGuess): void {
    guess = given;
    onGuess?.();
  }

  return {
    hooks: { onGuess: takeGuess, onKept: drawsAll && !hasAny(['facet']) ? (particles) => send(particles) : undefined },
    onOpen,
    end() {
      hasEnded = true;
      return Promise.allSettled(preparing);
    },
  };
}
