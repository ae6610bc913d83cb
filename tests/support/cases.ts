// Ways to ask what Flurry makes of the small files in fixtures/cases/.
import assert from 'node:assert/strict';
import { openTrajectory } from '../../src/scene/rows/open.js';
import { fileScene } from '../../src/index.js';
import { rounded } from './formats.js';
import { geometryOf } from './pictures.js';
import { readAll } from './tables.js';

export const casesIn = (folder) => (name) => `fixtures/cases/${folder}/${name}`;

/** One column of one frame, with numbers rounded to three places and missing values as null. */
export async function column(paths, name, options = {}, frame = 0) {
  const { frames } = await readAll(paths, [name], options);
  assert.ok(name in frames[frame], `there is no column ${name}`);
  return rounded(frames[frame][name]);
}

export async function frameAt(paths, index = 0, options = {}) {
  return (await openTrajectory(paths, options)).frame(index, new Map());
}

export async function choicesFor(paths, options = {}) {
  return (await fileScene(paths, options)).choices({ width: 512, height: 512 });
}

/** The sticks that a picture has, as sorted pairs of the rows that it draws. */
export async function sticksOf(paths, options = {}, frame = 0) {
  const scene = await fileScene(paths, options);
  const pairs = (await geometryOf(scene, frame)).bonds?.pairs ?? [];
  return Array.from({ length: pairs.length / 2 }, (_, i) =>
    [pairs[2 * i], pairs[2 * i + 1]].sort((a, b) => a - b).join('-'),
  ).sort();
}

export const secondsAt = (text) => Date.parse(`${text}Z`) / 1000;
