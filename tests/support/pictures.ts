import assert from 'node:assert/strict';
import { ReferenceScene } from '../../src/render/check.js';
import { fitView } from '../../src/scene/fit.js';
import { PNG } from 'pngjs';
import { compareImages, describeComparison } from '../../src/core/compare.js';
import { writeEvidence } from '../../src/output/evidence.js';
import { rendererOn } from '../../src/render/renderer.js';
import { circleScene } from '../../src/scene/circles/circle-scene.js';
import { FLAT_LOOK } from '../../src/scene/circles/look.js';

export function decode(file) {
  const { width, height, data } = PNG.sync.read(Buffer.from(file));
  return { width, height, pixels: new Uint8Array(data) };
}

export function pixelAt({ width, pixels }, x, y) {
  return [...pixels.subarray(4 * (y * width + x), 4 * (y * width + x + 1))];
}

/** A failure leaves its pictures in test-output/. */
export async function assertWithin(tolerance, expected, actual, name) {
  const comparison = compareImages(expected, actual, { tolerance });
  if (comparison.differingPixels === 0) return;
  const pictures = await writeEvidence(`test-output/${name.replace(/\W+/g, '-')}`, expected, actual, { tolerance });
  assert.fail(`${name}: ${describeComparison(comparison)}; see ${pictures[2]}`);
}

/** `make(i)` gives [x, y, z, radius, red, green, blue, opacity]. */
export function makeCircles(count, make) {
  const circles = new Float32Array(8 * count);
  for (let i = 0; i < count; i++) circles.set(make(i), 8 * i);
  return circles;
}

export function sceneOfCircles(circles, look = FLAT_LOOK) {
  const state = { circles, velocities: new Float32Array(0), table: new Float32Array(0) };
  return circleScene('test', { look, count: circles.length / 8, stepsAt: () => 0, initial: () => state });
}

/** The scene with some of its first layer changed. */
export function withLayer(scene, changes) {
  return { ...scene, layers: [{ ...scene.layers[0], ...changes }] };
}

/** As the plain reference defines it. */
export async function referenceImage(scene, { width, height = width, start = 0, ...options }) {
  const reference = await ReferenceScene.open(scene);
  const { image } = await reference.draw(start, await fitView(scene, { width, height }, options));
  reference.dispose();
  return image;
}

/** With no `gpu`, the CPU renderer draws. */
export async function drawImage(gpu, scene, options) {
  const { width, height, data } = await rendererOn(gpu).frame(scene, { ...options, format: 'rgba' });
  return { width, height, pixels: data };
}
