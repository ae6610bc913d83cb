// Runs the drawing command on a scene that hands the GPU two overlapping circles in the wrong order.
import { drawScene } from '../../src/cli/draw.js';
import { sceneOfCircles } from './pictures.js';

const red = [0.4, 0.5, 0, 0.3, 1, 0, 0, 0.5];
const blue = [0.6, 0.5, 0, 0.3, 0, 0, 1, 0.5];
const scenes = [
  [blue, red],
  [red, blue],
].map((circles) => sceneOfCircles(Float32Array.from(circles.flat())));
const scene = { ...scenes[0], script: { ...scenes[0].script, onCpu: scenes[1].script.onCpu } };

process.exitCode = await drawScene(scene, {
  check: true,
  start: 3,
  size: { width: 40, height: 40 },
  out: process.argv[2],
});
