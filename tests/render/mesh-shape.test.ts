// An isosurface's picture is compared with the exact outline and shading of a sphere.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { extractMesh, isosurfaceScene } from '../../src/index.js';
import { rendererOn } from '../../src/render/renderer.js';
import { lightOn, litLevel } from '../../src/render/lighting.js';
import { testGpu } from '../support/gpu.js';
import { drawImage, pixelAt } from '../support/pictures.js';

const gpu = await testGpu();

test('a ball is drawn as a disc, lit by its true normals', async () => {
  const fit = await extractMesh(rendererOn(gpu), { builtIn: 'sphere', resolution: 96 });
  const scene = isosurfaceScene(
    { builtIn: 'sphere', resolution: 96 },
    { color: '#808080', background: 'transparent', fit, occlusion: false },
  );
  for (const on of [gpu, undefined]) {
    const image = await drawImage(on, scene, { width: 128 });
    const radius = Math.sqrt(
      image.pixels.reduce((area, value, i) => area + (i % 4 === 3 ? value / 255 : 0), 0) / Math.PI,
    );
    assert.ok(radius > 20);
    for (let y = 0; y < 128; y++) {
      for (let x = 0; x < 128; x++) {
        const across = (x - 63.5) / radius;
        const up = (63.5 - y) / radius;
        const distance = Math.hypot(across, up);
        const [level, , , alpha] = pixelAt(image, x, y);
        if (Math.abs(distance - 1) * radius > 1) assert.equal(alpha, distance < 1 ? 255 : 0);
        if (distance > 0.9) continue;
        const normal = [across, up, Math.sqrt(1 - distance ** 2)];
        const { diffuse, glint } = lightOn(normal);
        const expected = 255 * litLevel(128 / 255, diffuse, glint);
        assert.ok(Math.abs(level - expected) < 3, `${level} at ${x}, ${y} should be ${expected}`);
      }
    }
  }
});
