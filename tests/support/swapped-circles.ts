// Runs the drawing command on a scene that hands the GPU two overlapping circles in the wrong order.
import { drawScene } from '../../src/cli/draw.js';
import { withRenderer } from '../../src/cli/renderer.js';
import { sceneOfCircles, withLayer } from './pictures.js';

const red = [0.4, 0.5, 0, 0.3, 1, 0, 0, 0.5];
const blue = [0.6, 0.5, 0, 0.3, 0, 0, 1, 0.5];
const scenes = [
  [blue, red],
  [red, blue],
].map((circles) => sceneOfCircles(Float32Array.from(circles.flat())));
// Only the first to ask for its circles, which is the GPU, gets the wrong order.
const scene = withLayer(scenes[0], {
  initial: () => (scenes.length > 1 ? scenes.shift() : scenes[0]).layers[0].initial(),
});

process.exitCode = await withRenderer({ check: true }, (open) =>
  drawScene(
    scene,
    {
      check: true,
      start: 3,
      size: { width: 40, height: 40 },
      out: process.argv[2],
    },
    { open },
  ),
);
