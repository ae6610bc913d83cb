// The sizes, bonds and skins of molecules, against the figures that the manual gives.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { test } from 'node:test';
import { fileScene, measureMesh } from '../../../src/index.js';
import { workspace } from '../../support/cli.js';
import { drawImage, geometryOf, pixelAt } from '../../support/pictures.js';

const FLAT = { shading: 'flat', antialias: false, camera: 'xy', view: [-5, -5, 5, 5], cell: false };
const PIXELS_PER_UNIT = 20;

function sceneOf(name, text, options) {
  const { path } = workspace();
  writeFileSync(path(name), text);
  return fileScene(path(name), options);
}

const xyz = (atoms, options) => sceneOf('a.xyz', `${atoms.length}\n\n${atoms.join('\n')}\n`, options);
const draw = async (scene) => drawImage(undefined, await scene, { width: 10 * PIXELS_PER_UNIT });
const colorAt = (image, x, y) =>
  pixelAt(image, Math.floor((x + 5) * PIXELS_PER_UNIT), Math.floor((5 - y) * PIXELS_PER_UNIT));

/** The radius of a disc with the area that is covered left of the middle, and right of it. */
function radiiOf({ width, pixels }) {
  const areas = [0, 0];
  for (let pixel = 0; pixel < width * width; pixel++)
    areas[Number(pixel % width >= width / 2)] += pixels[4 * pixel + 3] / 255;
  return areas.map((area) => Math.sqrt(area / Math.PI) / PIXELS_PER_UNIT);
}

async function bondsOf(scene) {
  const { results } = await geometryOf(await scene);
  const pairs = results.find(({ stage }) => stage === 'bonds').lists[0].values;
  return Array.from({ length: pairs.length / 2 }, (_, i) =>
    [pairs[2 * i], pairs[2 * i + 1]].sort((a, b) => a - b).join('-'),
  ).sort();
}

for (const [options, expected] of [
  [{ style: 'spacefill' }, [1.7, 1.52]],
  [{ style: 'ball-and-stick' }, [0.14 + 0.36 * 0.76, 0.14 + 0.36 * 0.66]],
  [{ style: 'licorice' }, [0.24, 0.24]],
  [{ style: 'spacefill', radii: 'o=0.9' }, [1.7, 0.9]],
  [{ style: 'surface' }, [1.7, 1.52]],
]) {
  test(`carbon and oxygen have the radii ${expected} with ${JSON.stringify(options)}`, async () => {
    const image = await draw(xyz(['C -2.8 0 0', 'O 2.8 0 0.1'], { ...FLAT, background: 'transparent', ...options }));
    radiiOf(image).forEach((radius, i) => assert.ok(Math.abs(radius - expected[i]) < 0.025, `${radius}`));
  });
}

test('the skin of two atoms has the neck at which their soft balls add up to the level, and the colour of the nearer', async () => {
  const options = { ...FLAT, style: 'surface', radii: 'C=1.5,O=1.5', palette: 'C=#00f,O=#f00' };
  const scene = await xyz(['C -1.5 0 0', 'O 1.5 0 0.001'], options);
  const [mesh] = (await geometryOf(scene)).meshes;
  // Midway, 2·(1 − d²/3²)³ = (3/4)³.
  const neck = Math.sqrt(9 * (1 - 0.75 / Math.cbrt(2)) - 1.5 ** 2);
  let least = Infinity;
  for (let at = 0; at < mesh.positions.length; at += 3)
    if (Math.abs(mesh.positions[at]) < 0.5)
      least = Math.min(least, Math.hypot(mesh.positions[at + 1], mesh.positions[at + 2]));
  assert.ok(Math.abs(least - neck) < 0.03 && measureMesh(mesh).closed, `${least}, not ${neck}`);
  const image = await draw(scene);
  const [left, middle, right] = [-2.2, 0, 2.2].map((x) => colorAt(image, x, 0));
  assert.ok(left[2] > 250 && left[0] < 5 && right[0] > 250 && right[2] < 5, `${left} and ${right}`);
  assert.ok(Math.abs(middle[0] - middle[2]) < 30 && middle[0] + middle[2] > 250, String(middle));
});

test("a file's own bonds are drawn, however long, and no others", async () => {
  const atoms = ['1 1 0 0 0', '2 1 1 0 0', '3 1 4 1 1'].join('\n');
  const box = '-9 9 xlo xhi\n-9 9 ylo yhi\n-9 9 zlo zhi';
  const text = `made up\n\n3 atoms\n1 bonds\n1 atom types\n1 bond types\n${box}\n\nAtoms # atomic\n\n${atoms}\n\nBonds\n\n1 1 1 3\n`;
  for (const options of [{}, { style: 'solid' }])
    assert.deepEqual(await bondsOf(sceneOf('a.data', text, options)), ['0-2']);
});

test('an atom keeps all of its twelve bonds, and a crowd within a distance all of its forty', async () => {
  const around = [0, 1, 2].flatMap(
    (axis) =>
    [[1, 1], [1, -1], [-1, 1], [-1, -1]].map((pair) => pair.map((sign) => 1.8 * sign).toSpliced(axis, 0, 0)), // prettier-ignore
  );
  const bonds = await bondsOf(xyz(['La 0 0 0', ...around.map((at) => `O ${at.join(' ')}`)], { style: 'licorice' }));
  assert.deepEqual(bonds, around.map((_, i) => `0-${i + 1}`).sort());
  const crowd = Array.from({ length: 41 }, (_, i) => `C ${i % 4} ${(i >> 2) % 4} ${i >> 4}`);
  assert.equal((await bondsOf(xyz(crowd, { bonds: 9 }))).length, (41 * 40) / 2);
});

test('a PDB is ball-and-stick up to 1,500 atoms, and spacefill above', async () => {
  const atom = (i) =>
    `HETATM${String(i + 1).padStart(5)}  C   UNK A   1    ${[i % 12, Math.floor(i / 12) % 12, Math.floor(i / 144)].map((at) => (3 * at).toFixed(3).padStart(8)).join('')}  1.00  0.00           C\n`;
  for (const [count, style] of [
    [1500, 'ball-and-stick'],
    [1501, 'spacefill'],
  ]) {
    // prettier-ignore
    const scene = await sceneOf('a.pdb', Array.from({ length: count }, (_, i) => atom(i)).join(''), {});
    assert.equal(scene.choices({ width: 64, height: 64 }).style, style);
  }
});
