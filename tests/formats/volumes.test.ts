import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { npyHeader } from '../../src/formats/npy.js';
import { readVolume } from '../../src/index.js';
import { fileOf } from '../support/tables.js';
import { BIG, LITTLE, nifti, nrrd, VALUES } from '../support/volumes.js';

const join = (...parts) => Buffer.concat(parts.map((part) => Buffer.from(part)));
const essence = ({ size, samples, axes, origin }) =>
  JSON.parse(JSON.stringify({ size, samples: [...samples], axes, origin }));
const read = async (name, content, options?) => essence(await readVolume(fileOf(name, content), options));
const PLAIN = { size: [2, 3, 4], samples: VALUES, axes: [[1, 0, 0], [0, 1, 0], [0, 0, 1]], origin: [0, 0, 0] }; // prettier-ignore
const SPACED = { ...PLAIN, axes: [[2, 0, 0], [0, 3, 0], [0, 0, 4]] }; // prettier-ignore

test('NRRD in each encoding and byte order, attached or not', async () => {
  assert.deepEqual(await read('a', nrrd('encoding: raw\nendian: little', LITTLE)), PLAIN);
  assert.deepEqual(
    await read('a', nrrd('Encoding: GZ\r\nendian: big\r\nnote:=a: b\r\nbyte skip: 3', gzipSync(join('abc', BIG)))),
    PLAIN,
  );
  assert.deepEqual(await read('a', nrrd('encoding: ascii\nline skip: 1', `junk\n${VALUES.join(' ')}`)), PLAIN);
  const data = fileOf('data.raw', join('\x1f\x8bpreamble', LITTLE));
  writeFileSync(
    `${data}.nhdr`,
    nrrd('encoding: raw\nendian: little\nbyte skip: -1\ndata file: data.raw', '').subarray(0, -2),
  );
  assert.deepEqual(essence(await readVolume(`${data}.nhdr`)), PLAIN);
});

test("a NRRD's place in the world", async () => {
  const placed = (fields) => read('a', nrrd(`encoding: raw\nendian: little\n${fields}`, LITTLE));
  assert.deepEqual(await placed('spacings: 2 3 4'), SPACED);
  assert.deepEqual(await placed('axis mins: 0 0 0\naxis maxs: 2 9 12\ncenters: node cell node'), {
    ...SPACED,
    origin: [0, 1.5, 0],
  });
  assert.deepEqual(await placed('space directions: (0, -2,0) (3,0,0) (0,0,1e-1)\nspace origin: (5,6,7)'), {
    ...PLAIN,
    axes: [[0, -2, 0], [3, 0, 0], [0, 0, 0.1]], // prettier-ignore
    origin: [5, 6, 7],
  });
  await assert.rejects(placed('space directions: (1,0,0) (2,0,0) (0,0,1)'), /span no usable space/);
  await assert.rejects(placed('data file: absent.raw'), /its data file, absent\.raw: no such file/);
  await assert.rejects(read('a', nrrd('encoding: raw', LITTLE)), /no endian field/);
});

test('NIfTI is scaled, and placed by its sform, its qform or its spacing', async () => {
  assert.deepEqual(await read('a', gzipSync(nifti({}))), SPACED);
  assert.deepEqual(
    (await read('a', nifti({ slope: 2, intercept: -1 }))).samples,
    VALUES.map((value) => 2 * value - 1),
  );
  // Half a turn about z.
  assert.deepEqual(await read('a', nifti({ qform: 1 })), { ...PLAIN, axes: [[-2, 0, 0], [0, -3, 0], [0, 0, 4]], origin: [1, 2, 3] }); // prettier-ignore
  assert.deepEqual(await read('a', nifti({ qform: 2, sform: 1 })), { ...PLAIN, axes: [[0, 1, 0], [5, 0, 0], [0, 0, 6]], origin: [7, 8, 9] }); // prettier-ignore
  await assert.rejects(read('a', nifti({}).subarray(0, -2)), /cut short: 23 of 2×3×4/);
});

test('.npy in either order, and raw samples', async () => {
  assert.deepEqual(await read('a', join(npyHeader("'>i2'", [4, 3, 2]), BIG), { spacing: [2, 3, 4] }), SPACED);
  const fortran = Buffer.from(npyHeader("'<i2'", [2, 3, 4]).toString('latin1').replace('False', 'True '), 'latin1');
  assert.deepEqual((await read('a', join(fortran, LITTLE), { spacing: [2, 3, 4] })).axes, SPACED.axes.toReversed());
  assert.deepEqual(await read('a.raw', BIG, { dims: [2, 3, 4], type: 'int16', endian: 'big' }), PLAIN);
  await assert.rejects(read('a.raw', BIG, { dims: [2, 3, 4], type: 'uint8' }), /longer than 2×3×4/);
  await assert.rejects(read('a.raw', BIG), /--dims/);
});

test('a qform in NIfTI-2, and one whose rounded half turn exceeds 1', async () => {
  const header = Buffer.alloc(544);
  const put = (at, values) => header.set(new Uint8Array(values.buffer), at);
  put(0, Int32Array.of(540));
  header.write('n+2\0\r\n\x1a\n', 4);
  put(12, Int16Array.of(4, 16));
  put(16, BigInt64Array.of(3n, 2n, 3n, 4n));
  put(104, Float64Array.of(-1, 2, 3, 4));
  put(168, BigInt64Array.of(544n));
  put(344, Int32Array.of(1));
  put(352, Float64Array.of(0, Math.fround(0.6), Math.fround(0.8), 10, 20, 30));
  const { axes, origin, samples } = await read('a', join(header, LITTLE));
  assert.deepEqual(
    [axes.flat().map((value) => Number(value.toFixed(5)) + 0), origin, samples],
    [[-2, 0, 0, 0, -0.84, 2.88, 0, -3.84, -1.12], [10, 20, 30], VALUES],
  );
  await assert.rejects(
    read('a', nrrd('encoding: raw\nendian: big\nkinds: RGB-color domain domain', BIG)),
    /of the kind "RGB-color"/,
  );
});

test('a volume that float32 is too coarse for is pointed out', async () => {
  const warningsOf = async (origin, offset) => {
    const header = `NRRD0004\ntype: double\ndimension: 3\nsizes: 2 2 2\nencoding: raw\nendian: little\nspace directions: (.1,0,0) (0,.1,0) (0,0,.1)\nspace origin: (0,${origin},0)\n\n`;
    const samples = Float64Array.from({ length: 8 }, (_, i) => offset + i / 8);
    return (await readVolume(fileOf('a.nrrd', join(header, samples.buffer)))).warnings.join();
  };
  assert.equal(await warningsOf(500, 300), '');
  assert.match(await warningsOf(5.4e6, 300), /its origin is so far out/);
  assert.match(await warningsOf(500, 1e7), /subtract their offset/);
});
