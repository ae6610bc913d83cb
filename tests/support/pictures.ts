import assert from 'node:assert/strict';
import { ReferenceScene } from '../../src/render/check.js';
import { layOut, settleLayout } from '../../src/render/settle.js';
import { PNG } from 'pngjs';
import { compareImages, describeComparison } from '../../src/core/compare.js';
import { writeEvidence } from '../../src/output/evidence.js';
import { rendererOn } from '../../src/render/renderer.js';
import { composeOne } from '../../src/resolve/compose.js';
import { circleLayer } from '../../src/styles/circles/layer.js';
import { referenceBackend } from '../../src/gpu/backend.js';
import { traceOf } from '../../src/scene/solids/trace.js';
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

export const circleScene = (name, circles) => composeOne(circleLayer(name, circles));

export const layerOf = (scene) => scene.panels[0].layers[0].layer;

/** What the scene's first pass draws: its circles, its particles or its aggregate. */
export const dataOf = (scene) => scene.panels[0].passes[0].pass.owner;

/** The scene of circles, with some things about them changed. */
export function withLayer(scene, changes) {
  return circleScene(scene.name, { ...dataOf(scene), ...changes });
}

export const layoutOf = (scene, size, options = {}) => layOut(undefined, scene, size, options);

export function traceIn({ panels: [{ layers, options }], background }) {
  return traceOf(
    layers.map(({ layer }) => layer.solids),
    options,
    background,
  );
}

/** The first layer's spheres, bonds and meshes, as the reference finds them. */
export const geometryOf = (scene, frame = 0) =>
  layerOf(scene).solids.open(referenceBackend(), () => undefined)({ frame, last: frame });

/** As the plain reference defines it. */
export async function referenceImage(scene, { width, height = width, start = 0, ...options }) {
  const reference = await ReferenceScene.open(scene);
  const { image } = await reference.draw(
    start,
    await settleLayout(undefined, scene, { width, height }, { start, ...options }),
  );
  reference.dispose();
  return image;
}

/** With no `gpu`, the CPU renderer draws. */
export async function drawImage(gpu, scene, options) {
  const { width, height, data } = await rendererOn(gpu).frame(scene, { ...options, format: 'rgba' });
  return { width, height, pixels: data };
}
