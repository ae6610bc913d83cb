import assert from 'node:assert/strict';
import { createScene } from '../../src/index.js';
import { rendererOn } from '../../src/render/renderer.js';
import { drawImage } from './pictures.js';

/** Draws a scene with a check on the GPU, and gives that picture, the CPU renderer's, and a way to pick. */
export async function proved(gpu, description, options = {}) {
  const renderer = rendererOn(gpu);
  const scene = await createScene(description, { renderer });
  const asked = { width: 48, ...options };
  const { check } = await renderer.frame(scene, { ...asked, format: 'rgba', check: true });
  assert.ok(check.passed, check.problem);
  return {
    scene,
    image: check.actual,
    onCpu: () => drawImage(undefined, scene, asked),
    pick: (at) => renderer.pick(scene, { ...asked, at }),
  };
}
