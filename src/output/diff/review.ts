/** One page on which to review a comparison. It holds all that it shows, so it opens from a CI artefact. */
import { readFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { sum } from '../../core/math.js';
import { packageFile } from '../../core/package.js';
import { makeFolder, writeWhole } from '../../formats/files.js';
import { isPlainPng } from '../../formats/pictures/png-pixels.js';
import { openPicture } from '../../formats/pictures/read.js';
import { encodePng } from '../../render/png/zlib-encoder.js';
import { Html, markup } from '../page/html.js';
import { failuresOf, verdictOf, type DiffReport, type PictureDiff, type Sides } from './report.js';
import type { Review, ReviewedPicture } from './review-page.js';

/** The most bytes of whole pictures on a page. Later failures show only the part around their worst pixel. */
const MOST_WHOLE_BYTES = 32 * 2 ** 20;

const STYLE = new Html(`
* { box-sizing: border-box; margin: 0 }
body { display: grid; grid-template: auto auto minmax(0, 1fr) auto / minmax(10rem, 20rem) minmax(0, 1fr); height: 100dvh; font: 14px/1.4 system-ui, sans-serif; color: #1f242b; background: #fbfbfc }
header { grid-column: 1 / -1; padding: 10px 14px; border-bottom: 1px solid #dfe2e7; overflow-wrap: anywhere }
h1 { font-size: 17px }
.failed, #problem { color: #b3261e }
#list { grid-row: 2 / 5; height: 100%; border: 0; border-right: 1px solid #dfe2e7; font: inherit; background: none }
option { padding: 3px 14px }
#tools, footer { padding: 8px 14px; overflow-wrap: anywhere }
button { font: inherit; padding: 3px 10px; border: 1px solid #c9ced6; border-radius: 6px; background: #fff; cursor: pointer }
button[aria-pressed=true] { background: #2f6db5; border-color: #2f6db5; color: #fff }
#slider { vertical-align: middle }
canvas { width: 100%; height: 100%; background: repeating-conic-gradient(#e4e6ea 0 25%, #f2f3f5 0 50%) 0 0 / 16px 16px; touch-action: none; cursor: crosshair }
#values { font: 13px ui-monospace, monospace; min-height: 1.4em; white-space: pre-wrap }
small { color: #626b78 }`);

/**
 * Returns a frame of a picture as a plain PNG, the only kind that the page decodes, or undefined if it cannot be read.
 */
function wholePicture(path: string | undefined, frame: number): Uint8Array | undefined {
  try {
    const picture = path === undefined ? undefined : openPicture(path);
    if (picture?.png && isPlainPng(picture.png.format)) return picture.png.file;
    let index = 0;
    for (const image of picture?.frames() ?? []) if (index++ === frame) return encodePng(image, true);
  } catch {
    // The comparison has said why this file cannot be shown.
  }
  return undefined;
}

export async function writeReview(
  path: string,
  report: DiffReport,
  roots: Sides<string>,
  mask?: string,
): Promise<void> {
  const files: Uint8Array[] = [];
  let wholeBytes = 0;

  /** Adds a file to the page, and returns its number there. */
  function embed(file: Uint8Array | undefined): number | undefined {
    if (!file) return undefined;
    files.push(file);
    return files.length - 1;
  }

  function shown({ name, file = name, problem, worst, paths, detail }: PictureDiff): ReviewedPicture {
    const about = { name: file, problem, worst: worst && [worst.x, worst.y] };
    if (wholeBytes > MOST_WHOLE_BYTES)
      return { ...about, files: detail?.files.map(embed), corner: detail && [detail.x, detail.y] };
    const whole = [paths.expected, paths.actual].map((source) => wholePicture(source, detail?.frame ?? 0));
    wholeBytes += sum(whole.map((png) => png?.length ?? 0));
    return { ...about, files: whole.map(embed) };
  }

  const passing = report.frames
    .filter(({ status }) => status === 'same')
    .map(({ name, file = name }) => ({ name: file }));
  const tolerance = 'tolerance' in report.criterion ? report.criterion.tolerance : 0;
  const review: Review = {
    pictures: [...failuresOf(report).map(shown), ...passing],
    tolerance,
    mask: embed(wholePicture(mask, 0)),
  };
  const script = await readFile(packageFile('dist/output/diff/review-page.js'), 'utf8');
  const page = markup`<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="generator" content="Flurry"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<title>${verdictOf(report)}</title><style>${STYLE}</style>
<header><h1 class="${report.passed ? '' : 'failed'}">${verdictOf(report)}</h1><small>Expected: ${roots.expected}. Actual: ${roots.actual}.</small>
${[...report.problems, ...report.warnings].map((text) => markup`<p class="failed">${text}</p>`)}</header>
<select id="list" size="2" aria-label="Pictures"></select>
<div id="tools">${['Side by side', 'Slider', 'Flicker', 'Difference'].map((name) => markup`<button class="mode">${name}</button> `)}
<button id="worst">Worst pixel</button> <button id="fit">Fit</button> <input id="slider" type="range" value="50" aria-label="Where the actual picture starts">
<p id="problem"></p></div>
<canvas></canvas>
<footer><p id="values"></p><small>↑ ↓ pictures · 1 to 4 views · W worst pixel · 0 fit · + − or scroll to zoom · drag to pan</small></footer>
<script type="application/json" id="review">${new Html(JSON.stringify(review).replaceAll('<', '\\u003c'))}</script>
`;
  const data = files.map(
    (file, i) => `<script type="text/plain" id="file-${i}">${Buffer.from(file).toString('base64')}</script>\n`,
  );
  await makeFolder(dirname(path));
  await writeWhole(path, [page.source, ...data, `<script type="module">${script}</script></html>\n`]);
}
