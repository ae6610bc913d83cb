// Flurry's PNG reader beside ffmpeg's, on random pictures of every colour type that ffmpeg writes.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { test } from 'node:test';
import { deflateSync } from 'node:zlib';
import { Random } from '../../src/core/random.js';
import { openPicture, readImage } from '../../src/formats/pictures/read.js';
import { bigEndian, chunk, SIGNATURE } from '../../src/render/png/container.js';
import { decode } from '../support/pictures.js';

const random = new Random(9);
const noise = (length) => Buffer.from(Array.from({ length }, () => random.draw() & 255));
const ffmpeg = (args, input) => execFileSync('ffmpeg', ['-loglevel', 'error', ...args.split(' '), '-'], { input });

function pngOf([width, height, depth, colorType, interlacing = 0], chunks) {
  const header = ['IHDR', bigEndian(width, height), Uint8Array.of(depth, colorType, 0, 0, interlacing)];
  return Buffer.concat([SIGNATURE, ...[header, ...chunks, ['IEND']].flatMap(([type, ...parts]) => chunk(type, parts))]);
}

for (const format of ['monob', 'gray', 'ya8', 'pal8', 'rgb24', 'rgba', 'gray16be', 'ya16be', 'rgb48be', 'rgba64be']) {
  test(`${format} is read as pngjs reads it, with every filter, interlaced or not`, async () => {
    for (const flags of ['-pred mixed', '-pred avg', '-pred paeth -flags +ildct']) {
      const width = 9 + (random.draw() % 20);
      const height = 9 + (random.draw() % 20);
      const source = `-f rawvideo -pix_fmt rgba64le -s ${width}x${height} -i -`;
      const file = ffmpeg(`${source} -pix_fmt ${format} ${flags} -c:v png -f image2pipe`, noise(8 * width * height));
      const image = await readImage(file);
      assert.deepEqual(image.pixels, decode(file).pixels, flags);
      if (format === 'rgba64be')
        assert.ok(ffmpeg('-i - -pix_fmt rgba64le -f rawvideo', file).equals(Buffer.from(image.pixels16.buffer)));
    }
  });
}

test('packed greys and palettes, and the one clear colour, are read as pngjs reads them', async () => {
  const rows = (bytes) => ['IDAT', deflateSync(Buffer.concat([0, 1, 2].flatMap(() => [Buffer.of(0), noise(bytes)])))];
  for (const file of [
    pngOf([7, 3, 2, 0], [rows(2)]),
    pngOf([7, 3, 4, 3], [['PLTE', noise(48)], ['tRNS', noise(5)], rows(4)]), // prettier-ignore
  ])
    assert.deepEqual((await readImage(file)).pixels, decode(file).pixels);
  const keyed = pngOf([2, 1, 8, 2], [['tRNS', Buffer.of(0, 1, 0, 2, 0, 3)], ['IDAT', deflateSync(Buffer.of(0, 1, 2, 3, 1, 2, 4))]]); // prettier-ignore
  assert.deepEqual([...(await readImage(keyed)).pixels], [1, 2, 3, 0, 1, 2, 4, 255]);
});

test('each kind of damage is an error', async () => {
  const whole = pngOf([2, 2, 8, 0], [['IDAT', deflateSync(Buffer.of(0, 1, 2, 0, 3, 4))]]);
  assert.equal((await readImage(Buffer.concat([whole, Buffer.from('\n')]))).width, 2);
  for (const [file, message] of [
    [pngOf([2, 3, 8, 0], [['IDAT', deflateSync(Buffer.of(0, 1, 2, 0, 3, 4))]]), /6 of the 9 bytes/],
    [pngOf([2, 2, 8, 0, 1], [['IDAT', deflateSync(Buffer.of(0, 1, 0, 2, 0, 3))]]), /6 of the 7 bytes/],
    [pngOf([2, 2, 8, 0], [['IDAT', deflateSync(Buffer.of(0, 1, 2, 5, 3, 4))]]), /unknown filter 5/],
    [pngOf([2, 2, 8, 0], [['IDAT', deflateSync(Buffer.alloc(1e7))]]), /damaged/],
    [pngOf([2, 2, 8, 0], []), /damaged/],
    [pngOf([1, 1, 8, 3], [['PLTE', noise(3)], ['IDAT', deflateSync(Buffer.of(0, 1))]]), /no colour 1/], // prettier-ignore
    [pngOf([1, 1, 3, 0], []), /header/],
    [whole.subarray(0, -12), /before its IEND/],
    [Buffer.from(whole).fill(7, 44, 45), /checksum/],
  ])
    await assert.rejects(readImage(file), { kind: 'input', message });
});

test("an APNG's frames are laid over each other, and cleared or undone, as its headers say", async () => {
  let sequence = 0;
  const frame = (x, pixels, disposal, blending) => [
    ['fcTL', bigEndian(sequence++, pixels.length / 4, 1, x, 0, 0x10004), Buffer.of(disposal, blending)],
    sequence === 1
      ? ['IDAT', deflateSync(Buffer.of(0, ...pixels))]
      : ['fdAT', bigEndian(sequence++), deflateSync(Buffer.of(0, ...pixels))],
  ];
  const RED = [255, 0, 0, 255];
  const HALF_BLUE = [0, 0, 255, 102];
  const CLEAR = [0, 0, 0, 0]; // prettier-ignore
  const frames = [
    frame(0, [...RED, ...RED], 0, 0),
    frame(1, HALF_BLUE, 2, 1),
    frame(0, HALF_BLUE, 1, 0),
    frame(1, CLEAR, 0, 1),
  ];
  const picture = await openPicture(pngOf([2, 1, 8, 6], [['acTL', bigEndian(4, 2)], ...frames.flat()]));
  assert.deepEqual(picture.timing, { seconds: [0.25, 0.25, 0.25, 0.25], plays: 2 });
  assert.deepEqual(
    [...picture.frames()].map(({ pixels }) => [...pixels]),
    [[...RED, ...RED], [...RED, 153, 0, 102, 255], [...HALF_BLUE, ...RED], [...CLEAR, ...RED]], // prettier-ignore
  );
});
