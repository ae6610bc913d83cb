import { test } from 'node:test';
import { createRenderer, createScene } from 'flurry-render';
import { expectPicture } from 'flurry-render/testing';

test('the first frame looks as it was approved', async () => {
  const renderer = await createRenderer();
  const frame = await renderer.frame(await createScene('scene.json'));
  renderer.dispose();
  await expectPicture(frame, 'approved/frame_0030.png');
});
