/** Draws a scene's frames into files, and reports on them. Every command that draws ends here. */
import { isTransparent } from '../circles/look.js';
import { inputError } from '../core/errors.js';
import type { Size } from '../core/image.js';
import { writeJson } from '../formats/files.js';
import { createRenderer, type Frame, type ParticleScene, type RendererOptions, type Scene } from '../index.js';
import { resolveFrameOptions } from '../pipelines/frames.js';
import type { Report } from '../pipelines/report.js';
import { run } from '../pipelines/run.js';
import { chooseDestination, DEFAULT_FPS, type DestinationFlags } from './destination.js';
import { EXIT, type ExitStatus } from './exit.js';
import { Progress } from './progress.js';
import { checkSummary, courseTotal, timingSummary } from './summary.js';
import { notice, print, table } from './text.js';

export interface DrawFlags extends DestinationFlags {
  frames?: number;
  start?: number;
  size?: Size;
  seed?: number;
  renderer?: RendererOptions['renderer'];
  check?: boolean;
  compression?: 'fast' | 'best';
  quiet?: boolean;
  bench?: { start: number; frames: number };
}

export function rendererKind({ check, renderer }: DrawFlags): RendererOptions['renderer'] {
  if (check && renderer === 'cpu') {
    throw inputError('--check compares the GPU with the CPU reference, so it cannot use the CPU renderer');
  }
  return check ? 'gpu' : renderer;
}

/** For the course's scripts, stdout has only the line that they read. */
export async function drawScene(
  scene: Scene | ParticleScene,
  flags: DrawFlags,
  isCourseStyle = false,
): Promise<ExitStatus> {
  const { check, compression, quiet, seed = 0, fps = DEFAULT_FPS } = flags;
  const options = { ...flags.size, start: flags.start, frames: flags.frames, ...flags.bench, check, compression };
  const { size, count } = resolveFrameOptions(scene, options);
  const destination = chooseDestination(flags, size, count, isTransparent(scene.script.look));
  const reading = 'choices' in scene ? { choices: scene.choices(size), warnings: scene.warnings } : undefined;
  if (reading && !quiet) notice(table(Object.entries(reading.choices), 'll'));
  for (const warning of reading?.warnings ?? []) notice(`warning: ${warning}`);

  const renderer = await createRenderer({ renderer: rendererKind(flags) });
  const progress = quiet ? undefined : new Progress(count);
  const { evidenceFolder, reportPath, pagePath } = destination;
  const page = pagePath === undefined ? undefined : new (await import('../pipelines/page/page.js')).Page(count, fps);
  let report: Report;
  try {
    if (renderer.fallbackReason && !quiet)
      notice(`Drawing on the CPU: ${renderer.fallbackReason} (see \`render doctor\`).`);
    const sink = await destination.open();
    const onFrame = (frame: Frame) => {
      progress?.advance();
      page?.add(frame, sink.format);
    };
    report = { ...(await run(renderer, scene, sink, { ...options, evidenceFolder, onFrame })), seed, ...reading };
  } finally {
    progress?.end();
    renderer.dispose();
  }

  if (reportPath !== undefined) await writeJson(reportPath, report);
  if (pagePath !== undefined) await page?.write(pagePath, report);
  const say = isCourseStyle ? notice : print;
  if (!quiet) say(timingSummary(report, [destination.name, pagePath].filter(Boolean).join(' and ')));
  if (report.check && !(quiet && report.check.passed)) say(checkSummary(report.check, report.frames));
  if (isCourseStyle) print(courseTotal(report));
  return report.check?.passed === false ? EXIT.different : EXIT.done;
}
