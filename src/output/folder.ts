/** What earlier runs, and other runs, have left in a folder of frames. */
import { readdir, readFile } from 'node:fs/promises';
import { readError } from '../formats/file-errors.js';
import { framePath } from './pictures.js';
import { stampAt, stampOf } from './stamp.js';

/**
 * The name of a hidden report, from which `render diff` learns which frames are the last run's. A run writes it only if
 * the folder also holds other runs' frames, and --report has named the place of the usual report.
 */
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

/** Returns the frames in the folder that pass `isWanted` and that this run did not make. */
export async function foreignFrames(
  folder: string,
  run: string,
  isWanted: (index: number) => boolean,
): Promise<number[]> {
  return (await frameNumbersIn(folder)).filter(
    (index) => isWanted(index) && stampAt(framePath(folder, index)) !== stampOf(run, index),
  );
}
