// `npm run chart`: draws the charts of docs/performance.md from bench/h100-scaling.json.
import { readFileSync, writeFileSync } from 'node:fs';
import { lineChart } from '../src/output/page/chart.js';

const { results } = JSON.parse(readFileSync('bench/h100-scaling.json', 'utf8'));

for (const [prefix, xTitle] of [
  ['count-', 'circles, at 1024×1024'],
  ['size-', 'pixels a side, with ten million circles'],
]) {
  const lines = results.filter(({ name }) => name.startsWith(prefix));
  const points = (field) => lines.map((line) => [Number(line.name.slice(prefix.length)), line[field]]);
  const series = { Flurry: points('ms'), 'copying its bytes': points('floorMs') };
  writeFileSync(
    `docs/images/by-${prefix.slice(0, -1)}.svg`,
    `${lineChart({ xTitle, yTitle: 'ms a frame', series, log: 'both' }).source}\n`,
  );
}
