/** Tells whether a folder's numbered frames are all of one run, from their stamps and the reports beside them. */
import { readdir, readFile, stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { counted } from '../../core/words.js';
import { framesOf, isInRange } from '../../render/frames.js';
import { frameNumbersIn, HIDDEN_REPORT } from '../folder.js';
import { framePath } from '../pictures.js';
import type { Report } from '../report.js';
import { runOfStamp, stampAt } from '../stamp.js';

/** What a report says about which frames its run drew. */
type Claim = Pick<Report, 'run' | 'start' | 'frames' | 'stride' | 'shard' | 'shards' | 'check'> & {
  readonly writtenAt: number;
};

/** Returns the claim of the report at `path`, or none if the file is not one of Flurry's reports. */
async function readClaim(path: string): Promise<Claim[]> {
  try {
    const report = JSON.parse(await readFile(path, 'utf8')) as Report;
    return typeof report.run === 'string' ? [{ ...report, writtenAt: (await stat(path)).mtimeMs }] : [];
  } catch {
    return [];
  }
}

/** Returns the claims of the folder's last run: its one report's, or those of all its shards if none is missing. */
async function lastRunIn(folder: string): Promise<Claim[]> {
  const whole = [
    ...(await readClaim(join(folder, HIDDEN_REPORT))),
    ...(await readClaim(join(folder, 'report.json'))),
  ].at(0);
  if (whole && whole.shards === undefined) return [whole];
  const names = (await readdir(folder)).filter((name) => /^report\.\d+-of-\d+\.json$/.test(name));
  const shards = (await Promise.all(names.map((name) => readClaim(join(folder, name))))).flat();
  const newest = shards.sort((a, b) => b.writtenAt - a.writtenAt).at(0)?.shard;
  const ofNewestRun = shards.filter(
    ({ shard }) => shard?.settings === newest?.settings && shard?.count === newest?.count,
  );
  if (ofNewestRun.length === newest?.count) return ofNewestRun;
  return whole ? [whole] : [];
}

/** Says which frames are of another run than the rest, if any are. */
export async function mixedRunsIn(folder: string): Promise<string | undefined> {
  const frames = (await frameNumbersIn(folder)).map((index) => ({
    index,
    run: runOfStamp(stampAt(framePath(folder, index))),
  }));
  if (frames.length < 2) return undefined;
  const claims = await lastRunIn(folder);
  const isClaimed = ({ index, run }: (typeof frames)[number]) =>
    claims.some((claim) => claim.run === run && isInRange({ ...claim, stride: claim.stride ?? 1 }, index));
  // A report that claims none of the frames has been left by some other run, and says nothing of them.
  const strays = frames.some(isClaimed)
    ? frames.filter((frame) => !isClaimed(frame))
    : frames.filter(({ run }) => run !== frames[0].run);
  if (strays.length === 0) return undefined;
  const first = basename(framePath(folder, strays[0].index));
  return `${folder} holds the frames of two runs, with ${counted(strays.length, 'frame')} of the other from ${first} on: draw into an empty folder`;
}

/**
 * Says why a folder's run did not end well, if it did not. `isShorter` means that the folder lacks some approved
 * pictures.
 */
export async function unfinishedRunIn(folder: string, isShorter: boolean): Promise<string | undefined> {
  const frames = new Set(await frameNumbersIn(folder));
  const claims = await lastRunIn(folder);
  if (claims.some(({ check }) => check?.passed === false)) return `the run in ${folder} failed its check`;
  const lost = claims
    .flatMap((claim) => framesOf({ ...claim, stride: claim.stride ?? 1 }))
    .find((index) => !frames.has(index));
  if (lost !== undefined) return `${framePath(folder, lost)} is missing, though the report lists it`;
  const isStamped = [...frames].slice(0, 1).some((index) => stampAt(framePath(folder, index)) !== undefined);
  return isShorter && isStamped && claims.length === 0
    ? `${folder} has fewer frames than are approved and no report.json, as if its run was cut off`
    : undefined;
}
