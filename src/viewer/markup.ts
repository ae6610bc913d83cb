/** The page before its script fills it in. Nothing of the user's is written here. */
import { MAX_SIDE } from '../core/image.js';

export function viewerPage(token: string): string {
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Flurry</title>
<link rel="icon" href="data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 8 8'%3E%3Ccircle cx='3' cy='5' r='3' fill='%232f6db5'/%3E%3Ccircle cx='5.5' cy='2.5' r='2.4' fill='%23f08a24' opacity='.85'/%3E%3C/svg%3E">
<link rel="stylesheet" href="/${token}/style.css">
<script type="module" src="/${token}/page/main.js"></script>
<header>
  <h1 id="title">Flurry</h1>
  <p id="status" role="status">Loading…</p>
  <button id="reset" title="Reset the view (R)">Reset view</button>
  <button id="save">Save PNG</button>
  <button id="copy" class="main">Copy command</button>
</header>
<main>
  <div id="stage" tabindex="0" role="application" aria-label="The picture. Arrow keys turn or pan it, plus and minus zoom, R resets, Enter names the particle in the middle, and space plays.">
    <canvas id="picture"></canvas>
    <div id="tip" hidden></div>
    <p id="problem" role="alert" hidden></p>
  </div>
  <div id="player" hidden>
    <button id="back" aria-label="Previous frame" title="Previous frame (,)">‹</button>
    <button id="play" title="Space">Play</button>
    <button id="next" aria-label="Next frame" title="Next frame (.)">›</button>
    <input id="frame" type="range" min="0" value="0" aria-label="Frame">
    <output id="place"></output>
  </div>
</main>
<aside>
  <section id="picked" aria-live="polite" hidden></section>
  <ul id="warnings"></ul>
  <div id="panel"></div>
  <details><summary>Command</summary><code id="command"></code></details>
  <p id="hint"></p>
</aside>
<dialog id="saving">
  <form method="dialog">
    <h2>Save PNG</h2>
    <label>Width <input id="width" type="number" min="1" max="${MAX_SIDE}" required></label>
    <label>Height <input id="height" type="number" min="1" max="${MAX_SIDE}" required></label>
    <div><button value="save" class="main">Save</button> <button value="" formnovalidate>Cancel</button></div>
  </form>
</dialog>
</html>
`;
}

export const VIEWER_STYLE = `
:root { color-scheme: light dark; --paper: #fbfbfc; --field: #fff; --ink: #1f242b; --quiet: #626b78; --rule: #dfe2e7; --well: #eceef1; --accent: #2f6db5; --bad: #b3261e; --doubt: #7a5200 }
@media (prefers-color-scheme: dark) { :root { --paper: #1b1e23; --field: #252930; --ink: #e6e8eb; --quiet: #9aa3af; --rule: #343943; --well: #121418; --accent: #3f7cc4; --bad: #ff8a80; --doubt: #e3b85c } }
* { box-sizing: border-box; margin: 0; min-width: 0 }
[hidden], ul:empty, .fault:empty { display: none !important }
body { display: grid; grid-template: auto minmax(0, 1fr) / 1fr 300px; height: 100dvh; background: var(--paper); color: var(--ink); font: 13px/1.4 system-ui, sans-serif; accent-color: var(--accent) }
header { grid-column: 1 / -1; display: flex; flex-wrap: wrap; align-items: center; gap: 8px; padding: 8px 14px; border-bottom: 1px solid var(--rule) }
h1 { font-size: 14px; max-width: 50%; margin-right: 6px }
h1, #status { overflow: hidden; white-space: nowrap; text-overflow: ellipsis }
#status { flex: 1 1 0; color: var(--quiet); font-variant-numeric: tabular-nums }
button, input, select { font: inherit; color: inherit }
button, select, input:is([type=text], [type=number]) { height: 28px; padding: 0 8px; border: 1px solid var(--rule); border-radius: 6px; background: var(--field) }
button { padding: 0 12px; cursor: pointer; white-space: nowrap }
button:hover { border-color: var(--quiet) }
button.main { background: var(--accent); border-color: var(--accent); color: #fff; min-width: 74px }
:focus-visible { outline: 2px solid var(--accent); outline-offset: -2px }
main { display: flex; flex-direction: column; min-height: 0 }
#stage { position: relative; flex: 1; overflow: hidden; background: var(--well); touch-action: none; user-select: none }
#stage[data-drag=orbit], #stage[data-drag=pan] { cursor: grab }
#stage:focus-visible::after { content: ''; position: absolute; inset: 0; border: 2px solid var(--accent) }
canvas { position: absolute; inset: 0; margin: auto; background: repeating-conic-gradient(#e4e4e4 0 25%, #fff 0 50%) 0 0 / 16px 16px }
body[aria-busy=true] header { border-bottom-color: var(--accent); box-shadow: 0 1px var(--accent); z-index: 1 }
#tip, #problem { position: absolute; z-index: 1; padding: 8px 10px; border: 1px solid var(--rule); border-radius: 8px; background: var(--field); box-shadow: 0 4px 16px #0003; pointer-events: none }
#tip { max-width: 280px; font-size: 12px }
#problem { top: 12px; inset-inline: 12px; width: fit-content; margin: auto; color: var(--bad); white-space: pre-wrap }
dl { display: grid; grid-template-columns: auto 1fr; gap: 0 12px; margin-top: 4px; font-variant-numeric: tabular-nums; overflow-wrap: anywhere }
dt, #hint, label span, output { color: var(--quiet) }
#player { display: flex; align-items: center; gap: 6px; padding: 8px 14px; border-top: 1px solid var(--rule) }
#play { width: 64px }
#frame { flex: 1; margin: 0 8px }
output { font-variant-numeric: tabular-nums; white-space: nowrap }
aside { overflow-y: auto; border-left: 1px solid var(--rule) }
details, #picked, #hint, ul { padding: 10px 14px; border-bottom: 1px solid var(--rule) }
#hint { border: 0; font-size: 12px }
#picked { max-height: 40%; overflow-y: auto }
#picked dl { margin-bottom: 8px }
ul { list-style: none; color: var(--doubt); font-size: 12px; overflow-wrap: anywhere }
summary { font-weight: 600; cursor: pointer }
label { display: grid; grid-template-columns: 84px 1fr; align-items: center; gap: 8px; margin-top: 6px }
label.switch { display: inline-flex; width: 50%; margin-top: 8px }
label input[type=range] { grid-column: 1 / -1 }
[aria-invalid=true] { border-color: var(--bad) !important; outline-color: var(--bad) }
.fault, code { display: block; margin-top: 6px; font: 11.5px/1.45 ui-monospace, monospace; white-space: pre-wrap; overflow-wrap: anywhere }
.fault { color: var(--bad) }
code { user-select: all }
dialog { margin: auto; padding: 18px; width: 260px; border: 1px solid var(--rule); border-radius: 10px; background: var(--paper); color: inherit }
dialog h2 { font-size: 14px; margin-bottom: 10px }
dialog div { margin-top: 14px; text-align: right }
@media (max-width: 720px) {
  body { grid-template: auto minmax(0, 3fr) minmax(0, 2fr) / 1fr }
  #status { flex-basis: 45% }
  aside { border-left: 0; border-top: 1px solid var(--rule) }
}
`;
