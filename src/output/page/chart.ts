/** Line charts as SVG. */
import { linearTicks, logTicks, type Tick } from '../../scene/overlay/ticks.js';
import { markup, type Html } from './html.js';

export interface Chart {
  readonly xTitle: string;
  readonly yTitle: string;
  readonly series: Readonly<Record<string, readonly (readonly [number, number])[]>>;
  readonly log?: 'y' | 'both';
}

const WIDTH = 720;
const HEIGHT = 320;
const PLOT = { left: 76, right: 570, top: 14, bottom: 270 };
const COLORS = ['#2f6db5', '#f08a24', '#35a04a', '#d63a3a', '#8e5cc2', '#1fb5c4', '#e36fb8', '#8c5a44'];
const MAX_MARKED_POINTS = 24;

/** Returns the values at the two ends of an axis. */
function endsOf(values: readonly number[], isLog: boolean, fromZero: boolean): [low: number, high: number] {
  const least = values.length > 0 ? Math.min(...values) : 1;
  const greatest = values.length > 0 ? Math.max(...values) : 1;
  if (isLog) return [least / 1.3, greatest * 1.3];
  if (fromZero) return [0, 1.05 * greatest || 1];
  return least < greatest ? [least, greatest] : [least - 1, least + 1];
}

function axis(
  values: readonly number[],
  isLog: boolean,
  fromZero: boolean,
): { ticks: Tick[]; fraction: (value: number) => number } {
  const scale = isLog ? Math.log10 : Number;
  const [low, high] = endsOf(values, isLog, fromZero);
  return {
    ticks: (isLog ? logTicks : linearTicks)(low, high, 7),
    fraction: (value) => (scale(value) - scale(low)) / (scale(high) - scale(low)),
  };
}

export function lineChart({ xTitle, yTitle, series, log }: Chart): Html {
  const shown = Object.entries(series).map(([name, points]) => ({
    name,
    points: points.filter(([, y]) => !log || y > 0),
  }));
  const all = shown.flatMap(({ points }) => points);
  const xAxis = axis(
    all.map(([x]) => x),
    log === 'both',
    false,
  );
  const yAxis = axis(
    all.map(([, y]) => y),
    log !== undefined,
    true,
  );
  const { left, right, top, bottom } = PLOT;
  const across = (fraction: number) => (left + fraction * (right - left)).toFixed(1);
  const up = (fraction: number) => (bottom - fraction * (bottom - top)).toFixed(1);

  const lines = shown.map(({ name, points }, i) => {
    const color = COLORS[i % COLORS.length];
    const places = points.map(([x, y]) => [across(xAxis.fraction(x)), up(yAxis.fraction(y))]);
    const marks =
      places.length <= MAX_MARKED_POINTS && places.map(([x, y]) => markup`<circle cx="${x}" cy="${y}" r="3"/>`);
    return markup`<g fill="${color}"><polyline fill="none" stroke="${color}" stroke-width="1.8" points="${places.join(' ')}"/>${marks}
<text x="${right + 14}" y="${top + 14 + 20 * i}">${name}</text></g>\n`;
  });
  return markup`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${HEIGHT}" width="${WIDTH}" font-family="sans-serif" font-size="13" fill="#333" role="img" aria-label="${yTitle} against ${xTitle}">
<rect width="${WIDTH}" height="${HEIGHT}" fill="#fff"/>
${yAxis.ticks.map(({ text, fraction }) => markup`<path d="M${left} ${up(fraction)}H${right}" stroke="#e4e4e4"/><text x="${left - 8}" y="${up(fraction)}" dy="4" text-anchor="end">${text}</text>\n`)}
${xAxis.ticks.map(({ text, fraction }) => markup`<path d="M${across(fraction)} ${bottom}v5" stroke="#999"/><text x="${across(fraction)}" y="${bottom + 20}" text-anchor="middle">${text}</text>\n`)}
<path d="M${left} ${top}V${bottom}H${right}" fill="none" stroke="#999"/>
<text x="${across(0.5)}" y="${HEIGHT - 8}" text-anchor="middle">${xTitle}</text>
<text transform="translate(16 ${up(0.5)}) rotate(-90)" text-anchor="middle">${yTitle}</text>
${lines}</svg>`;
}
