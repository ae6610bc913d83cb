/** Copies the command, and saves the scene or the picture. Each waits until the picture is that of every edit so far. */
import { askPicture } from './connection.js';
import { element, part } from './elements.js';
import type { Painter } from './painter.js';

function download(contents: Blob, name: string): void {
  const href = URL.createObjectURL(contents);
  element('a', { href, download: name }).click();
  window.setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

async function copyCommand(text: string): Promise<void> {
  const button = part('copy');
  const command = part('command');
  const isCopied = await navigator.clipboard.writeText(text).then(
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

export function addSaving(painter: Painter, title: string, onProblem: (message: string) => void): void {
  const name = title.replace(/\..*/s, '') || 'scene';
  const dialog = part('saving', 'dialog');
  const width = part('width', 'input');
  const height = part('height', 'input');
  const run = (act: () => Promise<void> | void) =>
    void painter
      .until('isAtRest')
      .then(act)
      .catch((error: unknown) => onProblem((error as Error).message));

  /** Returns the shown picture's details. After a refused edit that may be a draft, which came with none. */
  async function details() {
    const { shown } = painter;
    if (!shown) throw new Error('There is no picture yet.');
    const found = shown.answer.details ?? (await askPicture('draw', { ...shown.request })).answer.details;
    return found as NonNullable<typeof found>;
  }

  async function savePicture(): Promise<void> {
    if (!painter.shown) return;
    const to = { width: width.valueAsNumber, height: height.valueAsNumber };
    download((await askPicture('export', { ...painter.shown.request, to })).png, `${name}.png`);
  }

  async function saveScene(): Promise<void> {
    const text = `${JSON.stringify((await details()).saved, undefined, 2)}\n`;
    download(new Blob([text], { type: 'application/json' }), `${name}.json`);
  }

  part('copy').addEventListener('click', () => run(async () => copyCommand((await details()).command)));
  part('save-scene').addEventListener('click', () => run(saveScene));
  part('save').addEventListener('click', () => {
    width.value = String(painter.shown?.answer.size.width);
    height.value = String(painter.shown?.answer.size.height);
    dialog.returnValue = '';
    dialog.showModal();
  });
  width.addEventListener('input', () => {
    const size = painter.shown?.answer.size;
    if (size) height.value = String(Math.round((Number(width.value) * size.height) / size.width));
  });
  dialog.addEventListener('close', () => {
    if (dialog.returnValue === 'save') run(savePicture);
  });
}
