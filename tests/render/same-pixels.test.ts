import { test } from 'node:test';
import { Random } from '../../src/core/random.js';
import { testGpu } from '../support/gpu.js';
import { assertWithin } from '../support/pictures.js';
import { proved } from '../support/proof.js';

const gpu = await testGpu();
const random = new Random(1);
const column = () => Array.from({ length: 3000 }, () => random.unit() + random.unit());
const flat = {
  x: column(),
  y: column(),
  value: column(),
  kind: column().map((value) => 'abc'[Math.floor(1.5 * value)]),
};
const deep = { x: flat.x.slice(0, 200), y: flat.y.slice(0, 200), z: flat.value.slice(0, 200) };

const SCENES = {
  'lit solids': { input: deep, style: 'solid', radius: 0.15, color: 'z', shadows: true },
  'translucent solids on nothing': { input: deep, style: 'solid', radius: 0.2, alpha: 0.3, background: 'none' },
  'lone points beside a crowd': {
    input: Object.fromEntries(
      ['x', 'y'].map((axis) => [axis, Array.from({ length: 60_000 }, () => (2 * random.unit() - 1) ** 9)]),
    ),
  },
  counts: { input: flat, aggregate: 'count' },
  'means on a translucent background': { input: flat, aggregate: 'mean:value', background: '#20406080' },
  'a mix of categories': { input: flat, aggregate: 'by:kind' },
  'points over an aggregate': {
    input: flat,
    background: 'none',
    layers: [{ aggregate: 'max:value' }, { where: 'value > 1.5', color: '#ff000080', radius: '2px' }],
  },
};

for (const [name, description] of Object.entries(SCENES)) {
  test(`the CPU renderer has the GPU's pixels: ${name}`, async () => {
    const { image, onCpu } = await proved(gpu, description, { width: 96 });
    await assertWithin(0, image, await onCpu(), name);
  });
}
