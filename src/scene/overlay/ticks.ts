/** Round values along an axis. */
import { range, ticks as roundValues, tickStep } from 'd3-array';
import { format, precisionFixed } from 'd3-format';
import { utcTicks } from 'd3-time';
import { instantOf, offsetAt } from '../../core/dates.js';
import { clamp, evenSample } from '../../core/math.js';
import { shortNumber } from '../../core/words.js';
import { AXIS_SCALES, type AxisScale } from '../axis-scales.js';

export interface Ruler {
  readonly title: string;
  readonly scale: AxisScale | 'date';
  /** The time zone whose clock shows the dates. */
  readonly zone?: string;
  /** The categories stand at 0, 1, 2 and so on. */
  readonly categories?: readonly string[];
}

export interface Tick {
  readonly text: string;
  /** The tick's position, from 0 at the axis's start to 1 at its end. */
  readonly fraction: number;
}

/** Returns a formatter that shows as many decimals as the step has, or an exponent where that would be unwieldy. */
function formatFor(step: number, largest: number): (value: number) => string {
  const digits = Math.floor(Math.log10(largest)) - Math.floor(Math.log10(step * 1.000001));
  const isUnwieldy = (largest >= 1e6 && digits < 4) || largest >= 1e15 || largest < 1e-3;
  if (!isUnwieldy) return format(`.${precisionFixed(step)}f`);
  const scientific = format(`.${clamp(digits, 0, 15)}e`);
  return (value) => (value === 0 ? '0' : scientific(value).replace('+', '').replace('-', '−'));
}

/** Returns up to about `most` ticks, at multiples of 1, 2 or 5 times a power of ten. */
export function linearTicks(start: number, end: number, most: number): Tick[] {
  const low = Math.min(start, end);
  const high = Math.max(start, end);
  // d3 takes the count as a hint, and may give half as many again. Tenths keep its span from overflowing.
  const count = Math.max(2, most) / 1.5;
  const step = 10 * tickStep(low / 10, high / 10, count);
  if (!(step > 1e-15 * Math.abs(high) && step > 1e-300)) return [{ text: shortNumber(low), fraction: 0.5 }];
  const values = Number.isFinite(high - low)
    ? roundValues(low, high, count)
    : roundValues(low / 10, high / 10, count).map((value) => 10 * value);
  const spell = formatFor(Number(step.toPrecision(1)), Math.max(-low, high));
  return values.map((value) => ({ text: spell(value), fraction: (value / 2 - start / 2) / (end / 2 - start / 2) }));
}

/** The multiples of each power of ten that a log scale may show, from the fewest. */
const LOG_FACTORS = [[1], [1, 3], [1, 2, 5]];

/** Returns ticks at powers of ten, and at some of their multiples where there is room. */
export function logTicks(low: number, high: number, most: number): Tick[] {
  const decades = Math.log10(high) - Math.log10(low);
  const every = Math.ceil(decades / most) || 1;
  const fractionOf = (value: number) => (decades > 0 ? (Math.log10(value) - Math.log10(low)) / decades : 0.5);
  const powers = range(Math.floor(Math.log10(low) / every) * every, Math.log10(high) + 1e-9, every);
  const choices = LOG_FACTORS.map((factors) =>
    powers
      .flatMap((power) => factors.map((factor) => Number(`${factor}e${power}`)))
      .filter((value) => value >= low && value <= high),
  );
  // One or two powers of ten would leave most of the axis bare.
  const values =
    3 * decades <= most ? choices[2] : (choices.find(({ length }) => length >= 3 || every > 1) ?? choices[2]);
  if (values.length >= (decades < 0.7 ? 3 : 2))
    return values.map((value) => ({ text: formatFor(value, value)(value), fraction: fractionOf(value) }));
  return linearTicks(low, high, most).map(({ text, fraction }) => ({
    text,
    fraction: fractionOf(low + fraction * (high - low)),
  }));
}

/** The lengths at which an ISO timestamp can be cut, each with the text that must follow for nothing to be lost. */
const DATE_CUTS = [4, 7, 10, 16, 19, 23].map((length) => ({ length, rest: '0000-01-01T00:00:00.000Z'.slice(length) }));
const DAY_LENGTH = 10;
/** The range of seconds since 1970 within which years have four digits. */
const DATE_SECONDS = [-6e10, 2.5e11];

/** Returns the round times that a zone's clock shows between two instants, each with its instant. */
function roundTimes(low: number, high: number, most: number, zone?: string): { shown: Date; instant: number }[] {
  const offsets = [low, high].map((instant) => offsetAt(instant, zone));
  const first = new Date(1000 * (low + Math.min(...offsets)));
  const last = new Date(1000 * (high + Math.max(...offsets)));
  // d3 takes the count as a hint, and may give twice as many.
  return utcTicks(first, last, Math.max(2, 0.7 * most)).flatMap((shown) => {
    const seconds = shown.getTime() / 1000;
    const instant = instantOf(seconds, zone);
    const isSkipped = Math.abs(instant + offsetAt(instant, zone) - seconds) > 1;
    return isSkipped || instant < low - 1e-3 || instant > high ? [] : { shown, instant };
  });
}

/** Returns ticks for seconds since 1970. `day` is one that they all share, which their texts leave out. */
function dateTicks(start: number, end: number, most: number, zone?: string): { ticks: Tick[]; day?: string } {
  const low = Math.min(start, end);
  const high = Math.max(start, end);
  const isShowable = low > DATE_SECONDS[0] && high < DATE_SECONDS[1] && high - low > 0.01;
  const dates = isShowable ? roundTimes(low, high, most, zone) : [];
  if (dates.length === 0) return { ticks: linearTicks(start, end, most) };
  const stride = Math.ceil(dates.length / Math.max(2, most));
  const kept = dates.filter((_, i) => i % stride === 0);
  const texts = kept.map(({ shown }) => shown.toISOString());
  const length = DATE_CUTS.find(({ rest }) => texts.every((text) => text.endsWith(rest)))?.length;
  const first = texts[0].slice(0, DAY_LENGTH);
  const day = Number(length) > DAY_LENGTH && texts.every((text) => text.startsWith(first)) ? first : undefined;
  const ticks = kept.map(({ instant }, i) => ({
    text: texts[i].slice(day ? DAY_LENGTH + 1 : 0, length).replace('T', ' '),
    fraction: (instant - start) / (end - start),
  }));
  return { ticks, day };
}

/**
 * Keeps each tick that is on the axis and at least `gap` from those kept before it. Earlier candidates are preferred.
 */
export function spacedOut(candidates: readonly Tick[], gap: number): Tick[] {
  const kept: Tick[] = [];
  for (const tick of candidates)
    if (
      tick.fraction > -1e-9 &&
      tick.fraction < 1 + 1e-9 &&
      kept.every(({ fraction }) => Math.abs(fraction - tick.fraction) >= gap)
    )
      kept.push(tick);
  return kept.sort((a, b) => a.fraction - b.fraction);
}

/** Returns the roundest ticks that there is room for, on a scale of any shape. `valueOf` and `placeOf` are inverses. */
export function roundTicks(
  valueOf: (fraction: number) => number,
  placeOf: (value: number) => number,
  most: number,
): Tick[] {
  const rough = evenSample(65, 65).map((i) => valueOf(i / 64));
  const low = Math.min(rough[0], rough[64]);
  const high = Math.max(rough[0], rough[64]);
  const powers = rough.map((value) => Math.sign(value) * 10 ** Math.round(Math.log10(Math.abs(value))));
  const halves = rough.map((value, i) => powers[i] * (Math.abs(value) > Math.abs(powers[i]) ? 2 : 0.5));
  const finer = (digits: number) => rough.map((value) => Number(value.toPrecision(digits)));
  const ticksAt = (values: number[]) =>
    values
      .map((value) => Number(value.toPrecision(15)))
      .filter((value) => value >= low && value <= high)
      .map((value) => ({ text: compact(value), fraction: placeOf(value) }));
  let ticks = spacedOut(ticksAt([0, ...powers]), 0.6 / most);
  const gap = 0.9 / most;
  const isClear = (tick: Tick) => ticks.every(({ fraction }) => Math.abs(fraction - tick.fraction) >= gap);
  // Less and less round values fill the gaps, until there are enough ticks.
  for (const values of [halves, ...evenSample(15, 15).map((digits) => finer(digits + 1))]) {
    const enough = (values === halves ? 0.7 : 0.6) * most;
    if (ticks.length < enough) ticks = [...ticks, ...spacedOut(ticksAt(values).filter(isClear), gap)];
  }
  return spacedOut(ticks, 0);
}

export function compact(value: number): string {
  const isPlain = value === 0 || (Math.abs(value) >= 1e-3 && Math.abs(value) < 1e5);
  const plain = String(value);
  const short = value.toExponential().replace('+', '');
  return (isPlain || plain.length < short.length ? plain : short).replaceAll('-', '−');
}

const SUPERSCRIPTS = '⁰¹²³⁴⁵⁶⁷⁸⁹';

/** Respells ticks like 10⁶, if all are powers of ten and some would be written with an e. */
export function asPowers(ticks: Tick[]): Tick[] {
  const powers = ticks.map(({ text }) => Math.log10(Math.abs(Number(text.replaceAll('−', '-')))));
  if (
    !ticks.some(({ text }) => text.includes('e')) ||
    powers.some((power) => Math.abs(power - Math.round(power)) > 1e-9)
  )
    return ticks;
  const raised = (power: number) =>
    String(Math.round(power)).replace(/./g, (digit) => (digit === '-' ? '⁻' : SUPERSCRIPTS[Number(digit)]));
  return ticks.map(({ text, fraction }, i) => ({
    fraction,
    text: text === '0' ? text : `${text.startsWith('−') ? '−' : ''}10${raised(powers[i])}`,
  }));
}

/** Returns zero and the same powers of ten on both sides of it, about `gap` decades apart or more. */
function symlogValues(low: number, high: number, gap: number): number[] {
  const every = Math.max(1, Math.ceil(0.9 * gap));
  const count = Math.floor(Math.log10(Math.max(1, -low, high)) / every);
  const powers = Array.from({ length: count }, (_, i) => Number(`1e${every * (i + 1)}`));
  return [0, ...powers, ...powers.map((value) => -value)].filter((value) => value >= low && value <= high);
}

/**
 * Asks `ticksFor` for more than `most` ticks until there are two, without which an axis has no scale. `roomFor` gives a
 * text's share of the axis.
 */
export function atLeastTwo<T extends { ticks: Tick[] }>(
  most: number,
  ticksFor: (most: number) => T,
  roomFor: (text: string) => number,
): T {
  for (const factor of [1, 1.3, 1.7, 2.2, 3, 4]) {
    const found = ticksFor(factor * Math.max(1, most));
    const ticks = spacedOut(found.ticks, Math.max(0, ...found.ticks.map(({ text }) => roomFor(text))));
    if (ticks.length > 1) return { ...found, ticks };
  }
  return ticksFor(most);
}

/** Returns the ticks and title of an axis. Unlike those of `ticksOf`, its ends have been put through its scale. */
export function axisTicks(ruler: Ruler, start: number, end: number, most: number): ReturnType<typeof ticksOf> {
  const { title, scale, categories } = ruler;
  const fractionAt = (place: number) => (place - start) / (end - start);
  if (categories)
    return {
      title,
      ticks: spacedOut(
        categories.map((text, i) => ({ text, fraction: fractionAt(i) })),
        1 / most,
      ),
    };
  if (scale === 'linear' || scale === 'date') return ticksOf(ruler, start, end, most);
  const { forward, back } = AXIS_SCALES[scale];
  const [low, high] = [Math.min(start, end), Math.max(start, end)].map((place) =>
    clamp(back(place), scale === 'log' ? 1e-300 : -1e300, 1e300),
  );
  if (scale === 'symlog' && Math.abs(end - start) > 1.5) {
    const placeOf = (value: number) => fractionAt(forward(value));
    const powers = symlogValues(low, high, Math.abs(end - start) / most).map((value) => ({
      text: compact(value),
      fraction: placeOf(value),
    }));
    const valueOf = (fraction: number) => back(start + fraction * (end - start));
    return { title, ticks: asPowers(powers.length > 2 ? spacedOut(powers, 0) : roundTicks(valueOf, placeOf, most)) };
  }
  const ticks = (scale === 'log' ? logTicks : linearTicks)(low, high, most).map(({ text }) => ({
    text,
    fraction: fractionAt(forward(Number(text.replaceAll('−', '-')))),
  }));
  return { title, ticks: scale === 'log' ? asPowers(ticks) : ticks };
}

/** Returns the ticks between two values, and a title with whatever they leave out. */
export function ticksOf(
  { title, scale, zone }: Ruler,
  start: number,
  end: number,
  most: number,
): { title: string; ticks: Tick[] } {
  if (scale !== 'date') return { title, ticks: (scale === 'log' ? logTicks : linearTicks)(start, end, most) };
  const { ticks, day } = dateTicks(start, end, most, zone);
  const leftOut = [day, zone].filter(Boolean).join(', ');
  return { title: leftOut ? `${title} (${leftOut})` : title, ticks };
}
