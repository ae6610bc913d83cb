import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Photon } from '../../src/compute/photons/layout.js';
import { allocate } from '../../src/core/parallel.js';
import { Random } from '../../src/core/random.js';
import { LandingList } from '../../src/scene/photons/landings.js';

test('landings are listed by number up to the limit, on threads or not', async () => {
  for (const count of [100, 700_000]) {
    const list = new LandingList(1.5 * count);
    const expected = [];
    for (const first of [0, count]) {
      const numbers = new Random(first).permutation(count).subarray(0, count / 10);
      const kept = allocate(Float32Array, Photon.words * numbers.length);
      const words = new Uint32Array(kept.buffer);
      numbers.forEach((number, i) => {
        words[Photon.words * i + Photon.offsets.number] = number;
        kept[Photon.words * i + Photon.offsets.position] = first + number;
        if (first + number < list.upTo) expected.push(first + number);
      });
      list.add({ first, count, kept, words: new Uint32Array(0) });
    }
    assert.deepEqual(
      Array.from((await list.finish()).x),
      expected.sort((a, b) => a - b),
    );
  }
});
