// Files whose columns or meanings are easy to mistake.
import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { test } from 'node:test';
import { NodeIO } from '@gltf-transform/core';
import { readTriangles } from '../../src/formats/meshes/read.js';
import { cardWarning, loadingAdvice } from '../../src/gpu/advice.js';
import { extractMesh, fileScene, readVolume, writeMesh } from '../../src/index.js';
import { rendererOn } from '../../src/render/renderer.js';
import { workspace } from '../support/cli.js';
import { dataOf, drawImage } from '../support/pictures.js';
import { fileOf, readAll } from '../support/tables.js';

const at = (name) => `fixtures/cases/${name}`;
const SIZE = { width: 1024, height: 1024 };

const CHOICES = [
  ['renamed.dump', {}, 'position', /^PosX, PosY, PosZ/],
  ['points_last.csv', {}, 'position', /^Points:0, Points:1, Points:2/],
  ['x_coord.csv', {}, 'position', /^x coord, y coord, z coord/],
  ['spots.csv', {}, 'position', /^array_(row|col), array_(row|col)/],
  ['r_rownames_dot.tsv', { color: 'cluster' }, 'position', /^UMAP_1, UMAP_2/],
  ['color_triple.xyz', {}, 'color', /^color\[1], color\[2], color\[3]/],
  ['atomic_number.xyz', { color: 'Z' }, 'color', /^atomic_number, as 2/],
  ['protein_names.xyz', {}, 'color', /atom names/],
  ['typelabel.dump', {}, 'color', /^typelabel/],
  ['scan.pts', {}, 'color', /^r, g, b/],
  ['nfd.csv', { color: 'group' }, 'color', /3 categories/],
  ['noise.csv', { color: 'x', where: 'x == 1' }, 'color', /1 category$/],
];
test('columns that name their axes are taken in the order of the axes', async () => {
  for (const [names, expected] of [
    ['lat,lon,v', /^lon, lat/],
    ['y_obs,x_obs,v', /^x_obs, y_obs/],
    ['UMAP2,UMAP1,v', /^UMAP1, UMAP2/],
    ['rx,ry,rz', /^rx, ry, rz/],
  ])
    assert.match((await fileScene(fileOf('a.csv', `${names}\n1.5,2,3\n4,5.5,7\n`))).choices(SIZE).position, expected);
});

for (const [name, options, choice, expected] of CHOICES) {
  test(`${name} has the right ${choice}`, async () =>
    assert.match((await fileScene(at(name), options)).choices(SIZE)[choice], expected));
}

const RING = fileOf(
  'ring.csv',
  `x,y,day,id,heat\n${['1,0', '0,1', '-1,0', '0,-1', '1,1', '-1,-1']
    .map((place, i) => `${place},2024-01-0${i + 1},900719925474099${i + 2},${i < 2 ? -9999 : 5 * i + 0.5}`)
    .join('\n')}\n`,
);
const WARNINGS = [
  [at('alpha_zero.ply'), {}, /every opacity is 0.*--alpha 1/],
  [at('tiny_radius.csv'), {}, /px.*--min-radius/],
  [at('velocities.csv'), { color: 'vx,vy,vz' }, /negative colour levels/],
  [at('noise.csv'), { label: '{time}' }, /has no time/],
  [at('noise.csv'), { view: [50, 50, 60, 60] }, /view/],
  [at('noise.csv'), { color: 'white' }, /background/],
  [at('protein_names.xyz'), {}, /CA is carbon/],
  [fileOf('two.csv', 'PC1,PC2,UMAP1,UMAP2\n1,2,3,4\n2,1,5,3\n'), {}, /not the pair from UMAP1/],
  [at('qm9_trailer.xyz'), {}, /went unread/],
  [fileOf('totals.csv', 'name,x,y\na,1,2\nb,3,4\nc,5,1\nTotal,9,7\n'), {}, /"Total" under the data is left out/],
  [fileOf('a.csv', 'name,x,y\na,1,2\nb,3,4\nc,5,1\nTotal,9,7\nMean,3,2\n'), {}, /"Mean" under the data is left out/],
  [RING, { zoom: 10 }, /centre in the view.*--zoom/],
  [RING, { focus: [50, 50], aggregate: 'count' }, /centre in the view.*--focus/],
  [RING, { where: 'E > 0' }, /no column "E"/],
  [RING, { where: 'day > 2024-01-02' }, /a date goes in quotes/],
  [RING, { where: 'id != 9007199254740993' }, /2⁵³.*id/],
  [RING, { frameBy: 'id' }, /2⁵³.*id/],
  [RING, { color: 'id' }, /2⁵³.*id/],
  [RING, { color: 'heat' }, /far values of heat/],
];
for (const [path, options, expected] of WARNINGS) {
  test(`a warning matches ${expected}`, async () =>
    assert.match((await fileScene(path, options)).warnings.join('\n'), expected));
}

async function colorsIn(name, options) {
  const { pixels } = await drawImage(undefined, await fileScene(at(name), { antialias: false, ...options }), {
    width: 128,
  });
  return [...new Set(new Uint32Array(pixels.buffer))].filter((color) => color !== 0xffffffff);
}

test('--min-radius shows what is too small, and is then no cause for a warning', async () => {
  assert.equal((await colorsIn('tiny_radius.csv', {})).length, 0);
  assert.equal((await colorsIn('tiny_radius.csv', { minRadius: '2px' })).length, 1);
  assert.deepEqual((await fileScene(at('tiny_radius.csv'), { minRadius: '2px' })).warnings, []);
});

test('piles of 1, 30 and 3000 points have densities in that order', async () => {
  const { columns } = await dataOf(await fileScene(at('repeats.csv'), { color: 'density' })).particles.at(0);
  const [some, many, one] = [0, 1, 2].map((x) => columns.color[columns.x.indexOf(x)]);
  assert.ok(5 * one < some && 5 * some < many, `${one}, ${some}, ${many}`);
});

test('durations are seconds in every format', async () => {
  for (const name of readdirSync(at('durations')))
    assert.deepEqual((await readAll(at(`durations/${name}`))).frames[0].elapsed, [0, 60], name);
});

test('comments, trailers, odd exponents and several scans are read', async () => {
  for (const name of ['comment_top.dump', 'comment_inside.dump'])
    assert.equal((await readAll(at(name))).frames.length, 2);
  const first = async (name) => (await readAll(at(name))).frames[0];
  assert.equal((await first('qm9_trailer.xyz')).x.length, 3);
  assert.equal(Math.min(...(await first('qm9_exponent.xyz')).y), 2.5e-6);
  assert.equal((await first('two_scans.pts')).x.length, 24);
  assert.equal(Math.min(...(await first('tinker_argon.xyz')).x), 1.7353);
  assert.equal((await dataOf(await fileScene(at('timestep.xyz'), { style: 'discs' })).particles.at(0)).step, '200');
  await assert.rejects(fileScene(at('packed.ply')), /no positions.*packed splats/);
  assert.equal((await readTriangles(at('cont.obj'))).length, 18);
});

test('neighbours cross a periodic cell unless told not to, and say what they leave out', () => {
  const { render, path } = workspace();
  const run = (input, ...flags) =>
    [
      render(['neighbors', '-r', 'cpu', '-i', input, '--k', '1', '-o', 'n.csv', ...flags]).stderr,
      readFileSync(path('n.csv'), 'utf8'),
    ].join('');
  const dump = `${process.cwd()}/${at('periodic.dump')}`;
  assert.equal(run(dump, '--no-periodic'), '1\n0\n1\n');
  assert.equal(run(dump), '2\n0\n0\n');
  assert.match(run(fileOf('wide.csv', '1,2,3,4.5\n2,3,4,5.5\n')), /1 more column.*--x/);
  const centres = fileOf('centres.csv', 'cx,cy,cz\n0.5,0,0\n5,0,0\n9.5,0,0\n');
  assert.match(run(centres), /1 more column of coordinates, from cz on/);
  assert.match(run(centres, '--z', 'cz', '--box', '10'), /\n?2\n0\n0\n$/);
});

test("a scan's GLB is upright and in metres, and a zero sform gives way to the qform", async () => {
  const path = workspace().path('rod.glb');
  await writeMesh(path, await extractMesh(rendererOn(undefined), await readVolume(at('rod_mm.nii')), { iso: 0.5 }));
  const positions = (await new NodeIO().read(path))
    .getRoot()
    .listMeshes()[0]
    .listPrimitives()[0]
    .getAttribute('POSITION');
  assert.ok(Math.abs(positions.getMax([])[1] - positions.getMin([])[1] - 0.094) < 1e-3);
  const { positions: corners } = await extractMesh(rendererOn(undefined), await readVolume(at('zero_sform.nii')), {
    iso: 50,
  });
  assert.equal(corners.length / 3, 190);
});

test('a vertex that is not a number is refused for GLB, which must state its bounds', async () => {
  const path = workspace().path('flawed.glb');
  const positions = Float32Array.of(0, 0, 0, 1, 0, 0, 0, NaN, 0);
  const mesh = { positions, normals: new Float32Array(9), indices: Uint32Array.of(0, 1, 2) };
  await assert.rejects(writeMesh(path, mesh), /NaN or infinite/);
  assert.ok(!existsSync(path));
});

test('an old C++ library and a card that Vulkan cannot choose get advice', () => {
  assert.match(loadingAdvice("version `GLIBCXX_3.4.30' not found"), /LD_PRELOAD/);
  const warning = (wanted, cards) => cardWarning({ name: 'nvidia-h100' }, wanted, () => cards);
  assert.equal(warning('3', 8)?.includes('ConstrainDevices') ?? false, process.platform === 'linux');
  assert.deepEqual([warning('0', 8), warning('3', 1)], [undefined, undefined]);
});

test('a zoom that leaves something to see gets no warning', async () => {
  assert.deepEqual((await fileScene(RING, { zoom: 10, focus: [1, 0], where: 'day > "2023-12-31"' })).warnings, []);
});

test('parts after the first need no header', async () => {
  // Files are read in the order of their paths, so these share a folder.
  const { path } = workspace();
  const parts = [path('a.csv'), path('b.csv')];
  writeFileSync(parts[0], 'v,y,x\n1,2,3\n');
  writeFileSync(parts[1], '4,5,6\n');
  assert.deepEqual((await readAll(parts, undefined, { concat: true })).frames, [{ v: [1, 4], y: [2, 5], x: [3, 6] }]);
});

test('a frame may be an empty list of rows', async () => {
  const full = { a: [1], b: ['k'] };
  const empty = { a: [], b: [] };
  assert.deepEqual((await readAll([[], [{ a: 1, b: 'k' }], []])).frames, [empty, full, empty]);
});
