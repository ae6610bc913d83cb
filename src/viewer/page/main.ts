/** The viewer's page. */
import type { About } from '../protocol.js';
import { element, part } from './elements.js';
import { addGestures } from './gestures.js';
import { Panel } from './panel.js';
import { Picker } from './picker.js';
import { Player } from './player.js';
import { ask, askPicture, Session } from './session.js';

const LARGEST_SHOWN = 4096;
const LOST = 'The server does not answer. Is render view still running, and any ssh tunnel open?';
const HINTS = {
  orbit: 'Drag to turn, shift-drag to pan, and scroll or pinch to zoom.',
  pan: 'Drag to pan, and scroll or pinch to zoom.',
  none: '',
};

const about = (await (await ask('about')).json()) as About;
const [canvas, stage] = [part('picture', 'canvas'), part('stage')];

function showProblem(message: string): void {
  Object.assign(part('problem'), { textContent: message, hidden: message === '' });
}

const session: Session = new Session({
  shown(answer, picture, isDraft) {
    Object.assign(canvas, { width: picture.width, height: picture.height }).getContext('2d')?.drawImage(picture, 0, 0);
    Object.assign(stage.dataset, { drag: answer.drag, quality: isDraft ? 'draft' : 'final' });
    showProblem('');
    picker?.hide();
    player.show(answer, isDraft);
    part('command').textContent = answer.command;
    if (isDraft) return;
    panel.showChoices(answer.choices);
    part('reset').hidden = answer.drag === 'none';
    part('hint').textContent =
      `${HINTS[answer.drag]}${about.canPick ? ' Point at a particle for its row, and click to keep it.' : ''}`;
    part('warnings').replaceChildren(...answer.warnings.map((warning) => element('li', {}, warning)));
  },
  refused(message, field) {
    player.pause();
    if (!panel.showFault(field, message)) showProblem(message);
  },
  status(status) {
    const { size, last } = session;
    document.body.ariaBusy = String(status === 'busy');
    part('status').textContent = {
      busy: 'Loading…',
      lost: 'Not connected',
      ready: `${size.width} × ${size.height} · ${Math.round(last?.milliseconds ?? 0)} ms · ${about.adapter}`,
    }[status];
    if (status !== 'lost') return;
    player.pause();
    showProblem(LOST);
  },
});
const [panel, player, picker] = [
  new Panel(about.controls, session),
  new Player(session, about.fps),
  about.canPick ? new Picker(session) : undefined,
];

document.title = `${about.title} – Flurry`;
part('title').textContent = about.title;
part('player').hidden = about.frames < 2;
addGestures(session, (place) => void picker?.keep(place));
part('reset').addEventListener('click', () => session.resetView());

/** One pixel of the picture for each of the screen's, unless the command gave a size. */
function resize(): void {
  const room = stage.getBoundingClientRect();
  const density = Math.min(devicePixelRatio, LARGEST_SHOWN / Math.max(room.width, room.height));
  const size = about.size ?? {
    width: Math.max(1, Math.floor(room.width * density)),
    height: Math.max(1, Math.floor(room.height * density)),
  };
  const scale = Math.min(room.width / size.width, room.height / size.height, about.size ? 1 : 1 / density);
  Object.assign(canvas.style, { width: `${scale * size.width}px`, height: `${scale * size.height}px` });
  if (size.width === session.size.width && size.height === session.size.height) return;
  session.size = size;
  void session.redraw(true);
}
new ResizeObserver(resize).observe(stage);
window.addEventListener('resize', resize);

async function copyCommand(): Promise<void> {
  const [button, command] = [part('copy'), part('command')];
  const isCopied = await navigator.clipboard.writeText(command.textContent).then(
    () => true,
    () => false,
  );
  if (!isCopied) {
    command.parentElement?.setAttribute('open', '');
    command.scrollIntoView();
    getSelection()?.selectAllChildren(command);
  }
  button.style.width = `${button.offsetWidth}px`;
  button.textContent = isCopied ? 'Copied' : 'Selected';
  window.setTimeout(() => (button.textContent = 'Copy command'), 1500);
}
part('copy').addEventListener('click', () => void copyCommand());

const [dialog, width, height] = [part('saving', 'dialog'), part('width', 'input'), part('height', 'input')];

async function savePicture(): Promise<void> {
  const { png } = await askPicture({
    ...session.state,
    tab: `${session.tab} saving`,
    width: width.valueAsNumber,
    height: height.valueAsNumber,
  });
  const href = URL.createObjectURL(png);
  element('a', { href, download: `${about.title.replace(/\..*/s, '')}.png` }).click();
  window.setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
part('save').addEventListener('click', () => {
  [width.valueAsNumber, height.valueAsNumber, dialog.returnValue] = [session.size.width, session.size.height, ''];
  dialog.showModal();
});
width.addEventListener(
  'input',
  () => (height.value = String(Math.round((Number(width.value) * session.size.height) / session.size.width))),
);
dialog.addEventListener('close', () => {
  if (dialog.returnValue === 'save') savePicture().catch((error: unknown) => showProblem(String(error)));
});
