/** What earlier runs have left in a folder of frames. */
import { readdir, readFile, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { inputError } from '../core/errors.js';
import type { Size } from '../core/image.js';
import { readError } from '../formats/file-errors.js';
import { lastInputChange } from '../formats/guards.js';
import type { Backend } from '../gpu/backend.js';
import type { FrameOptions } from '../options/frames.js';
import { drawFrames, framesOf, type FrameRange } from '../render/frames.js';
import { sizeIfIntact } from '../render/png/container.js';
import type { Scene } from '../scene/scene.js';
import { framePath } from './pictures.js';

const SPREAD_SAMPLES = 4;

async function namesIn(folder: string): Promise<string[]> {
  return readdir(folder).catch(() => []);
}

export async function framesIn(folder: string): Promise<number[]> {
  const numbers = (await namesIn(folder)).flatMap((name) => /^frame_(\d{4}|[1-9]\d{4,})\.png$/.exec(name)?.[1] ?? []);
  return numbers.map(Number).sort((a, b) => a - b);
}

/** Undefined for a file that something else has damaged or cut short. */
async function examine(path: string): Promise<(Size & { written: number }) | undefined> {
  const [file, { mtimeMs }] = await Promise.all([readFile(path), stat(path)]).catch((error: unknown) =>
    Promise.reject(readError(path, error)),
  );
  const size = sizeIfIntact(file);
  return size && { ...size, written: mtimeMs };
}

/**
 * The frames that a run still has to draw. Those that are there must be the ones that it would make: the first, last,
 * oldest and newest of them, two between, and all that are older than an input, are drawn again and compared byte for byte.
 */
export async function missingFrames(
  folder: string,
  renderer: Backend,
  scene: Scene,
  options: FrameOptions & Size & FrameRange,
): Promise<number[]> {
  const { width, height } = options;
  const own = new Set(framesOf(options));
  const refuse = (index: number) =>
    inputError(
      `${framePath(folder, index)} was made with other settings or input, so the run cannot be resumed: choose another folder, or leave out --resume`,
    );
  const kept = new Map<number, number>();
  for (const index of await framesIn(folder)) {
    const found = own.has(index) ? await examine(framePath(folder, index)) : undefined;
    if (found && (found.width !== width || found.height !== height)) throw refuse(index);
    if (found) kept.set(index, found.written);
  }

  const indices = [...kept.keys()];
  const byAge = [...kept].sort((a, b) => a[1] - b[1]).map(([index]) => index);
  const spread = Array.from(
    { length: SPREAD_SAMPLES },
    (_, i) => indices[Math.round((i * (indices.length - 1)) / (SPREAD_SAMPLES - 1))],
  );
  const changed = lastInputChange();
  const samples = new Set([...spread, byAge[0], byAge[byAge.length - 1]]);
  const only = [...kept].filter(([index, written]) => samples.has(index) || written <= changed).map(([index]) => index);
  for await (const { index, data } of drawFrames(renderer.gpu, scene, { ...options, check: false }, only)) {
    if (!(await readFile(framePath(folder, index))).equals(data)) throw refuse(index);
  }

  // A killed run leaves the files that it was writing under their hidden names.
  for (const name of await namesIn(folder)) {
    const index = Number(/^\.frame_(\d+)\.png\.[\da-f-]+\.flurry-part$/.exec(name)?.[1]);
    if (own.has(index)) await rm(join(folder, name), { force: true });
  }
  return [...own].filter((index) => !kept.has(index));
}
