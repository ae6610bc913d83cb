/** One self-contained page about a run: its frames to scrub through, its timing, and any failed checks. */
import { readFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { formatSize } from '../../core/image.js';
import { counted, figure } from '../../core/words.js';
import { makeFolder, writeWhole } from '../../formats/files.js';
import { encodePng } from '../../render/png/zlib-encoder.js';
import type { RenderedFrame } from '../../render/frames.js';
import { deviceName, type Report } from '../report.js';
import { lineChart } from './chart.js';
import { Html, markup, pngUrl, table } from './html.js';

const MAX_FRAMES = 300;
const MAX_FRAME_BYTES = 48 * 2 ** 20;
const MAX_TIMED_FRAMES = 1000;
const MAX_FAILURES = 50;

const STYLE = new Html(`
body { font: 15px/1.5 system-ui, sans-serif; color: #222; background: #fff; max-width: 64rem; margin: 2rem auto; padding: 0 1rem }
h1 { font-size: 1.5rem; margin-bottom: 0; overflow-wrap: anywhere }
svg, img { max-width: 100% }
#frames img { max-height: 75vh; background: repeating-conic-gradient(#eee 0 25%, #fff 0 50%) 0 0 / 16px 16px; outline: 1px solid #ddd }
#controls { display: flex; gap: 1rem; align-items: center; margin: 0.5rem 0 }
#controls[hidden] { display: none }
#scrub { flex: 1 }
button { min-width: 5em; font: inherit }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: 0.15rem 1.2rem 0.15rem 0; text-align: left }
figure { display: inline-block; width: 31%; margin: 0 1% 1rem 0 }
.failed { color: #b3261e }`);

const PLAYER = new Html(`
const frames = [...document.querySelectorAll('#frames img')];
const [scrub, play, caption] = ['scrub', 'play', 'caption'].map((id) => document.getElementById(id));
let timer;
function show(place) {
  scrub.value = place;
  frames.forEach((frame, i) => (frame.hidden = i !== place));
  caption.textContent = frames[place]?.alt;
}
function setPlaying(isPlaying) {
  clearInterval(timer);
  timer = isPlaying && setInterval(() => show((scrub.valueAsNumber + 1) % frames.length), Number(play.dataset.ms));
  play.textContent = isPlaying ? 'Pause' : 'Play';
}
play.onclick = () => setPlaying(!timer);
scrub.oninput = () => {
  setPlaying(false);
  show(scrub.valueAsNumber);
};
show(0);`);

async function checkSection({ check }: Report): Promise<Html | undefined> {
  if (!check) return undefined;
  if (check.statistical) {
    const { photons, problems } = check.statistical;
    const verdict = check.passed ? markup`<h2>Check passed</h2>` : markup`<h2 class="failed">Check failed</h2>`;
    return markup`${verdict}<p>Compared with ${counted(photons, 'photon')} of the CPU reference.</p>${problems.map((problem) => markup`<p>${problem}</p>`)}`;
  }
  if (check.passed)
    return markup`<h2>Check passed</h2><p>The largest error was ${counted(check.maxError, 'level')}.</p>${table([], Object.entries(check.stages ?? {}))}`;
  const failures = check.failures.slice(0, MAX_FAILURES).map(async ({ frame, problem, pictures }) => {
    const figures = pictures.map(async (path, i) => {
      const name = ['expected', 'actual', 'difference'][i];
      return markup`<figure><img src="${pngUrl(await readFile(path))}" alt="${name}"><figcaption>${name}</figcaption></figure>`;
    });
    return markup`<h3>Frame ${frame}</h3><p>${problem}</p>${await Promise.all(figures)}`;
  });
  return markup`<h2 class="failed">Check failed in ${counted(check.failures.length, 'frame')}</h2>${await Promise.all(failures)}`;
}

/** Keeps an even selection of a run's frames, within a fixed amount of memory. */
export class Page {
  private frames: { index: number; png: Uint8Array }[] = [];
  private readonly times: Record<string, [number, number][] | undefined> = {};
  private stride: number;
  private seen = 0;

  constructor(
    private readonly path: string,
    private readonly count: number,
    private readonly fps: number,
  ) {
    this.stride = Math.ceil(count / MAX_FRAMES);
  }

  add({ index, width, height, data, times }: RenderedFrame, format: 'png' | 'rgba'): void {
    if (this.seen % Math.ceil(this.count / MAX_TIMED_FRAMES) === 0) {
      for (const [stage, ms] of Object.entries(times)) (this.times[stage] ??= []).push([index, ms]);
    }
    if (this.seen++ % this.stride === 0)
      this.keep(index, format === 'png' ? Buffer.from(data) : encodePng({ width, height, pixels: data }, true));
  }

  /** Shows all of a resumed run's frames, from their files, in place of the few that this process drew. */
  async addStored(indices: readonly number[], read: (index: number) => Promise<Uint8Array>): Promise<void> {
    this.frames = [];
    for (const [place, index] of indices.entries()) if (place % this.stride === 0) this.keep(index, await read(index));
  }

  private keep(index: number, file: Uint8Array): void {
    this.frames.push({ index, png: file });
    if (this.frames.length > 1 && this.frames.reduce((bytes, { png }) => bytes + png.length, 0) > MAX_FRAME_BYTES) {
      this.frames = this.frames.filter((_, i) => i % 2 === 0);
      this.stride *= 2;
    }
  }

  /** Writes the page. `results` are a command's own sections. */
  async write(report: Report, results?: Html): Promise<void> {
    const { frames, stride, path } = this;
    const { scene, adapter, renderer, timing, choices, warnings = [] } = report;
    const where = deviceName(renderer, adapter, ', a software driver');
    const stages = Object.entries(timing.stages).map(([stage, { median, p95, total }]) => [
      timing.overlapping?.includes(stage) ? `${stage}, which overlaps the others` : stage,
      ...[median, p95, total].map(figure),
    ]);
    const series = Object.fromEntries(Object.entries(this.times).map(([stage, points = []]) => [stage, points]));
    const page = markup`<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="generator" content="Flurry"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<title>${scene}</title><style>${STYLE}</style>
<h1>${scene}</h1>
<p>${counted(report.frames, 'frame')} of ${formatSize(report)}, drawn by Flurry ${report.flurry} on ${where}.${stride > 1 && ` One frame in ${stride} is shown.`}</p>
<div id="frames">${frames.map(({ index, png }, i) => markup`<img alt="frame ${index}" src="${pngUrl(png)}"${i > 0 && new Html(' hidden')}>\n`)}</div>
<div id="controls"${frames.length < 2 && new Html(' hidden')}><button id="play" data-ms="${(1000 * stride) / this.fps}">Play</button>
<input id="scrub" type="range" min="0" max="${frames.length - 1}" aria-label="frame"><output id="caption"></output></div>
${warnings.map((warning) => markup`<p class="failed">${warning}</p>`)}
${await checkSection(report)}
${results}
${choices && markup`<h2>Drawn with</h2>${table([], Object.entries(choices))}`}
<h2>Timing</h2>
${lineChart({ xTitle: 'frame', yTitle: 'ms', series, log: 'y' })}
${table(['stage', 'median, ms', '95%, ms', 'total, ms'], stages)}
<script>${PLAYER}</script></html>
`;
    await makeFolder(dirname(path));
    await writeWhole(path, page.source);
  }
}
