import { counted, figure } from '../core/words.js';
import { startThreadsFor } from '../formats/large.js';
import type { PickFlags } from '../options/commands.js';
import type { PickedPixel } from '../render/picking/pick.js';
import { rendererOn } from '../render/renderer.js';
import { chooseScene, withWgslRenderer } from './circles.js';
import { withPrintSize } from './destination.js';
import { EXIT, type ExitStatus } from './exit.js';
import { withRenderer } from './renderer.js';
import { notice, print, printJson, table } from './text.js';

function describe({ particles, count, background, other, value }: PickedPixel): string {
  const share = (weight: number) => `${weight > 0 ? figure(100 * weight) : 0}%`;
  const names = Object.keys(particles.at(0)?.values ?? {});
  const rows = particles.map(({ row, weight, values }) => [
    String(row),
    share(weight),
    ...names.map((name) => String(values[name] ?? '').replace(/\s+/g, ' ')),
  ]);
  const rest = count - particles.length;
  return [
    ...(value === undefined ? [] : [`value ${value ?? 'none'}, from ${counted(count, 'row')}`]),
    ...(rows.length > 0 ? [table([['row', 'share', ...names], ...rows], `rr${'l'.repeat(names.length)}`)] : []),
    ...(rest > 0 || other > 0
      ? [`${rest > 0 ? counted(rest, 'more row') : 'the cell or a mesh'} ${share(other)}`]
      : []),
    `background ${share(background)}`,
  ].join('\n');
}

export async function pick(given: PickFlags, typed: readonly string[]): Promise<ExitStatus> {
  const flags = withWgslRenderer(withPrintSize(given));
  startThreadsFor(flags.input ?? []);
  // Picking is done on the CPU, which is the definition of every GPU's pixels, so a device is opened only for WGSL or neighbours.
  return withRenderer({ ...flags, quiet: true }, async (open) => {
    const scene = await chooseScene(undefined, flags, { commands: [], typed }, { renderer: open });
    const { at, limit, start, size } = flags;
    const picked = await (flags.renderer === 'gpu' ? await open() : rendererOn(undefined)).pick(scene, {
      at,
      limit,
      start,
      ...size,
    });
    for (const warning of 'warnings' in scene ? scene.warnings : []) notice(`warning: ${warning}`);
    if (flags.json) printJson({ version: 1, ...picked });
    else print(describe(picked));
    return EXIT.done;
  });
}
