/** Opens the renderer that the flags ask for. */
import { awaitedLater } from '../core/errors.js';
import { POOL } from '../core/parallel.js';
import { timed } from '../core/timeline.js';
import { cardWarning } from '../gpu/advice.js';
import type { Gpu } from '../gpu/device.js';
import type { RendererOptions } from '../options/frames.js';
import { openRenderer, type Renderer } from '../render/renderer.js';
import { disposeAll } from '../scene/pass.js';
import type { DrawFlags } from './commands.js';
import { notice } from './text.js';

type RendererFlags = Pick<DrawFlags, 'renderer' | 'adapter' | 'check' | 'quiet'> & { readonly hasUserCode?: boolean };

export function rendererKind({ check, renderer }: RendererFlags): RendererOptions['renderer'] {
  // A check that fell back to the CPU would pass without the adapter that it was meant to prove.
  return check && renderer !== 'cpu' ? 'gpu' : renderer;
}

async function openFor(flags: RendererFlags): Promise<Renderer> {
  const renderer = await openRenderer({ renderer: rendererKind(flags), adapter: flags.adapter }, flags.hasUserCode);
  if (renderer.fallbackReason && !flags.quiet)
    notice(`Working on the CPU: ${renderer.fallbackReason} (see \`render doctor\`).`);
  const doubt = renderer.kind === 'gpu' && cardWarning(renderer.adapter);
  if (doubt) notice(`warning: ${doubt}`);
  return renderer;
}

/** What this thread can do while workers read a large file. */
export interface EarlyWork {
  /** Is called while the driver starts on its own thread. */
  readonly onReading?: () => unknown;
  readonly onOpen?: (gpu: Gpu) => unknown;
}

/**
 * Runs `work`, which opens the renderer by calling `open`. Opening blocks this thread for a long while, so it is done
 * sooner if workers have a file to read meanwhile.
 */
export async function withRenderer<T>(
  flags: RendererFlags,
  work: (open: () => Promise<Renderer>) => Promise<T>,
  { onReading, onOpen }: EarlyWork = {},
): Promise<T> {
  let opening: Promise<Renderer> | undefined;
  let early: Promise<unknown> | undefined;
  let isOver = false;
  const open = () => (opening ??= timed('device', 'open', () => openFor(flags)));
  async function openEarly() {
    await onReading?.();
    const { gpu } = await open();
    if (gpu) await onOpen?.(gpu);
  }
  void POOL.whenReading().then(() => {
    if (!isOver) early = awaitedLater(openEarly());
  });
  try {
    return await work(open);
  } finally {
    isOver = true;
    await Promise.allSettled([early]);
    // The threads end while the device closes.
    POOL.endIdleThreads();
    await disposeAll(opening);
  }
}
