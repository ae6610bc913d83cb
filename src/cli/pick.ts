import { counted, figure } from '../core/words.js';
import { resolveFrameOptions } from '../render/frames.js';
import { pickPixel, type PickedPixel } from '../render/pick.js';
import { layOut } from '../render/settle.js';
import { warningsOf } from '../resolve/choices.js';
import { describeFlags } from '../resolve/flags.js';
import type { PickFlags } from './commands.js';
import { EXIT, type ExitStatus } from './exit.js';
import { sceneFor, withWgslRenderer } from './render.js';
import { withRenderer } from './renderer.js';
import { notice, print, printJson, textTable } from './text.js';

function describe({ panel, particles, count, background, other, value }: PickedPixel): string {
  const share = (weight: number) => `${weight > 0 ? figure(100 * weight) : 0}%`;
  const names = [...new Set(particles.flatMap(({ values }) => Object.keys(values)))];
  const hasLayers = particles.at(0)?.layer !== undefined;
  const rows = particles.map(({ layer, row, weight, values }) => [
    ...(hasLayers ? [String(layer)] : []),
    String(row),
    share(weight),
    ...names.map((name) => String(values[name] ?? '').replace(/\s+/g, ' ')),
  ]);
  const rest = count - particles.length;
  return [
    ...(panel === undefined ? [] : [`panel ${panel}`]),
    ...(value === undefined ? [] : [`value ${value ?? 'none'}, from ${counted(count, 'row')}`]),
    ...(rows.length > 0
      ? [
          textTable(
            [[...(hasLayers ? ['layer'] : []), 'row', 'share', ...names], ...rows],
            `${hasLayers ? 'r' : ''}rr${'l'.repeat(names.length)}`,
          ),
        ]
      : []),
    ...(rest > 0 || other > 0
      ? [`${rest > 0 ? counted(rest, 'more row') : 'the cell or a mesh'} ${share(other)}`]
      : []),
    `background ${share(background)}`,
  ].join('\n');
}

export async function pick(given: PickFlags): Promise<ExitStatus> {
  const description = await describeFlags(given);
  const flags = withWgslRenderer(given, description);
  // Picking is done on the CPU, which is the definition of every GPU's pixels, so a device is opened only for WGSL or neighbours.
  return withRenderer({ ...flags, quiet: true }, async (open) => {
    const scene = await sceneFor(description, flags, { renderer: open });
    const gpu = flags.renderer === 'gpu' ? (await open()).gpu : undefined;
    const { size, range } = resolveFrameOptions(scene, {});
    const layout = await layOut(gpu, scene, size, { start: range.start });
    const picked = await pickPixel(gpu, scene, { frame: range.start, layout, at: flags.at, limit: flags.limit });
    for (const warning of warningsOf(scene, layout)) notice(`warning: ${warning}`);
    if (flags.json) printJson({ version: 1, ...picked });
    else print(describe(picked));
    return EXIT.done;
  });
}
