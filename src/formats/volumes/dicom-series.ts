/** Sorts DICOM slices into volumes: by series and by the way that they face, and within a series by phase. */
import { inputError } from '../../core/errors.js';
import { compareNaturally } from '../../core/order.js';
import { cross, dot, unit } from '../../core/vector.js';
import { counted, quoted } from '../../core/words.js';
import type { DicomSlice } from './dicom-slices.js';

/** The distance in mm below which two slices lie in one place. */
export const SAME_DEPTH = 1e-4;
const MOST_LISTED = 12;

function groupBy(slices: readonly DicomSlice[], keyOf: (slice: DicomSlice) => unknown): DicomSlice[][] {
  const groups = new Map<unknown, DicomSlice[]>();
  for (const slice of slices) {
    const key = keyOf(slice);
    const group = groups.get(key);
    if (group) group.push(slice);
    else groups.set(key, [slice]);
  }
  return [...groups.values()];
}

/**
 * Splits a series into phases, which cover the same ground. Groups that follow one another, as when a scanner numbers
 * each step of its table, stay together.
 */
function phasesOf(stack: readonly DicomSlice[]): DicomSlice[][] {
  const slices = stack.toSorted((a, b) => a.instance - b.instance);
  if (slices[0].isSegment || slices.some(({ position }) => !position)) return [slices];
  const normal = unit(cross(...slices[0].steps));
  const depthOf = ({ position = [0, 0, 0] }: DicomSlice) => dot(position, normal);
  const spanOf = (group: readonly DicomSlice[]) => Math.max(...group.map(depthOf)) - Math.min(...group.map(depthOf));
  const arePhases = (groups: readonly DicomSlice[][]) =>
    groups.length > 1 && groups.every((group) => spanOf(group) > spanOf(slices) / 2);
  const tagged = slices[0].phases.map((_, tag) => groupBy(slices, ({ phases }) => phases[tag])).find(arePhases);
  if (tagged) return tagged.flatMap(phasesOf);
  // Where no tag names the phases, the first slice at each place is of the first phase.
  const seen = new Map<number, number>();
  const turns = groupBy(slices, (slice) => {
    const place = Math.round(depthOf(slice) / SAME_DEPTH / 10);
    const turn = (seen.get(place) ?? 0) + 1;
    seen.set(place, turn);
    return turn;
  });
  return arePhases(turns) ? turns : [slices];
}

/**
 * Returns the slices of the volume that `wanted` names, or of the first phase of the only series. Lone pictures, such
 * as scouts, are left out.
 */
export function chooseSeries(
  slices: readonly DicomSlice[],
  wanted: string | undefined,
  warnings: string[],
): DicomSlice[] {
  const facings: (readonly number[])[] = [];
  const all = groupBy(slices, ({ key, cosines }) => {
    const found = facings.findIndex((known) => known.every((cosine, i) => Math.abs(cosine - cosines[i]) < 0.01));
    if (found < 0) facings.push(cosines);
    return `${key} ${found < 0 ? facings.length - 1 : found}`;
  });
  const series = all
    .filter(({ length }) => length > 1)
    .sort((a, b) => compareNaturally(a[0].series.number + a[0].key, b[0].series.number + b[0].key));
  if (series.length === 0)
    throw inputError(
      slices.length === 0
        ? 'it holds no DICOM pictures'
        : 'it is one slice, and a volume needs more: name the folder of its series',
    );
  if (series.length < all.length)
    warnings.push(`${counted(all.length - series.length, 'lone picture')}, such as a scout, went unread`);
  const stacks = series.flatMap((members) =>
    phasesOf(members).map((stack, phase) => ({ stack, phase, ...members[0].series })),
  );
  const numbers = stacks.map(({ number }) => number);
  const names = numbers.map((number, i) => {
    if (number === '') return `${i + 1}`;
    const isUnique = numbers.indexOf(number) === numbers.lastIndexOf(number);
    return isUnique ? number : `${number}.${i + 1}`;
  });
  const isWanted = (name: string) => wanted === undefined || name.toLowerCase() === wanted.toLowerCase();
  const named = wanted === undefined ? undefined : stacks.find((_, i) => isWanted(names[i]));
  const chosen = named
    ? [named]
    : stacks.filter(({ phase, number, uid, description }) => phase === 0 && [number, uid, description].some(isWanted));
  const choices = stacks
    .map(
      ({ stack, description }, i) =>
        `\n  --group ${names[i]}: ${quoted(description)}, ${stack[0].size.join('×')}×${stack.length}`,
    )
    .filter((_, i) => stacks[i].phase < MOST_LISTED)
    .join('');
  if (chosen.length !== 1) {
    const fault = wanted === undefined ? '' : `, and ${quoted(wanted)} is not one alone`;
    throw inputError(`it holds ${counted(series.length, 'series', 'series')}${fault}. Choose with${choices}`);
  }
  const phases = stacks.filter(({ uid, number }) => uid === chosen[0].uid && number === chosen[0].number).length;
  if (!named && phases > 1)
    warnings.push(`its series holds ${phases} volumes, and the first was read. Choose with${choices}`);
  return chosen[0].stack;
}
