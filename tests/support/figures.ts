// Draws a description on the CPU, and gives what the figure says.
import { createScene } from '../../src/index.js';
import { figureOf } from '../../src/render/overlay/patches.js';
import { settleLayout } from '../../src/render/settle.js';
import { settledDescription } from '../../src/resolve/settled.js';
import { pixelOf } from '../../src/scene/view.js';
import { drawImage, pixelAt } from './pictures.js';

export const SIZE = { width: 400, height: 200 };

export async function look(description, frame = 0) {
  const scene = await createScene(description);
  const layout = await settleLayout(undefined, scene, SIZE);
  const { marks } = await figureOf(layout, frame);
  const image = await drawImage(undefined, scene, { ...SIZE, start: frame });
  return {
    scene,
    layout,
    marks,
    image,
    texts: marks.flatMap(({ text }) => text ?? []),
    keys: settledDescription(scene, layout),
    /** The pixel at a point of a panel's data. */
    at: (panel, x, y) => [...pixelAt(image, ...pixelOf(layout.viewAt(panel, frame), frame, [x, y, 0]).map(Math.floor))],
  };
}
