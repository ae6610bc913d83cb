import { test } from 'node:test';
import { builtInScene, createScene } from '../../../src/index.js';
import { rendererOn } from '../../../src/render/renderer.js';
import { assertWithin, decode, drawImage } from '../../support/pictures.js';

test('frames that the CPU draws ahead are those that it draws alone, whether or not the view moves', async () => {
  const size = { width: 40, height: 40 };
  for (const scene of [
    builtInScene('snowflakes'),
    await createScene({
      scene: 'fireworks',
      trails: 3,
      keyframes: [
        { frame: 0, zoom: 1 },
        { frame: 7, zoom: 3 },
      ],
      frames: 8,
    }),
  ]) {
    for await (const { index, data } of rendererOn(undefined).frames(scene, {
      ...size,
      frames: 3,
      stride: 2,
      format: 'rgba',
    }))
      await assertWithin(
        0,
        await drawImage(undefined, scene, { ...size, start: index }),
        { ...size, pixels: data },
        `frame ${index}`,
      );
  }
});

test('files that the CPU draws in pixels which it has used before are those that it draws alone', async () => {
  const size = { width: 200, height: 150 };
  for (const description of [
    { scene: 'snowflakes' },
    { scene: 'fireworks', title: 'Sparks', background: 'transparent' },
    { layers: [{ scene: 'snowflakes' }, { scene: 'fireworks' }] },
    { panels: [{ scene: 'rgb' }, { scene: 'fireworks' }, { scene: 'pattern' }] },
  ]) {
    const scene = await createScene(description);
    for await (const { index, data } of rendererOn(undefined).frames(scene, { ...size, frames: 6 })) {
      if (index % 5 > 0) continue;
      const alone = await drawImage(undefined, scene, { ...size, start: index });
      await assertWithin(0, alone, decode(data), `frame ${index} of ${JSON.stringify(description)}`);
    }
  }
});
