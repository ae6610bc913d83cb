/** The page before its script fills it in. Nothing of the user's is written here. */
import { MAX_SIDE } from '../core/image.js';

const buttonsFor = (kind: string) => `
    <button id="${kind}-copy" aria-label="Copy ${kind}" title="Copy this ${kind}">Copy</button>
    <button id="${kind}-up" aria-label="Move ${kind} up" title="Draw this ${kind} earlier">↑</button>
    <button id="${kind}-down" aria-label="Move ${kind} down" title="Draw this ${kind} later">↓</button>
    <button id="${kind}-remove" aria-label="Remove ${kind}" title="Remove this ${kind}">✕</button>`;

export function viewerPage(token: string): string {
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Flurry</title>
<link rel="icon" href="data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 8 8'%3E%3Ccircle cx='3' cy='5' r='3' fill='%232f6db5'/%3E%3Ccircle cx='5.5' cy='2.5' r='2.4' fill='%23f08a24' opacity='.85'/%3E%3C/svg%3E">
<link rel="stylesheet" href="/${token}/style.css">
<script type="module" src="/${token}/page.js"></script>
<header>
  <h1 id="title">Flurry</h1>
  <p id="status" role="status">Loading…</p>
  <button id="undo" title="Ctrl-Z" disabled>Undo</button>
  <button id="redo" title="Ctrl-Shift-Z" disabled>Redo</button>
  <button id="reset" title="Reset the view (R)">Reset view</button>
  <button id="save-scene">Save scene</button>
  <button id="save">Save PNG</button>
  <button id="copy" class="main">Copy command</button>
</header>
<main>
  <div id="stage" tabindex="0" role="application" aria-label="The picture. Arrow keys turn or pan it, plus and minus zoom, R resets, Enter names the particle in the middle, and space plays.">
    <canvas id="picture"></canvas>
    <div id="tip" hidden></div>
    <p id="problem" role="alert" hidden></p>
  </div>
  <section id="picked" aria-live="polite" hidden></section>
  <div id="player">
    <button id="back" aria-label="Previous frame" title="Previous frame (,)">‹</button>
    <button id="play" title="Space">Play</button>
    <button id="next" aria-label="Next frame" title="Next frame (.)">›</button>
    <div id="timeline"><input id="frame" type="range" min="0" value="0" aria-label="Frame"><div id="marks"></div></div>
    <output id="place"></output>
    <button id="keyframe" title="Set a keyframe of this view, or remove it (K)">◆ Keyframe</button>
  </div>
</main>
<aside>
  <p id="stale" role="alert" hidden></p>
  <section>
    <div class="tools"><select id="panel" aria-label="Panel"></select>${buttonsFor('panel')}</div>
    <ul id="layers"></ul>
    <div class="tools"><select id="add" aria-label="Add layer"></select>${buttonsFor('layer')}</div>
  </section>
  <div id="fields"></div>
  <ul id="warnings"></ul>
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
:root { color-scheme: light dark; --paper: #fbfbfc; --field: #fff; --ink: #1f242b; --quiet: #626b78; --rule: #dfe2e7; --well: #eceef1; --accent: #2f6db5; --bad: #b3261e; --doubt: #7a5200; --mark: #d9730d }
@media (prefers-color-scheme: dark) { :root { --paper: #1b1e23; --field: #252930; --ink: #e6e8eb; --quiet: #9aa3af; --rule: #343943; --well: #121418; --accent: #3f7cc4; --bad: #ff8a80; --doubt: #e3b85c } }
* { box-sizing: border-box; margin: 0; min-width: 0 }
[hidden], ul:empty { display: none !important }
body { display: grid; grid-template: auto minmax(0, 1fr) / 1fr 320px; height: 100dvh; background: var(--paper); color: var(--ink); font: 13px/1.4 system-ui, sans-serif; accent-color: var(--accent) }
header { grid-column: 1 / -1; display: flex; flex-wrap: wrap; align-items: center; gap: 8px; padding: 8px 14px; border-bottom: 1px solid var(--rule) }
h1 { font-size: 14px; max-width: 50%; margin-right: 6px }
h1, #status { overflow: hidden; white-space: nowrap; text-overflow: ellipsis }
#status { flex: 1 1 0; color: var(--quiet); font-variant-numeric: tabular-nums }
button, input, select { font: inherit; color: inherit }
button, select, input:is([type=text], [type=number]) { height: 28px; padding: 0 8px; border: 1px solid var(--rule); border-radius: 6px; background: var(--field) }
button { padding: 0 12px; cursor: pointer; white-space: nowrap }
button:enabled:hover { border-color: var(--quiet) }
button:disabled { opacity: .45; cursor: default }
button.main { background: var(--accent); border-color: var(--accent); color: #fff; min-width: 74px }
:focus-visible { outline: 2px solid var(--ink); outline-offset: 1px }
main { position: relative; display: flex; flex-direction: column; min-height: 0 }
#stage { position: relative; flex: 1; overflow: hidden; background: var(--well); touch-action: none; user-select: none; cursor: grab }
#stage:focus-visible::after { content: ''; position: absolute; inset: 0; border: 2px solid var(--accent) }
canvas { position: absolute; inset: 0; margin: auto; background: repeating-conic-gradient(#e4e4e4 0 25%, #fff 0 50%) 0 0 / 16px 16px }
body[aria-busy=true] header { box-shadow: 0 2px var(--accent); transition: box-shadow 0s .5s; z-index: 1 }
#tip, #problem, #picked { position: absolute; z-index: 1; padding: 8px 10px; border: 1px solid var(--rule); border-radius: 8px; background: var(--field); box-shadow: 0 4px 16px #0003; pointer-events: none }
#tip { max-width: 280px; font-size: 12px }
#problem { top: 12px; inset-inline: 12px; width: fit-content; margin: auto; color: var(--bad); white-space: pre-wrap }
dl { display: grid; grid-template-columns: auto 1fr; gap: 0 12px; margin-top: 4px; font-variant-numeric: tabular-nums; overflow-wrap: anywhere }
dt, #hint, label span, output, .quiet { color: var(--quiet) }
#player { display: flex; align-items: center; gap: 6px; padding: 8px 14px; border-top: 1px solid var(--rule) }
#play { width: 64px }
#player button { flex: none }
#timeline { position: relative; flex: 1; display: flex; margin: 0 8px }
#frame { flex: 1 }
#marks { position: absolute; inset: -12px 8px auto }
#marks .key { position: absolute; translate: -50%; height: 14px; line-height: 1; color: var(--mark) }
button.key { width: 20px; padding: 0; border: 0; background: none; color: var(--rule); font-size: 12px }
button.key[aria-pressed=mixed] { color: var(--quiet) }
button.key[aria-pressed=true], #keyframe[aria-pressed=true] { color: var(--mark) }
output { font-variant-numeric: tabular-nums; white-space: nowrap }
aside { overflow-y: auto; border-left: 1px solid var(--rule) }
details, aside section, #hint, #warnings, #stale { padding: 10px 14px; border-bottom: 1px solid var(--rule) }
#hint { border: 0; font-size: 12px }
#picked { top: 12px; left: 12px; max-width: 260px; max-height: 50%; overflow-y: auto; font-size: 12px; pointer-events: auto }
#picked dl { margin-bottom: 8px }
ul { list-style: none; padding: 0 }
#warnings, #stale { color: var(--doubt); font-size: 12px; overflow-wrap: anywhere }
.tools { display: flex; gap: 4px }
.tools select { flex: 1 }
.tools button { flex: none; padding: 0 8px }
#layers { margin: 8px 0 }
#layers li { display: flex; align-items: center; gap: 6px }
#layers input { flex: none }
#layers button { flex: 1; padding: 0 6px; overflow: hidden; border-color: transparent; background: none; text-align: left; text-overflow: ellipsis }
#layers button[aria-pressed=true] { background: var(--accent); color: #fff }
summary { font-weight: 600; cursor: pointer }
.field { display: grid; grid-template-columns: 1fr 20px; align-items: center; margin-top: 6px }
.field label, dialog label { display: grid; grid-template-columns: 92px 1fr; align-items: center; gap: 8px }
.field input[type=range] { grid-column: 1 / -1; margin-top: 6px }
.switch { display: inline-block; width: 50%; margin-top: 8px }
.switch label { display: flex; align-items: center; gap: 8px }
[aria-invalid=true] { border-color: var(--bad) !important; outline-color: var(--bad) }
code { display: block; margin-top: 6px; font: 11.5px/1.45 ui-monospace, monospace; white-space: pre-wrap; overflow-wrap: anywhere; user-select: all }
dialog label { margin-top: 6px }
dialog { margin: auto; padding: 18px; width: 260px; border: 1px solid var(--rule); border-radius: 10px; background: var(--paper); color: inherit }
dialog h2 { font-size: 14px; margin-bottom: 10px }
dialog div { margin-top: 14px; text-align: right }
@media (max-width: 720px) {
  body { grid-template: auto minmax(0, 3fr) minmax(0, 2fr) / 1fr }
  header { gap: 4px; padding: 8px }
  header button { flex: 1 1 auto; padding: 0 4px; font-size: 11px }
  #status { flex-basis: 45%; min-width: calc(100% - 200px) }
  h1 { width: 180px }
  #place { display: none }
  aside { border-left: 0; border-top: 1px solid var(--rule) }
}
`;
