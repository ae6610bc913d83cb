import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { test } from 'node:test';
import { deflateSync } from 'node:zlib';
import { readImage } from '../../src/formats/pictures/read.js';
import { bigEndian, chunk, SIGNATURE } from '../../src/render/png/container.js';
import { workspace } from '../support/cli.js';

const path = workspace().path('picture');

async function read(...parts) {
  writeFileSync(path, Buffer.concat(parts.map((part) => Buffer.from(part))));
  return [...(await readImage(path)).pixels];
}

function png(depth, type, row, extra = [], width = 2) {
  const header = chunk('IHDR', [bigEndian(width, 1), Uint8Array.of(depth, type, 0, 0, 0)]);
  return [
    SIGNATURE,
    ...header,
    ...extra,
    ...chunk('IDAT', [deflateSync(Uint8Array.of(0, ...row))]),
    ...chunk('IEND', []),
  ];
}

const BLACK_THEN_WHITE = [0, 0, 0, 255, 255, 255, 255, 255];

test('every colour type of PNG and every form of PPM gives the same pixels', async () => {
  for (const parts of [
    png(1, 0, [0b01000000]),
    png(8, 0, [0, 255]),
    png(16, 0, [0, 0, 255, 255]),
    png(8, 2, [0, 0, 0, 255, 255, 255]),
    png(2, 3, [0b01000000], chunk('PLTE', [Uint8Array.of(255, 255, 255, 0, 0, 0)])),
    png(8, 4, [0, 255, 255, 255]),
    png(8, 6, BLACK_THEN_WHITE),
    ['P6\n2 1\n255\n', [0, 0, 0, 255, 255, 255]],
    ['P6 # a comment\n2\n1 65535\n', [0, 0, 0, 0, 0, 0, 255, 255, 255, 255, 255, 255]],
    ['P3\r\n# made by hand\r\n2 1\r\n15\r\n0 0 0\r\n\r\n15 15 15'],
  ]) {
    assert.deepEqual(await read(...parts), BLACK_THEN_WHITE);
  }
});

test('a binary PPM may begin with bytes that look like white space', async () => {
  assert.deepEqual(await read('P6 1 1 255\n', [10, 32, 35]), [10, 32, 35, 255]);
});

test('a bad picture is refused with its name and the cause', async () => {
  for (const [parts, message] of [
    [['hello'], /neither a PNG nor a PPM/],
    [['P6 2 1 255\n', [1, 2, 3]], /cut short: 3 of 6/],
    [['P3 1 1 15\n1 2 16'], /sample 3 is not/],
    [['P6\r\n1 1\r\n255\r\n', [1, 2, 3]], /CRLF/],
    [['P6 1000000 1000000 255\n'], /over the limit of as many pixels/],
    [png(8, 0, [0], [], 1e6), /2 of the 1000001 bytes/],
    [png(8, 0, [0, 255]).slice(0, -5), /damaged or cut short/],
  ]) {
    await assert.rejects(
      read(...parts),
      (error) => error.kind === 'input' && error.message.includes(path) && message.test(error.message),
    );
  }
});
