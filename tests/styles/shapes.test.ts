// Cartoons, ellipsoids and arrows.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Random } from '../../src/core/random.js';
import { add, dot, subtract, vectorAt } from '../../src/core/vector.js';
import { createScene } from '../../src/index.js';
import { workspace } from '../support/cli.js';
import { testGpu } from '../support/gpu.js';
import { geometryOf, pixelAt } from '../support/pictures.js';
import { proved } from '../support/proof.js';
import { groFile, movedBy, peptide, xyzFile } from '../support/structures.js';

const gpu = await testGpu();
const DRAFT = { quality: 'draft' };
const HELIX = movedBy(peptide(14, -57, -47), (point) => add(point, [30, 30, 30]));
const SOLVATED = [
  ...HELIX,
  ['C1', 'LIG', 20, [20, 30, 30]],
  ['C2', 'LIG', 20, [21.5, 30, 30]],
  ['OW', 'SOL', 21, [70, 70, 70]],
];
const verticesOf = ({ meshes: [{ positions }] }) =>
  Array.from({ length: positions.length / 3 }, (_, i) => vectorAt(positions, i));
const stylesOf = async (description) =>
  (await createScene(description)).panels[0].layers.map(({ keys }) => [keys.style, keys.where].join());

test("a protein's default picture is a cartoon with its ligand, and asking for atoms gives atoms", async () => {
  const input = groFile([SOLVATED]);
  assert.deepEqual(await stylesOf({ input }), ['cartoon,', 'licorice,ligand']);
  for (const keys of [{ color: 'element' }, { radius: 1 }, { bonds: 'none' }])
    assert.deepEqual(await stylesOf({ input, ...keys }), [',']);
  await assert.rejects(createScene({ input: xyzFile([[[0, 0, 0]]]), style: 'cartoon' }), /--topology/);
  const { render, picture } = workspace();
  assert.equal(render(`-i ${input} -s 40 --quality draft --check --save-scene a.json -o a.png`).status, 0);
  render('--scene a.json -o b.png');
  assert.deepEqual(picture('b.png'), picture('a.png'));
});

test('a ribbon passes through its guide atoms, is wide in a helix, and breaks at a gap', async () => {
  const whole = verticesOf(await geometryOf(await createScene({ input: groFile([HELIX]), style: 'cartoon' })));
  const guides = HELIX.filter(([name]) => name === 'CA').map((atom) => atom[3]);
  const nearest = (vertices, point) => Math.min(...vertices.map((vertex) => Math.hypot(...subtract(vertex, point))));
  assert.ok(guides.every((point) => nearest(whole, point) < 1));
  const axis = subtract(guides[11], guides[4]).map((part) => part / Math.hypot(...subtract(guides[11], guides[4])));
  const heights = whole
    .filter((vertex) => Math.hypot(...subtract(vertex, guides[7])) < 1.3)
    .map((vertex) => dot(vertex, axis));
  assert.ok(Math.max(...heights) - Math.min(...heights) > 2);
  const cut = verticesOf(
    await geometryOf(await createScene({ input: groFile([HELIX]), style: 'cartoon', where: 'resid < 6 || resid > 8' })),
  );
  const middle = add(guides[4], guides[8]).map((part) => part / 2);
  assert.ok(nearest(cut, middle) > 1.5 && nearest(cut, guides[6]) > 1.5);
});

test('a ribbon does not flip from frame to frame', async () => {
  const random = new Random(1);
  const frames = Array.from({ length: 8 }, () =>
    movedBy(HELIX, (point) => point.map((at) => at + 0.3 * random.unit())),
  );
  const scene = await createScene({ input: groFile(frames), style: 'cartoon' });
  let before = verticesOf(await geometryOf(scene, 0));
  for (let frame = 1; frame < frames.length; frame++) {
    const now = verticesOf(await geometryOf(scene, frame));
    assert.ok(now.every((vertex, i) => Math.hypot(...subtract(vertex, before[i])) < 1.2));
    before = now;
  }
});

test('a base is a plate on a rod', async () => {
  const ring = ['N1', 'C2', 'N3', 'C4', 'C5', 'C6'];
  const atoms = [0, 1].flatMap((i) => [["C4'", 'DT', i + 1, [0, 0, 6 * i]], ...ring.map((name, k) => [name, 'DT', i + 1, [5 - 1.4 * Math.cos(k * 1.047), 1.4 * Math.sin(k * 1.047), 6 * i]])]); // prettier-ignore
  const { meshes, rods } = await geometryOf(await createScene({ input: groFile([atoms]), style: 'cartoon' }));
  assert.deepEqual(
    Array.from(rods[0].ends, (at) => Math.round(10 * at)),
    [0, 0, 0, 36, 0, 0, 0, 0, 60, 36, 0, 60],
  );
  assert.deepEqual(
    [...new Set(verticesOf({ meshes: meshes.slice(1) }).map(([, , z]) => Math.round(10 * z)))].sort(),
    [-3, 3, 57, 63],
  );
});

test('ellipsoids have their diameters and their orientations', async () => {
  const input = 'fixtures/cases/molecules/ellipsoids.lammpstrj';
  const vertices = verticesOf(await geometryOf(await createScene({ input })));
  const extents = (own) =>
    [0, 1, 2].map((axis) =>
      (Math.max(...own.map((at) => at[axis])) - Math.min(...own.map((at) => at[axis]))).toFixed(2),
    );
  assert.deepEqual(extents(vertices.filter(([, , z]) => z < 4)), ['3.00', '1.00', '1.00']);
  assert.deepEqual(extents(vertices.filter(([, , z]) => z > 4)), ['1.00', '3.00', '1.00']);
  const { pick } = await proved(gpu, { input, view: [0, 0, 8, 8], camera: 'xy', cell: false, ...DRAFT }, { width: 32 });
  assert.deepEqual([(await pick([12, 24])).particles[0].row, (await pick([24, 3])).particles[0].row], [0, 1]);

  const fromGsd = await geometryOf(
    await createScene({ input: 'fixtures/cases/molecules/ellipsoids.gsd', where: 'row == 0' }),
  );
  const own = verticesOf(fromGsd);
  const centre = own.reduce(add).map((total) => total / own.length);
  const radii = own.map((vertex) => Math.hypot(...subtract(vertex, centre)));
  assert.deepEqual([Math.min(...radii).toFixed(3), Math.max(...radii).toFixed(3)], ['0.400', '1.800']);
});

test('an arrow runs from its row along its vector, flat or solid', async () => {
  const columns = { x: [1, 1], y: [1, 5], vx: [2, 0], vy: [0, 1] };
  const common = { style: 'arrows', vectorScale: 2.5, view: [0, 0, 8, 8], color: 'red' };
  const flat = await proved(gpu, { input: columns, ...common, radius: '1px' }, { width: 64 });
  const solid = await proved(
    gpu,
    { input: { ...columns, z: [0, 1] }, ...common, radius: 0.15, camera: 'xy', shading: 'flat', ...DRAFT },
    { width: 64 },
  );
  for (const { image, pick } of [flat, solid]) {
    const isRed = ([x, y]) => pixelAt(image, x, y)[1] < 128;
    assert.deepEqual([[30, 56], [42, 54], [30, 53], [52, 56], [8, 12], [8, 1]].map(isRed), [true, true, false, false, true, false]); // prettier-ignore
    assert.deepEqual([(await pick([30, 56])).particles[0].row, (await pick([8, 12])).particles[0].row], [0, 1]);
  }
  await assert.rejects(createScene({ input: { x: [1], y: [1] }, style: 'arrows' }), /--vectors vx,vy,vz/);
});
