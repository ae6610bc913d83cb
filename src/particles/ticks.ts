/** Round values along an axis. */

export interface Tick {
  readonly text: string;
  /** From 0 at the axis's start to 1 at its end. */
  readonly fraction: number;
}

function spell(value: number, step: number, largest: number): string {
  const digits = Math.floor(Math.log10(largest)) - Math.floor(Math.log10(step));
  const isUnwieldy = (largest >= 1e6 && digits < 4) || largest >= 1e15 || largest < 1e-3;
  const plain = () => value.toFixed(Math.min(20, Math.max(0, -Math.floor(Math.log10(step)))));
  const text = !isUnwieldy
    ? plain()
    : value === 0
      ? '0'
      : value.toExponential(Math.min(15, Math.max(0, digits))).replace('+', '');
  return text.replaceAll('-', '−');
}

/** At most about `most` multiples of 1, 2 or 5 times a power of ten. */
export function linearTicks(start: number, end: number, most: number): Tick[] {
  const [low, high] = [Math.min(start, end), Math.max(start, end)];
  const rough = (high - low) / Math.max(2, most);
  if (!(rough > 1e-15 * Math.abs(high) && rough > 1e-300)) return [{ text: String(low), fraction: 0.5 }];
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  const first = Math.ceil(low / step - 1e-9);
  return Array.from({ length: Math.floor(high / step + 1e-9) - first + 1 }, (_, i) => {
    const value = (first + i) * step + 0;
    return { text: spell(value, step * 1.000001, Math.max(-low, high)), fraction: (value - start) / (end - start) };
  });
}

/** Powers of ten, with their doubles and quintuples when there is room. */
export function logTicks(low: number, high: number, most: number): Tick[] {
  const decades = Math.log10(high / low);
  const ticks: Tick[] = [];
  const every = Math.ceil(decades / most) || 1;
  for (let power = Math.floor(Math.log10(low) / every) * every; power <= Math.log10(high); power += every) {
    for (const factor of 3 * decades <= most ? [1, 2, 5] : [1]) {
      const value = Number(`${factor}e${power}`);
      if (value >= low && value <= high)
        ticks.push({ text: spell(value, value, value), fraction: Math.log10(value / low) / decades });
    }
  }
  if (ticks.length >= 2) return ticks;
  const onLog = ({ text, fraction }: Tick) => ({
    text,
    fraction: decades > 0 ? Math.log10(1 + fraction * (high / low - 1)) / decades : 0.5,
  });
  return linearTicks(low, high, most).map(onLog);
}
