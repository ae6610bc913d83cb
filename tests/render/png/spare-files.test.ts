import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { builtInScene, writeScene } from '../../../src/index.js';
import { withoutStamp } from '../../../src/output/stamp.js';
import { joinFile, recycleFile } from '../../../src/render/png/spare-files.js';
import { rendererOn } from '../../../src/render/renderer.js';
import { workspace } from '../../support/cli.js';
import { testGpu } from '../../support/gpu.js';

test('memory is used again only once it has been recycled, and only by one file', () => {
  const first = joinFile([Uint8Array.of(1, 2), Uint8Array.of(3)]);
  const second = joinFile([Uint8Array.of(4, 5, 6)]);
  assert.deepEqual([...first, ...second], [1, 2, 3, 4, 5, 6]);
  const foreign = new Uint8Array(9);
  for (const file of [first, first, foreign]) recycleFile(file);
  const [third, fourth] = [7, 8].map((byte) => joinFile([Uint8Array.of(byte)]));
  assert.equal(third.buffer, first.buffer);
  assert.deepEqual([...third, ...fourth, ...second, foreign[0]], [7, 8, 4, 5, 6, 0]);
});

test('the page shows every frame as it was written', () => {
  const { path, render } = workspace();
  assert.equal(render('--scene bouncingballs --frames 12 -s 64 --renderer gpu --html -o out').status, 0);
  const page = readFileSync(path('out/index.html'), 'utf8');
  for (let frame = 0; frame < 12; frame++) {
    const file = withoutStamp(readFileSync(path(`out/frame_${String(frame).padStart(4, '0')}.png`)));
    assert.ok(page.includes(file.toString('base64')), `frame ${frame}`);
  }
});

test("a program's frames have buffers of their own, with nothing of an earlier picture", async () => {
  const renderer = rendererOn(await testGpu());
  await writeScene(renderer, builtInScene('rand10k'), workspace().path('a.png'), { width: 256 });
  const { data } = await renderer.frame(builtInScene('rand10k'), { width: 128, format: 'png' });
  assert.equal(data.buffer.byteLength, data.length);
});
