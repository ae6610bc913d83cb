/** What --resume does to a folder before it draws, and which frames it draws. */
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { inputError } from '../core/errors.js';
import { writeWhole } from '../formats/files.js';
import type { Backend } from '../gpu/backend.js';
import { drawFrames, framesOf, isInRange, type DrawOptions, type FrameRange } from '../render/frames.js';
import { sizeIfIntact } from '../render/png/container.js';
import type { Scene } from '../scene/scene.js';
import { failedFramesIn } from './evidence.js';
import { frameNumbersIn, namesIn, readFrame } from './folder.js';
import { framePath } from './pictures.js';
import { stampIn, stampOf, withoutStamp, withStamp } from './stamp.js';

interface Survey {
  /** The frames that are absent or damaged. */
  readonly missing: number[];
  /** The frames that are whole, but have another run's stamp or none. */
  readonly doubtful: number[];
}

async function surveyFrames(folder: string, run: string, wanted: ReadonlySet<number>): Promise<Survey> {
  const missing = new Set(wanted);
  const doubtful: number[] = [];
  for (const index of (await frameNumbersIn(folder)).filter((found) => wanted.has(found))) {
    const file = await readFrame(folder, index);
    if (!sizeIfIntact(file)) continue;
    missing.delete(index);
    if (stampIn(file) !== stampOf(run, index)) doubtful.push(index);
  }
  return { missing: [...missing], doubtful };
}

/** Draws frames in memory, and throws if one differs from its file in the folder. */
async function requireSameFrames(folder: string, { gpu }: Backend, scene: Scene, options: DrawOptions): Promise<void> {
  for await (const { index, data } of drawFrames(gpu, scene, options)) {
    if (withoutStamp(await readFrame(folder, index)).equals(data)) continue;
    throw inputError(
      `${framePath(folder, index)} was made with other settings or input, so the run cannot be resumed: choose another folder, or leave out --resume`,
    );
  }
}

async function restamp(folder: string, run: string, index: number): Promise<void> {
  const unstamped = withoutStamp(await readFrame(folder, index));
  await writeWhole(framePath(folder, index), withStamp(unstamped, stampOf(run, index)));
}

/** Removes the hidden files in which a killed run was writing any of `frames`. */
async function removeUnfinishedFiles(folder: string, frames: ReadonlySet<number>): Promise<void> {
  for (const name of await namesIn(folder)) {
    const index = Number(/^\.frame_(\d+)\.png\.[\da-f-]+\.flurry-part$/.exec(name)?.[1]);
    if (frames.has(index)) await rm(join(folder, name), { force: true });
  }
}

/**
 * Takes over the frames that a folder already has, and returns the numbers of those that are still to be drawn.
 * A frame without this run's stamp is drawn again. If all such frames come out the same, as they do when the input has
 * only grown, they get this run's stamp. Otherwise this throws, and nothing is changed.
 */
export async function adoptFrames(
  folder: string,
  run: string,
  renderer: Backend,
  scene: Scene,
  options: DrawOptions & FrameRange,
): Promise<number[]> {
  const wanted = new Set(framesOf(options));
  const { missing, doubtful } = await surveyFrames(folder, run, wanted);
  await requireSameFrames(folder, renderer, scene, { ...options, check: false, only: doubtful });
  for (const index of doubtful) await restamp(folder, run, index);
  await removeUnfinishedFiles(folder, wanted);
  return missing;
}

/**
 * Adds the frames that failed an earlier check to the missing ones. If there are none of either, the last frame is
 * checked.
 */
export async function withFramesToCheck(
  missing: number[],
  range: FrameRange,
  evidenceFolder: string,
): Promise<number[]> {
  const failed = (await failedFramesIn(evidenceFolder))
    .map(({ frame }) => frame)
    .filter((frame) => isInRange(range, frame));
  const wanted = [...new Set([...missing, ...failed])].sort((a, b) => a - b);
  return wanted.length > 0 ? wanted : framesOf(range).slice(-1);
}
