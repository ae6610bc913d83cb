// Draws 200,000 points of a spiral into spiral.png.
import { writeFile } from 'node:fs/promises';
import { createRenderer, particleScene, type Frame } from 'flurry-render';

const angle = Float32Array.from({ length: 200_000 }, (_, i) => i / 8000);
const scatter = (i: number, salt: number) => Math.sin(i * salt) * Math.sin(i * i * salt);
const x = angle.map((turn, i) => turn * Math.cos(turn) + scatter(i, 1.3));
const y = angle.map((turn, i) => turn * Math.sin(turn) + scatter(i, 2.7));

const scene = await particleScene({ x, y, angle }, { color: 'angle', colormap: 'magma', legend: true });
const renderer = await createRenderer();
try {
  const frame: Frame = await renderer.frame(scene, { width: 800, height: 600 });
  await writeFile('spiral.png', frame.data);
} finally {
  renderer.dispose();
}
