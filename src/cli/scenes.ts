import { FIELDS } from '../compute/isosurface/fields.js';
import { OPTICAL_SCENES } from '../compute/photons/scenes.js';
import { listScenes } from '../resolve/circle-scenes.js';
import { EXIT, type ExitStatus } from './exit.js';
import { print, printJson, textTable } from './text.js';

export function scenes({ json }: { json?: boolean }): ExitStatus {
  const rows = listScenes().map(({ name, circles, animated, description }) => [
    name,
    circles.toLocaleString('en'),
    animated ? 'animated' : 'still',
    description,
  ]);
  const others = (command: string, list: readonly { name: string; description: string }[]) =>
    `\n\nFor \`render ${command}\`:\n${textTable(
      list.map(({ name, description }) => [name, description]),
      'll',
    )}`;
  if (json) printJson(listScenes());
  else
    print(
      textTable([['scene', 'circles', '', ''], ...rows], 'lrll') +
        others('isosurface', FIELDS) +
        others('photons', OPTICAL_SCENES),
    );
  return EXIT.done;
}
