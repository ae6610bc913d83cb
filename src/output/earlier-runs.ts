/** What a run does about the files that earlier runs have left where it writes. */
import { join } from 'node:path';
import { inputError } from '../core/errors.js';
import { counted } from '../core/words.js';
import type { Shard } from '../options/output.js';
import { isInRange, type FrameRange } from '../render/frames.js';
import type { Destination } from './destination.js';
import { removeEvidence } from './evidence.js';
import { foreignFrames, frameNumbersIn, HIDDEN_REPORT, namesIn } from './folder.js';
import { retireFailedPage, retireReport } from './default-reports.js';
import { frameNumber, framePath } from './pictures.js';
import { shardPath } from './shard.js';

export interface Ranges {
  /** The frames that this process is responsible for: its shard's, or else all. */
  readonly share: FrameRange;
  /** The frames of all shards together. */
  readonly whole: FrameRange;
}

/** Removes an earlier run's reports, pages and pictures of failed checks. Those of this run's other shards stay. */
export async function retireResults(
  destination: Destination,
  shard: Shard | undefined,
  { share, whole }: Ranges,
): Promise<void> {
  const { folder, reportPath, usualPagePath, evidenceFolder } = destination;
  if (folder === undefined) retireFailedPage(usualPagePath);
  else {
    const pagesOfShards = shard ? [] : (await namesIn(folder)).filter((name) => /^index\.\d+-of-\d+\.html$/.test(name));
    const inFolder = ['report.json', HIDDEN_REPORT, ...pagesOfShards].map((name) => join(folder, name));
    for (const path of [reportPath, usualPagePath, shardPath(usualPagePath, shard), ...inFolder])
      if (path !== undefined) retireReport(path);
  }
  await removeEvidence(evidenceFolder, (frame) => isInRange(share, frame) || !isInRange(whole, frame));
}

/**
 * Returns warnings about other runs' frames in the folder, and throws if one of them has replaced a frame of this run.
 */
export async function otherFramesIn(folder: string, run: string, { share, whole }: Ranges): Promise<string[]> {
  const replaced = await foreignFrames(folder, run, (index) => isInRange(share, index));
  if (replaced.length > 0)
    throw inputError(`another run has replaced ${framePath(folder, replaced[0])}: give each run a folder of its own`);
  const others = (await frameNumbersIn(folder)).filter((index) => !isInRange(whole, index));
  const last = whole.start + (whole.frames - 1) * whole.stride;
  const origins = {
    'an earlier, longer run': others.filter((index) => index > last),
    'another run': others.filter((index) => index < last),
  };
  return Object.entries(origins).flatMap(([origin, frames]) =>
    frames.length > 0
      ? `${folder} also holds ${counted(frames.length, 'frame')} from ${origin}, starting at frame_${frameNumber(frames[0])}.png`
      : [],
  );
}
