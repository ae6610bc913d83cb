/** The default command. */
import { inputError } from '../core/errors.js';
import type { Size } from '../core/image.js';
import { closestName } from '../core/suggest.js';
import { writeJson } from '../formats/files.js';
import { builtInScene, createRenderer, listScenes, type RendererOptions, type Scene } from '../index.js';
import { resolveFrameOptions } from '../pipelines/frames.js';
import type { Report } from '../pipelines/report.js';
import { run } from '../pipelines/run.js';
import { chooseDestination, type DestinationFlags } from './destination.js';
import { EXIT, type ExitStatus } from './exit.js';
import { Progress } from './progress.js';
import { checkSummary, courseTotal, timingSummary } from './summary.js';
import { notice, print } from './text.js';

export interface DrawFlags extends DestinationFlags {
  scene?: string;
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

function chooseScene(argument: string | undefined, { scene, seed }: DrawFlags, commands: readonly string[]): Scene {
  if (argument !== undefined && scene !== undefined)
    throw inputError(`two scenes were given: ${argument} and ${scene}`);
  const name = scene ?? argument;
  if (name === undefined) throw inputError('say what to draw, such as --scene snowflakes');
  const closest = closestName(name, [...listScenes().map((known) => known.name), ...commands]);
  if (scene === undefined && commands.includes(closest)) {
    throw inputError(`there is no command or scene called "${name}". Did you mean ${closest}?`);
  }
  return builtInScene(name, { seed });
}

export async function draw(
  argument: string | undefined,
  flags: DrawFlags,
  commands: readonly string[],
): Promise<ExitStatus> {
  if (flags.check && flags.renderer === 'cpu') {
    throw inputError('--check compares the GPU with the CPU reference, so it cannot use the CPU renderer');
  }
  return drawScene(
    chooseScene(argument, flags, commands),
    flags,
    argument !== undefined || !!flags.bench || !!flags.file,
  );
}

/** For the course's scripts, stdout has only the line that they read. */
export async function drawScene(scene: Scene, flags: DrawFlags, isCourseStyle = false): Promise<ExitStatus> {
  const { check, compression, quiet, seed = 0 } = flags;
  const options = { ...flags.size, start: flags.start, frames: flags.frames, ...flags.bench, check, compression };
  const { count } = resolveFrameOptions(scene, options);
  const destination = chooseDestination(flags, count);

  const renderer = await createRenderer({ renderer: check ? 'gpu' : flags.renderer });
  const progress = quiet ? undefined : new Progress(count);
  let report: Report;
  try {
    if (renderer.fallbackReason && !quiet)
      notice(`Drawing on the CPU: ${renderer.fallbackReason} (see \`render doctor\`).`);
    const { evidenceFolder } = destination;
    const onFrame = () => progress?.advance();
    report = {
      ...(await run(renderer, scene, await destination.open(), { ...options, evidenceFolder, onFrame })),
      seed,
    };
  } finally {
    progress?.end();
    renderer.dispose();
  }

  if (destination.reportPath !== undefined) await writeJson(destination.reportPath, report);
  const say = isCourseStyle ? notice : print;
  if (!quiet) say(timingSummary(report, destination.name));
  if (report.check && !(quiet && report.check.passed)) say(checkSummary(report.check, report.frames));
  if (isCourseStyle) print(courseTotal(report));
  return report.check?.passed === false ? EXIT.different : EXIT.done;
}
