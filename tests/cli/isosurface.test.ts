import assert from 'node:assert/strict';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { test } from 'node:test';
import { NodeIO } from '@gltf-transform/core';
import { validateBytes } from 'gltf-validator';
import { createRenderer, extractMesh, writeMesh } from '../../src/index.js';
import { workspace } from '../support/cli.js';
import { nifti } from '../support/volumes.js';

test('a scan becomes a mesh, a checked turntable and a report', () => {
  const { render, path, json } = workspace();
  writeFileSync(path('a.nii'), nifti({ sform: 1 }));
  const { status, stderr } = render('isosurface --input a.nii --cap --mesh m/a.STL --frames 3 --size 40 --check');
  assert.equal(status, 0, stderr);
  assert.match(stderr, /isovalue [\d.]+, chosen from the histogram/);
  const { mesh, check, frames } = json('out/report.json');
  assert.deepEqual([frames, check.passed, mesh.closed, mesh.max.map(Math.round)], [3, true, true, [17, 9, 27]]);
  assert.equal(readFileSync(path('m/a.STL')).length, 84 + 50 * mesh.triangles);
  const { kind, size, range, spacing } = JSON.parse(render('inspect a.nii --json').stdout);
  assert.deepEqual([kind, size, range, spacing], ['volume', [2, 3, 4], [-1000, 5900], [1, 5, 6]]);
});

test('an isovalue that gives nothing, or a wrong name, is explained and writes nothing', () => {
  const { render, path } = workspace();
  writeFileSync(path('a.nii'), nifti({}));
  for (const [args, message] of [
    ['--input a.nii --iso 6000', /6000 gives no surface: the values run from -1000 to 5900/],
    ['--input a.nii --iso -3000:-2000 --frames 2', /gives no surface/],
    ['--input a.nii --iso 1:2', /needs --frames/],
    ['--input a.nii --mesh a.fbx', /\.ply, \.stl, \.obj or \.glb/],
    ['--input a.nii --mesh a.ply --frames 2 --out a.png', /holds one frame/],
    ['--scene gyriod', /Did you mean gyroid/],
  ]) {
    const { status, stderr } = render(`isosurface ${args} --renderer cpu`);
    assert.equal(status, 2, args);
    assert.match(stderr, message);
  }
  assert.deepEqual(readdirSync(path()), ['a.nii']);
});

test("each mesh format holds the same triangles, and the GLB passes Khronos's validator", async () => {
  const { path } = workspace();
  const mesh = await extractMesh(
    await createRenderer({ renderer: 'cpu' }),
    { builtIn: 'gyroid', resolution: 30 },
    { cap: true },
  );
  const cornersOf = (indices, point) => Array.from(indices, point).flat().map(Math.fround);
  const expected = cornersOf(mesh.indices, (i) => [...mesh.positions.subarray(3 * i, 3 * i + 3)]);
  const written = async (type) => (await writeMesh(path(`a.${type}`), mesh), readFileSync(path(`a.${type}`)));
  const floats = (file, at) => [0, 4, 8].map((offset) => file.readFloatLE(at + offset));

  const stl = await written('stl');
  assert.deepEqual(
    cornersOf({ length: 3 * stl.readUInt32LE(80) }, (_, i) => floats(stl, 96 + 50 * Math.floor(i / 3) + 12 * (i % 3))),
    expected,
  );

  const lines = String(await written('obj'))
    .split('\n')
    .map((line) => line.split(' '));
  const [points, faces] = ['v', 'f'].map((keyword) =>
    lines.filter(([first]) => first === keyword).map((words) => words.slice(1).map(parseFloat)),
  );
  assert.deepEqual(
    cornersOf(faces.flat(), (i) => points[i - 1]),
    expected,
  );

  const ply = await written('ply');
  const [header, vertices, triangles] = /^ply.*vertex (\d+).*face (\d+).*?end_header\n/s.exec(
    ply.toString('latin1', 0, 400),
  );
  const index = (i) => ply.readInt32LE(header.length + 24 * vertices + 13 * Math.floor(i / 3) + 1 + 4 * (i % 3));
  assert.deepEqual(
    cornersOf({ length: 3 * triangles }, (_, i) => floats(ply, header.length + 24 * index(i))),
    expected,
  );

  const glb = new Uint8Array(await written('glb'));
  const { issues } = await validateBytes(glb);
  assert.deepEqual([issues.numErrors, issues.numWarnings], [0, 0], JSON.stringify(issues.messages));
  const [primitive] = (await new NodeIO().readBinary(glb)).getRoot().listMeshes()[0].listPrimitives();
  assert.deepEqual(
    cornersOf(primitive.getIndices().getArray(), (i) => primitive.getAttribute('POSITION').getElement(i, [])),
    expected,
  );
});

test("a built-in volume refuses the flags that place a file's samples", () => {
  const { render } = workspace();
  for (const flag of ['--spacing 1,1,2', '--origin 1,0,0', '--crop 0,0,0,4,4,4'])
    assert.match(render(`isosurface --scene gyroid ${flag}`).stderr, /^error: --\w+ is for --input/);
});
