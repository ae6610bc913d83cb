import { listScenes } from '../index.js';
import { EXIT, type ExitStatus } from './exit.js';
import { print, printJson, table } from './text.js';

export function scenes({ json }: { json?: boolean }): ExitStatus {
  const rows = listScenes().map(({ name, circles, animated, description }) => [
    name,
    circles.toLocaleString('en'),
    animated ? 'animated' : 'still',
    description,
  ]);
  if (json) printJson(listScenes());
  else print(table([['scene', 'circles', '', ''], ...rows], 'lrll'));
  return EXIT.done;
}
