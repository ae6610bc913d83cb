import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { test } from 'node:test';
import { crc32, gzipSync } from 'node:zlib';
import { Random } from '../../src/core/random.js';
import { readTriangles } from '../../src/formats/meshes/read.js';
import { npyHeader } from '../../src/formats/npy.js';
import { readImage } from '../../src/formats/pictures/read.js';
import { FlurryError, readOpticalScene, readVolume, writeMesh } from '../../src/index.js';
import { encodePng } from '../../src/render/png/zlib-encoder.js';
import { workspace } from '../support/cli.js';
import { at } from '../support/formats.js';
import { fileOf, lammpsFrame, readAll } from '../support/tables.js';
import { LITTLE, nifti, nrrd } from '../support/volumes.js';

const MUTATIONS = 150;
const INSERTS = ['9999999999', '-', '.', '\n', '"', ',', ' ', '\0', 'e', 'NaN', '0', '(', '#'];

function mutate(original, random) {
  const at = random.draw() % original.length;
  const before = original.subarray(0, at);
  const after = original.subarray(at);
  return Buffer.concat(
    [
      [before],
      [before, after.subarray(1 + (random.draw() % 9))],
      [before, Buffer.of(random.draw()), after.subarray(1)],
      [before, Buffer.from(INSERTS[random.draw() % INSERTS.length]), after],
      [before, after.subarray(0, 20), after],
    ][random.draw() % 5],
  );
}

async function meshFile(type) {
  const path = fileOf(`a.${type}`, '');
  const positions = Float32Array.of(0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1);
  await writeMesh(path, { positions, normals: positions, indices: Uint32Array.of(0, 2, 1, 0, 1, 3, 1, 2, 3) });
  return readFileSync(path);
}

const tables = async (path) =>
  (await readAll(path)).frames.forEach((frame) =>
    assert.ok(new Set(Object.values(frame).map(({ length }) => length)).size <= 1),
  );
const volume = async (path) =>
  readVolume(path).then(({ size, samples }) => assert.equal(samples.length, size[0] * size[1] * size[2]));
const triangles = async (path) => assert.ok((await readTriangles(path)).every(Number.isFinite));
const CSV = `x,y,name\n${Array.from({ length: 12 }, (_, i) => `${i}.25,${7 * i}.5,"n${i}"\n`).join('')}`;

for (const [name, original, read] of [
  ['a.csv', CSV, tables],
  ['a.csv.gz', gzipSync(CSV), tables],
  [
    'a.dump',
    lammpsFrame('id type xs ys zs', ['1 1 0.1 0.2 0.3', '2 1 0.4 0.5 0.6'], {
      box: 'xy xz yz\n0 5 1\n0 5 0\n0 5 0',
    }).repeat(2),
    tables,
  ],
  ['a.xyz', '2\nProperties=species:S:1:pos:R:3 Time=1\nO 0 1 2\nH 3 4 5\n'.repeat(2), tables],
  ['a.par', '2\n0.1 0.2 0.3 0 0 0 0.01\n0.4 0.5 0.6 0 0 0 0.02\n', tables],
  ...['structured.npy', 'frames_fortran.npy'].map((file) => [file, readFileSync(`fixtures/tables/${file}`), tables]),
  ...'water.pdb water.cif water.gro water.data water.dcd water.xtc water.trr water.ncdf water.gsd water.h5md swift.hdf5 csr.h5ad text.vtk binary.vtk inline.vtp lz4.vtu new.las old.laz new.laz'
    .split(' ')
    .map((file) => [file, readFileSync(at(file)), tables]),
  ...['packed.mha', 'little.mrc', 'density.cube', 'signed.tif', 'large.tif', 'packbits.tif'].map((file) => [
    file,
    readFileSync(at(file)),
    volume,
  ]),
  ['1-0', readFileSync(at('dicom/1-0')), (path) => readVolume([path, at('dicom/1-1')])],
  ['rows.json', '[{"x": 1, "y": [2, 3], "name": "a"}, {"x": 4, "y": [5, 6]}]', tables],
  ['points.ply', await meshFile('ply'), tables],
  [
    'a.nrrd',
    nrrd('encoding: raw\nendian: little\nspace directions: (1,0,0) (0,1,0) (0,0,2)\nbyte skip: 0', LITTLE),
    volume,
  ],
  ['a.nii', nifti({ qform: 1 }), volume],
  ['volume.npy', Buffer.concat([npyHeader("'<i2'", [4, 3, 2]), LITTLE]), volume],
  ...(await Promise.all(['stl', 'obj', 'ply'].map(async (type) => [`mesh.${type}`, await meshFile(type), triangles]))),
  ['a.ppm', 'P3\n# a\n2 1\n255\n1 2 3 4 5 6\n', readImage],
  ['a.json', JSON.stringify(JSON.parse(readFileSync('examples/scintillator.json', 'utf8'))), readOpticalScene],
]) {
  test(`${MUTATIONS} mutations of ${name} each give a result or a clear error`, async () => {
    const random = new Random(1);
    const path = fileOf(name, original);
    await read(path);
    let refused = 0;
    for (let i = 0; i < MUTATIONS; i++) {
      writeFileSync(path, mutate(Buffer.from(original), random));
      await read(path).catch((error) => {
        // A programming error that has been caught and wrapped still counts as a crash.
        const root = (cause) => (cause.cause ? root(cause.cause) : cause);
        assert.ok(
          error.kind === 'input' &&
            (root(error) instanceof FlurryError ||
              root(error) instanceof SyntaxError ||
              /its data file.*no such file/.test(error.message)),
          `mutation ${i}: ${root(error).stack}`,
        );
        refused++;
      });
    }
    assert.ok(refused > 0);
  });
}

test('a damaged CSV or gzip is never silently misread beyond the damage', async () => {
  const random = new Random(2);
  const [clean] = (await readAll(fileOf('a.csv', CSV))).frames;
  const rowsOf = (table) =>
    Object.values(table)[0].map((_, i) =>
      Object.values(table)
        .slice(0, 2)
        .map((column) => column[i])
        .join(),
    );
  for (let i = 0; i < 2 * MUTATIONS; i++) {
    const isPacked = i % 2 === 1;
    const damaged = isPacked
      ? mutate(gzipSync(CSV), random)
      : Buffer.from(CSV).fill(INSERTS[i % INSERTS.length], 9 + (i % 150), 10 + (i % 150));
    const found = await readAll(fileOf('a.csv', damaged)).catch(() => undefined);
    const lost = found ? rowsOf(clean).filter((row) => !rowsOf(found.frames[0]).includes(row)) : [];
    assert.ok(lost.length <= (isPacked ? 0 : 1), `${damaged}`);
  }
});

test('input past a limit is refused within seconds and under a cap on memory', () => {
  const { shell, path } = workspace();
  const bomb = (text) => Buffer.concat(Array(400).fill(gzipSync(text.repeat(2 ** 24 / text.length))));
  const wide = Buffer.from(encodePng({ width: 1, height: 1, pixels: new Uint8Array(4) }, false));
  wide.writeUInt32BE(1e6, 16);
  wide.writeUInt32BE(1e6, 20);
  wide.writeUInt32BE(crc32(wide.subarray(12, 29)), 29);
  for (const [command, content, message] of [
    ['inspect a', npyHeader("'<f4'", [1e12, 2]), /rows are over the limit/],
    ['inspect a', lammpsFrame('x y', ['1 2']).replace('ATOMS\n1', 'ATOMS\n1000000000000'), /rows are over the limit/],
    ['inspect a', '1000000000000\n\nO 1 2 3\n', /rows are over the limit/],
    ['inspect a', 'ply\nformat ascii 1.0\nelement vertex 1000000000000\n', /rows are over the limit/],
    [
      'inspect a',
      String(nrrd('encoding: raw\nendian: big', '')).replace('2 3 4', '10000 10000 10000'),
      /samples are over the limit/,
    ],
    ['inspect a', bomb('1,2\n'), /unpacks to over 200 times/],
    ['inspect a', bomb('\n'), /unpacks to over 200 times|no rows/],
    ['inspect a', Buffer.concat([gzipSync('1\n\nO 1 2 3\n'), bomb('\n')]), /unpacks to over 200 times/],
    ['inspect a', '7'.repeat(2 ** 23), /longer than the limit of 1 MiB/],
    ['inspect a', `${'1 '.repeat(9000)}\n`, /columns are over the limit/],
    ['inspect - < <(yes | tr -d "\\n")', '', /longer than the limit of 1 MiB/],
    ['diff a a', wide, /over the limit of as many pixels/],
    ['--scene rgb --size 1000000x1', '', /each side from 1 to 16384/],
  ]) {
    writeFileSync(path('a'), content);
    // The cap on CPU time makes a slow refusal fail without timing the test itself.
    const { status, stderr } = shell(`ulimit -d 1000000 -t 4 -f 100000; render ${command}`);
    assert.equal(status, 2, `${message}: ${stderr}`);
    assert.match(stderr, message);
  }
});
