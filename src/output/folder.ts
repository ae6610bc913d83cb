/** What earlier runs, and other runs, have left in a folder of frames. */
import { readdir, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { inputError } from '../core/errors.js';
import { readError } from '../formats/file-errors.js';
import { writeWhole } from '../formats/files.js';
import type { Backend } from '../gpu/backend.js';
import { drawFrames, framesOf, type DrawOptions, type FrameRange } from '../render/frames.js';
import { sizeIfIntact } from '../render/png/container.js';
import type { Scene } from '../scene/scene.js';
import { framePath } from './pictures.js';
import { stampAt, stampIn, stampOf, withoutStamp, withStamp } from './stamp.js';

/** Where a run says which frames are its own, if its report goes elsewhere and the folder has others. */
export const HIDDEN_REPORT = '.report.json';

export async function namesIn(folder: string): Promise<string[]> {
  return readdir(folder).catch(() => []);
}

export async function frameNumbersIn(folder: string): Promise<number[]> {
  const numbers = (await namesIn(folder)).flatMap((name) => /^frame_(\d{4}|[1-9]\d{4,})\.png$/.exec(name)?.[1] ?? []);
  return numbers.map(Number).sort((a, b) => a - b);
}

export async function readFrame(folder: string, index: number): Promise<Buffer> {
  const path = framePath(folder, index);
  return readFile(path).catch((error: unknown) => Promise.reject(readError(path, error)));
}

/** The frames in the folder that pass `isWanted` and that this run did not make. */
export async function foreignFrames(
  folder: string,
  run: string,
  isWanted: (index: number) => boolean,
): Promise<number[]> {
  return (await frameNumbersIn(folder)).filter(
    (index) => isWanted(index) && stampAt(framePath(folder, index)) !== stampOf(run, index),
  );
}

/**
 * The frames that a run still has to draw. One that is there with the run's own stamp is kept. Any other is drawn
 * again: if it comes out the same, as it does when the input has only grown, it is kept too, and if not, nothing is changed.
 */
export async function missingFrames(
  folder: string,
  run: string,
  renderer: Backend,
  scene: Scene,
  options: DrawOptions & FrameRange,
): Promise<number[]> {
  const own = new Set(framesOf(options));
  const missing = new Set(own);
  const doubtful: number[] = [];
  for (const index of (await frameNumbersIn(folder)).filter((found) => own.has(found))) {
    const file = await readFrame(folder, index);
    if (!sizeIfIntact(file)) continue;
    missing.delete(index);
    if (stampIn(file) !== stampOf(run, index)) doubtful.push(index);
  }
  for await (const { index, data } of drawFrames(renderer.gpu, scene, { ...options, check: false, only: doubtful })) {
    if (withoutStamp(await readFrame(folder, index)).equals(data)) continue;
    throw inputError(
      `${framePath(folder, index)} was made with other settings or input, so the run cannot be resumed: choose another folder, or leave out --resume`,
    );
  }
  for (const index of doubtful)
    await writeWhole(
      framePath(folder, index),
      withStamp(withoutStamp(await readFrame(folder, index)), stampOf(run, index)),
    );

  // A killed run leaves the files that it was writing under their hidden names.
  for (const name of await namesIn(folder)) {
    const index = Number(/^\.frame_(\d+)\.png\.[\da-f-]+\.flurry-part$/.exec(name)?.[1]);
    if (own.has(index)) await rm(join(folder, name), { force: true });
  }
  return [...missing];
}
