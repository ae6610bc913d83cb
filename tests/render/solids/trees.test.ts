// Neither renderer's tree may change a pixel of what trying every solid gives.
import { test } from 'node:test';
import { Random } from '../../../src/core/random.js';
import { backendOn } from '../../../src/gpu/backend.js';
import { placeSolids } from '../../../src/render/solids/cpu-pass.js';
import { raysOf, sampleTable } from '../../../src/render/solids/rays.js';
import { imageOf, traceRows } from '../../../src/render/solids/cpu-tracer.js';
import { particleScene } from '../../../src/resolve/library.js';
import { testGpu } from '../../support/gpu.js';
import { assertWithin, drawImage, layoutOf, traceIn } from '../../support/pictures.js';

const gpu = await testGpu();
const SIZE = { width: 40, height: 32 };

/** Each gives [x, y, z, radius]. */
const LAYOUTS = {
  'a lattice of touching spheres': (i) => [i % 7, Math.floor(i / 7) % 7, Math.floor(i / 49), 0.5],
  'a cluster with far outliers': (i, unit) =>
    i % 50 ? [unit(), unit(), unit(), 0.06] : [1e5 * unit(), -1e5 * unit(), 1e5, 0.06],
  'radii that differ a thousandfold': (i, unit) => [7 * unit(), 7 * unit(), 7 * unit(), 2 * 1000 ** -unit()],
  'spheres in the same places': (i) => [i % 3, 0, i % 2, 0.7],
};
const LOOKS = [
  { shadows: true },
  { bonds: 0.9, perspective: 70, zoom: 3 },
  { alpha: 0.5, background: 'transparent', quality: 'draft' },
];

for (const [name, place] of Object.entries(LAYOUTS)) {
  test(`${name} has the pixels of brute force`, async () => {
    const random = new Random(name.length);
    const rows = Array.from({ length: 200 }, (_, i) => place(i, () => random.unit()));
    const [x, y, z, radius] = [0, 1, 2, 3].map((i) => rows.map((row) => row[i]));
    for (const look of LOOKS) {
      const bonds = look.bonds && (name.includes('cluster') ? 0.15 : name.includes('same') ? 'none' : 1.05);
      const scene = await particleScene(
        { x, y, z, radius, n: rows.map((_, i) => i) },
        { style: 'solid', radius: 'radius', color: 'n', ...look, bonds },
      );
      const layer = traceIn(scene);
      const [view] = (await layoutOf(scene, SIZE)).views;
      const { circles, shapes } = await placeSolids(await layer.open(backendOn(undefined), () => undefined)(0, view));
      const solids = imageOf(circles, shapes, { hasTree: false });
      const pixels = traceRows.run(
        solids,
        raysOf(layer, view, 0, scene, 200),
        sampleTable(layer.sampling),
        {
          first: 0,
          count: SIZE.height,
        },
        0,
      );
      await assertWithin(1, { ...SIZE, pixels }, await drawImage(gpu, scene, SIZE), `${name} on the GPU`);
      await assertWithin(0, { ...SIZE, pixels }, await drawImage(undefined, scene, SIZE), `${name} on the CPU`);
    }
  });
}
