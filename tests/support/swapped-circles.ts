// Runs the drawing command on a scene that hands the GPU two overlapping circles in the wrong order.
import { printOutcome } from '../../src/cli/draw.js';
import { runScene } from '../../src/output/run.js';
import { withRenderer } from '../../src/cli/renderer.js';
import { dataOf, sceneOfCircles, withLayer } from './pictures.js';

const red = [0.4, 0.5, 0, 0.3, 1, 0, 0, 0.5];
const blue = [0.6, 0.5, 0, 0.3, 0, 0, 1, 0.5];
const scenes = [
  [blue, red],
  [red, blue],
].map((circles) => sceneOfCircles(Float32Array.from(circles.flat())));
// Only the first to ask for its circles, which is the GPU, gets the wrong order.
const scene = withLayer(scenes[0], {
  initial: () => dataOf(scenes.length > 1 ? scenes.shift() : scenes[0]).initial(),
});

const options = { check: true, start: 3, width: 40, out: process.argv[2] };
process.exitCode = printOutcome(await withRenderer(options, (open) => runScene(open, scene, options)), {});
