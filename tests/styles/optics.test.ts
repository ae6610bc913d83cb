import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { builtInOpticalScene, photonPaths, simulatePhotons } from '../../src/index.js';
import { rendererOn } from '../../src/render/renderer.js';
import { workspace } from '../support/cli.js';
import { testGpu } from '../support/gpu.js';

const gpu = await testGpu();

for (const [where, renderer] of Object.entries({ GPU: rendererOn(gpu), CPU: rendererOn(undefined) })) {
  test(`paths end where the run's own photons do, and repeat, on the ${where}`, async () => {
    // This scene's photons take more steps than there is room for at first.
    const scene = await builtInOpticalScene('integrating-sphere');
    const ends = [];
    const onRecords = ({ photon, position, flags }) =>
      photon.forEach((_, i) => ends.push([...position.subarray(3 * i, 3 * i + 3), flags[i]]));
    await simulatePhotons(renderer, scene, { photons: 200, seed: 5, keep: 'all', onRecords });
    const paths = await photonPaths(renderer, scene, { paths: 60, seed: 5 });
    assert.ok(paths.step.length > 8 * 60);
    const lastRows = [...paths.photon.keys()].filter((row) => paths.photon[row + 1] !== paths.photon[row]);
    assert.deepEqual(
      lastRows.map((row) => [paths.x[row], paths.y[row], paths.z[row], paths.flags[row]]),
      ends.slice(0, 60),
    );
    paths.step.forEach((step, row) => {
      const length = step && Math.hypot(...['x', 'y', 'z'].map((axis) => paths[axis][row] - paths[axis][row - 1]));
      assert.ok(step === 0 || Math.abs(length / 299.792458 - paths.time[row] + paths.time[row - 1]) < 1e-3);
    });
    assert.deepEqual(await photonPaths(renderer, scene, { paths: 60, seed: 5 }), paths);
  });
}

test('--paths changes no count, and an optical scene is drawn like any input', () => {
  const { render, json, path, picture } = workspace();
  const run = 'photons --scene prism -n 2000 -s 40';
  render(`${run} --picture none -o plain`);
  assert.equal(render(`${run} --paths 7 --path-color fate --path-table paths.csv`).status, 0);
  assert.deepEqual(json('out/report.json').photons, json('plain/report.json').photons);
  assert.match(
    readFileSync(path('paths.csv'), 'utf8'),
    /^photon,step,x,y,z,time,wavelength,weight,flags\n0,0,.*\n6,\d+,[^\n]*\n$/s,
  );
  assert.match(render(`${run} --path-table a.csv`).stderr, /are for --paths N/);
  const drawn = render(`-i ${process.cwd()}/examples/tank.json -s 32 --quality draft --check -o tank.png`);
  assert.match(drawn.stdout, /check passed/);
  assert.ok(new Set(picture('tank.png').pixels).size > 10);
});
