/** The viewer's page. */
import type { AboutViewer, News } from '../protocol.js';
import { stateInAddress, throttled, writeAddress } from './address.js';
import { askJson, followNews } from './connection.js';
import { element, part } from './elements.js';
import { addFields } from './fields.js';
import { addGestures, Mover } from './gestures.js';
import { Layers } from './layers.js';
import { Painter } from './painter.js';
import { Picker } from './picker.js';
import { Player } from './player.js';
import { addSaving } from './saving.js';
import { isSame, Store } from './store.js';

const LARGEST_SHOWN = 4096;
const LOST = 'The server does not answer. Is render view still running, and any ssh tunnel open?';
const LAST_GOOD = 'Until that is mended, the last good picture is shown, saved and copied.';
const TURNING_HINT = 'Drag to turn, shift-drag to pan, and scroll or pinch to zoom.';
const PANNING_HINT = 'Drag to pan, and scroll or pinch to zoom.';

const firstNews = await askJson<News>('news');
let about = await askJson<AboutViewer>('about');
let isLost = false;
let savingProblem: string | undefined;

const stage = part('stage');
const store = new Store({ ...stateInAddress(about.scene), place: { panel: 0, layer: 0 } });
const painter = new Painter(store);
const mover = new Mover(store, painter);
const picker = new Picker(painter, mover);
const layers = new Layers(store, painter);
new Player(store, painter, about.fps);
layers.offer(about.inputs);
addFields(about.controls, store, painter, mover);
addGestures(mover, (pixel) => void picker.keep(pixel));
addSaving(painter, about.title, (message) => {
  savingProblem = message;
  show();
});

const densityFor = ({ width, height }: DOMRect) => Math.min(devicePixelRatio, LARGEST_SHOWN / Math.max(width, height));

function fitCanvas(): void {
  const size = painter.shown?.answer.size;
  if (!size) return;
  const room = stage.getBoundingClientRect();
  const isGiven = (store.state.scene.size ?? store.state.scene.printSize) !== undefined;
  const scale = Math.min(room.width / size.width, room.height / size.height, isGiven ? 1 : 1 / densityFor(room));
  Object.assign(part('picture').style, { width: `${scale * size.width}px`, height: `${scale * size.height}px` });
}

/** Gives the picture one pixel for each of the screen's, unless the scene has a size. */
function resize(): void {
  const room = stage.getBoundingClientRect();
  const pixelsIn = (side: number) => Math.max(1, Math.floor(side * densityFor(room)));
  painter.resize({ width: pixelsIn(room.width), height: pixelsIn(room.height) });
  fitCanvas();
}

function show(): void {
  const { shown, details, isAtRest } = painter;
  const isSilent = isLost || painter.hasNoAnswer;
  const refusal = painter.refusal && shown ? `${painter.refusal}\n${LAST_GOOD}` : painter.refusal;
  const problem = isSilent ? LOST : (about.problem ?? refusal ?? savingProblem ?? '');
  const { size, milliseconds = 0 } = shown?.answer ?? {};
  const summary = size && `${size.width} × ${size.height} · ${Math.round(milliseconds)} ms · ${about.adapter}`;
  if (part('problem').textContent !== problem) part('problem').textContent = problem;
  part('problem').hidden = problem === '';
  part('status').textContent = isSilent ? 'Not connected' : (summary ?? 'Loading…');
  part('undo', 'button').disabled = !store.canUndo;
  part('redo', 'button').disabled = !store.canRedo;
  part('hint').textContent =
    `${mover.viewport?.canTurn ? TURNING_HINT : PANNING_HINT} Point at a row, and click to keep it.`;
  part('stale').hidden = about.stale === undefined;
  part('stale').textContent = `${about.stale} has changed since it was read. Start the viewer again to see that.`;
  document.body.ariaBusy = String(!isAtRest);
  stage.dataset.quality = isAtRest ? 'final' : 'draft';
  fitCanvas();
  if (!isAtRest) return;
  writeAddress(store.state, about.scene);
  if (part('command').textContent !== details?.command) part('command').textContent = details?.command ?? '';
  part('warnings').replaceChildren(...(details?.warnings ?? []).map((warning) => element('li', {}, warning)));
}

painter.listen(show);
store.listen(throttled(() => writeAddress(store.state, about.scene)));
store.listen(() => (savingProblem = undefined));
document.title = `${about.title} – Flurry`;
part('title').textContent = about.title;
part('reset').addEventListener('click', () => mover.reset());
part('undo').addEventListener('click', () => store.undo());
part('redo').addEventListener('click', () => store.redo());
new ResizeObserver(resize).observe(stage);
window.addEventListener('resize', resize);
window.addEventListener('hashchange', ({ newURL }) => store.edit(stateInAddress(about.scene, newURL)));
window.addEventListener('keydown', (event) => {
  const key = event.key.toLowerCase();
  // Text that has not been entered yet has the browser's own undo.
  const isTyping = (event.target as HTMLElement).dataset.typing !== undefined;
  if (isTyping || !(event.ctrlKey || event.metaKey) || !/^[zy]$/.test(key)) return;
  event.preventDefault();
  if (key === 'y' || event.shiftKey) store.redo();
  else store.undo();
});

void followNews(firstNews, {
  lost() {
    isLost = true;
    show();
  },
  answered({ isWorking }) {
    // A request that the server does not know of will never be answered.
    const isStranded = painter.hasNoAnswer ? painter.isAtRest : isLost && !isWorking && !painter.isAtRest;
    const wasLost = isLost;
    isLost = false;
    if (isStranded) painter.redraw();
    else if (wasLost) show();
  },
  changed(news) {
    // The file's new scene is one more edit, so undo brings back those that it replaces.
    const { scene } = isSame(news.scene, about.scene) ? store.state : news;
    about = news;
    layers.offer(news.inputs);
    store.edit({ scene });
    painter.redraw();
  },
});
