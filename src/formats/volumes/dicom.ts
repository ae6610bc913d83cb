/** A DICOM series, from a folder, a list of files or a zip archive. Slices go by their positions, whatever their names. */
import { inputError } from '../../core/errors.js';
import { quantile, sum } from '../../core/math.js';
import { pause, readAhead } from '../../core/pace.js';
import { POOL } from '../../core/parallel.js';
import { cross, dot, scaled, subtract, unit, type Vector } from '../../core/vector.js';
import { counted, shortNumber } from '../../core/words.js';
import { looksLabelled, requireVolumeSize, type Samples } from '../../data/volume.js';
import { wholeFile } from '../bytes.js';
import { explained } from '../file-errors.js';
import type { InputFile } from '../input-file.js';
import { chooseSeries, SAME_DEPTH } from './dicom-series.js';
import { isDicom, slicesIn, type DicomSlice } from './dicom-slices.js';
import { typeName, type VolumeFile } from './samples.js';

/** Gaps that differ by more than this share of the usual one are uneven. */
const EVEN = 0.01;
const MOST_ARCHIVE_BYTES = 2 ** 32;

interface Placed {
  readonly slice: DicomSlice;
  readonly position: Vector;
  /** The position along the slices' normal. */
  readonly depth: number;
}

async function slicesInArchive(file: InputFile): Promise<DicomSlice[]> {
  const members = await (await import('../zip.js')).listMembers(file);
  if (sum(members.map(({ size }) => size)) >= MOST_ARCHIVE_BYTES)
    throw inputError('the zip archive unpacks to over the limit of 4 GiB');
  const slices: DicomSlice[] = [];
  for (const member of members) {
    const chunks: Buffer[] = [];
    // A member is given up as soon as its start shows that it is something else.
    for await (const chunk of member.unpack()) {
      if (chunks.length === 0 && !isDicom(chunk)) break;
      chunks.push(chunk);
    }
    try {
      if (chunks.length > 0) slices.push(...slicesIn(Buffer.concat(chunks)));
    } catch (error) {
      throw members.length > 1 ? explained(member.name, error) : error;
    }
  }
  return slices;
}

async function allSlices(files: readonly InputFile[]): Promise<DicomSlice[]> {
  if (files.length === 1 && (await files[0].read(0, 2)).toString() === 'PK') return slicesInArchive(files[0]);
  const slices: DicomSlice[] = [];
  for (const file of files) {
    const bytes = new Uint8Array(await wholeFile(file));
    try {
      if (isDicom(bytes)) slices.push(...slicesIn(bytes));
    } catch (error) {
      throw files.length > 1 ? explained(file.name, error) : error;
    }
  }
  return slices;
}

function allocateFor(slices: readonly Placed[], depth: number, isExact: boolean): Samples {
  const fits = (low: number, high: number) =>
    isExact && slices.every(({ slice: { reach } }) => reach[2] && reach[0] >= low && reach[1] <= high);
  const count = requireVolumeSize([...slices[0].slice.size, depth]);
  if (fits(0, 255)) return new Uint8Array(count);
  if (fits(0, 65535)) return new Uint16Array(count);
  if (fits(-32768, 32767)) return new Int16Array(count);
  return new Float32Array(count);
}

/** Puts each slice into the plane that `planeOf` gives. A plane with no slice stays empty. */
async function stack(
  slices: readonly Placed[],
  depth: number,
  planeOf: (slice: Placed, i: number) => number,
): Promise<Samples> {
  const samples = allocateFor(slices, depth, true);
  const area = samples.length / depth;
  const load = async (i: number) => (i < slices.length ? { i, fill: await slices[i].slice.load() } : undefined);
  for await (const { i, fill } of readAhead(load, () => 2 * POOL.size)) {
    await pause();
    const plane = planeOf(slices[i], i);
    fill(samples.subarray(plane * area, (plane + 1) * area));
  }
  return samples;
}

/** Interpolates even planes from uneven slices. Labels cannot be blended, so they come from the nearer slice. */
async function resample(slices: readonly Placed[], depth: number): Promise<Samples> {
  const stored = await stack(slices, slices.length, (_, i) => i);
  const isLabelled = looksLabelled({ size: [...slices[0].slice.size, slices.length], samples: stored });
  const samples = allocateFor(slices, depth, isLabelled);
  const area = samples.length / depth;
  const step = (slices[slices.length - 1].depth - slices[0].depth) / (depth - 1);
  for (let plane = 0, before = 0; plane < depth; plane++) {
    await pause();
    const at = slices[0].depth + plane * step;
    while (before < slices.length - 2 && slices[before + 1].depth <= at) before++;
    const exact = (at - slices[before].depth) / (slices[before + 1].depth - slices[before].depth);
    const share = isLabelled ? Math.round(exact) : exact;
    for (let i = 0, from = before * area; i < area; i++, from++)
      samples[plane * area + i] = stored[from] + share * (stored[from + area] - stored[from]);
  }
  return samples;
}

async function samplesOf(placed: readonly Placed[], warnings: string[]): Promise<Samples> {
  const slices = placed.filter(({ depth }, i) => i === 0 || depth - placed[i - 1].depth > SAME_DEPTH);
  const [{ depth: first, slice }] = slices;
  const span = slices[slices.length - 1].depth - first;
  const gaps = slices.slice(1).map(({ depth }, i) => depth - slices[i].depth);
  const [least, usual, most] = [0, 0.5, 1].map((fraction) => quantile(gaps, fraction));
  if (slice.isSegment) {
    const isStated = gaps.every((gap) => Math.abs(gap / slice.thickness - Math.round(gap / slice.thickness)) < EVEN);
    const step = isStated ? slice.thickness : least;
    return stack(placed, 1 + Math.round(span / step), ({ depth }) => Math.round((depth - first) / step));
  }
  if (slices.length < placed.length)
    warnings.push(
      `${counted(placed.length - slices.length, 'slice')} repeated a position, so only the first at each is used`,
    );
  if (!(most - least > EVEN * usual + 0.002)) return stack(slices, slices.length, (_, i) => i);
  const depth = 1 + Math.round(span / Math.max(least, usual / 4));
  warnings.push(
    `its slices are from ${shortNumber(least)} to ${shortNumber(most)} mm apart, as when some are missing, so they were resampled to an even ${shortNumber(span / (depth - 1))} mm`,
  );
  return resample(slices, depth);
}

export async function read(
  file: InputFile,
  { group, others }: { group?: string; others: readonly InputFile[] },
): Promise<VolumeFile> {
  const warnings: string[] = [];
  const series = chooseSeries(await allSlices([file, ...others]), group, warnings);
  const [{ steps, size, thickness, type, hasSpacing, segments }] = series;
  const normal = unit(cross(...steps));
  if (!hasSpacing) warnings.push('it gives no size of a pixel, so that is 1 mm: --spacing sets it');
  const isPlaced = series.every(({ position }) => position);
  if (!isPlaced) warnings.push(`its slices have no positions, so they go by their numbers, ${thickness} mm apart`);
  const placed = series
    .map((slice, i) => ({ slice, position: (isPlaced && slice.position) || scaled(normal, i * thickness) }))
    .map((each) => ({ ...each, depth: dot(each.position, normal) }))
    .sort((a, b) => a.depth - b.depth);
  const samples = await samplesOf(placed, warnings);
  const depth = samples.length / (size[0] * size[1]);
  const origin = placed[0].position;
  // The step between positions, and not the normal, keeps the shear of a tilted gantry.
  const axes = [...steps, scaled(subtract(placed[placed.length - 1].position, origin), 1 / (depth - 1))] as const;
  return {
    format: 'DICOM',
    type: typeName(type),
    size: [...size, depth],
    samples,
    axes,
    origin,
    space: 'LPS',
    metres: 1e-3,
    segments,
    warnings,
  };
}
