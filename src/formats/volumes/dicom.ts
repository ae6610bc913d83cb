/** A DICOM series, from a folder, a list of files or a zip archive. Slices go by their positions, whatever their names. */
import { inputError, messageOf } from '../../core/errors.js';
import { quantile } from '../../core/math.js';
import { compareNaturally } from '../../core/order.js';
import { pause } from '../../core/pace.js';
import { cross, dot, scaled, subtract, unit } from '../../core/vector.js';
import { counted, quoted, shortNumber } from '../../core/words.js';
import { requireVolumeSize } from '../../data/volume.js';
import { wholeFile } from '../bytes.js';
import { explained } from '../file-errors.js';
import type { InputFile } from '../input-file.js';
import { isDicom, slicesIn, type Slice } from './dicom-slices.js';
import { typeName, type VolumeFile } from './samples.js';

/** Gaps that differ by more than this share of the usual one are uneven. */
const EVEN = 0.01;
const MOST_ARCHIVE_BYTES = 2 ** 32;

async function membersOf(archive: Uint8Array): Promise<[string, Uint8Array][]> {
  const { unzipSync } = await import('fflate');
  let total = 0;
  try {
    const members = Object.entries(
      unzipSync(archive, { filter: ({ originalSize }) => (total += originalSize) < MOST_ARCHIVE_BYTES }),
    );
    if (total < MOST_ARCHIVE_BYTES) return members;
  } catch (error) {
    throw inputError(`the zip archive is damaged (${messageOf(error)})`);
  }
  throw inputError('the zip archive unpacks to over the limit of 4 GiB');
}

async function allSlices(files: readonly InputFile[]): Promise<Slice[]> {
  const slices: Slice[] = [];
  for (const file of files) {
    const bytes = new Uint8Array(await wholeFile(file));
    const members = files.length === 1 && !isDicom(bytes) ? await membersOf(bytes) : [[file.name, bytes] as const];
    for (const [name, member] of members.filter(([, each]) => isDicom(each))) {
      try {
        slices.push(...slicesIn(member));
      } catch (error) {
        throw files.length + members.length > 2 ? explained(name, error) : error;
      }
    }
  }
  return slices;
}

/** A scout or a screenshot beside one real series is no cause to ask. */
function chooseSeries(slices: readonly Slice[], wanted: string | undefined, warnings: string[]): Slice[] {
  const byKey = new Map<string, Slice[]>();
  const facings: (readonly number[])[] = [];
  for (const slice of slices) {
    const found = facings.findIndex((cosines) =>
      cosines.every((cosine, i) => Math.abs(cosine - slice.cosines[i]) < 0.01),
    );
    const key = `${slice.key} ${found < 0 ? facings.push(slice.cosines) - 1 : found}`;
    if (!byKey.get(key)?.push(slice)) byKey.set(key, [slice]);
  }
  const stacks = [...byKey.values()]
    .filter(({ length }) => length > 1)
    .sort((a, b) => compareNaturally(a[0].series.number + a[0].key, b[0].series.number + b[0].key));
  if (stacks.length === 0)
    throw inputError(
      slices.length === 0
        ? 'it holds no DICOM pictures'
        : 'it is one slice, and a volume needs more: name the folder of its series',
    );
  const numbers = stacks.map(([{ series }]) => series.number);
  const names = numbers.map((number, i) =>
    number !== '' && numbers.indexOf(number) === numbers.lastIndexOf(number) ? number : `${number}.${i + 1}`,
  );
  const isWanted = (stack: Slice[], i: number) =>
    wanted === undefined ||
    [names[i], stack[0].series.uid, stack[0].series.description].some(
      (name) => name.toLowerCase() === wanted.toLowerCase(),
    );
  const chosen = stacks.filter(isWanted);
  const choices = stacks.map(
    ({ length, 0: { series, size } }, i) =>
      `\n  --group ${names[i]}: ${quoted(series.description)}, ${size.join('×')}×${length}`,
  );
  if (chosen.length !== 1)
    throw inputError(
      `it holds ${counted(stacks.length, 'series', 'series')}${wanted === undefined ? '' : `, and ${quoted(wanted)} is not one alone`}. Choose with${choices.join('')}`,
    );
  if (stacks.length < byKey.size)
    warnings.push(`${counted(byKey.size - stacks.length, 'lone picture')}, such as a scout, went unread`);
  return chosen[0];
}

export async function read(
  file: InputFile,
  { group, others }: { group?: string; others: readonly InputFile[] },
): Promise<VolumeFile> {
  const warnings: string[] = [];
  const series = chooseSeries(await allSlices([file, ...others]), group, warnings);
  const [
    {
      steps,
      size: [width, height],
      thickness,
      type,
    },
  ] = series;
  const normal = unit(cross(...steps));
  if (!series[0].hasSpacing) warnings.push('it gives no size of a pixel, so that is 1 mm: --spacing sets it');
  const isPlaced = series.every(({ position }) => position);
  if (!isPlaced) warnings.push(`its slices have no positions, so they go by their numbers, ${thickness} mm apart`);
  const placed = series
    .sort((a, b) => a.instance - b.instance)
    .map((slice, i) => ({ slice, position: (isPlaced && slice.position) || scaled(normal, i * thickness) }))
    .map((each) => ({ ...each, depth: dot(each.position, normal) }))
    .sort((a, b) => a.depth - b.depth);
  const slices = placed.filter(({ depth }, i) => i === 0 || depth - placed[i - 1].depth > 1e-4);
  if (slices.length < placed.length)
    warnings.push(
      `${counted(placed.length - slices.length, 'slice')} repeated a position, as a series in time does, so only the first at each is used`,
    );
  const [first, last] = [slices[0], slices[slices.length - 1]];
  const gaps = slices.slice(1).map(({ depth }, i) => depth - slices[i].depth);
  const [least, usual, most] = [0, 0.5, 1].map((fraction) => quantile(gaps, fraction));
  const isEven = !(most - least > EVEN * usual + 0.002);
  const depth = isEven ? slices.length : 1 + Math.round((last.depth - first.depth) / Math.max(least, usual / 4));
  if (!isEven)
    warnings.push(
      `its slices are from ${shortNumber(least)} to ${shortNumber(most)} mm apart, as when some are missing, so they were interpolated to an even ${shortNumber((last.depth - first.depth) / (depth - 1))} mm`,
    );

  const fits = (low: number, high: number) =>
    isEven && slices.every(({ slice: { reach } }) => reach[2] && reach[0] >= low && reach[1] <= high);
  const size = [width, height, depth] as const;
  const samples = new (
    fits(0, 255) ? Uint8Array : fits(0, 65535) ? Uint16Array : fits(-32768, 32767) ? Int16Array : Float32Array
  )(requireVolumeSize(size));
  const beyond = new Float32Array(width * height);
  for (let plane = 0, before = 0; plane < depth; plane++) {
    await pause();
    const [target, at] = [
      samples.subarray(plane * beyond.length, (plane + 1) * beyond.length),
      first.depth + (plane * (last.depth - first.depth)) / (depth - 1),
    ];
    while (before < slices.length - 2 && slices[before + 1].depth <= at) before++;
    slices[isEven ? plane : before].slice.fill(target);
    if (isEven) continue;
    slices[before + 1].slice.fill(beyond);
    for (let i = 0, share = (at - slices[before].depth) / gaps[before]; i < beyond.length; i++)
      target[i] += share * (beyond[i] - target[i]);
  }
  // The step between positions, and not the normal, keeps the shear of a tilted gantry.
  const axes = [...steps, scaled(subtract(last.position, first.position), 1 / (depth - 1))] as const;
  return {
    format: 'DICOM',
    type: typeName(type),
    size,
    samples,
    axes,
    origin: first.position,
    space: 'LPS',
    metres: 1e-3,
    warnings,
  };
}
