import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { test } from 'node:test';
import { Buffers } from '../../src/gpu/buffers.js';
import { CommandQueue } from '../../src/gpu/commands.js';
import { Gpu } from '../../src/gpu/device.js';
import { Kernel } from '../../src/gpu/kernel.js';
import { testGpu } from '../support/gpu.js';

const gpu = await testGpu();

const layouts = readdirSync('src', { recursive: true }).filter((file) => file.endsWith('layout.ts'));
const modules = await Promise.all(layouts.map((file) => import(`../../src/${file}`)));
const structs = modules.flatMap((module) => Object.values(module)).filter((value) => value?.pack);

test('the host lays out every struct as the compiler does', async () => {
  assert.ok(structs.length >= 5);
  for (const struct of structs) {
    let next = 1;
    const valueOf = (type) => (type.startsWith('vec') ? Array.from({ length: Number(type[3]) }, () => next++) : next++);
    const value = Object.fromEntries(Object.entries(struct.fields).map(([name, type]) => [name, valueOf(type)]));
    const fields = Object.entries(struct.fields).map(([name, type]) => `${type}(${value[name]})`);
    const code = `${struct.wgsl}
@group(0) @binding(0) var<storage, read_write> records: array<${struct.name}>;
@compute @workgroup_size(1) fn main() { records[1] = ${struct.name}(${fields}); }`;
    const kernel = await Kernel.compile(gpu, { source: { name: struct.name, code } });
    const records = new Buffers(gpu, 'test').create('records', 8 * struct.words);
    const batch = new CommandQueue(gpu).batch();
    batch.run([kernel.dispatch('fill', 1, { records })]);
    const second = batch.download(records, new Uint8Array(4 * struct.words), 4 * struct.words);
    await batch.submit();
    assert.deepEqual(new Uint32Array(second.buffer), struct.pack(value), struct.name);
  }
});

test('a fault in included WGSL names its own file and line', async () => {
  const layout = { name: 'broken.wgsl', code: '\n\nconst a = ;' };
  await assert.rejects(
    Kernel.compile(gpu, { source: 'gpu/scan.wgsl', includes: { layout } }),
    /^FlurryError: broken.wgsl:3:/,
  );
});

test('an invalid call is an error, not zeros', async () => {
  const own = await Gpu.openAny();
  const small = new Buffers(own, 'test').create('small', 64);
  await assert.rejects(new CommandQueue(own).read(small, 128), {
    kind: 'system',
    message: /the GPU failed.*does not fit/s,
  });
  own.dispose();
});

test('a lost device is an error, not a hang', async () => {
  const own = await Gpu.openAny();
  const buffer = new Buffers(own, 'test').create('any', 64);
  own.device.destroy();
  await assert.rejects(new CommandQueue(own).read(buffer), { kind: 'system' });
});
