import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { test } from 'node:test';

const url = (path) => JSON.stringify(new URL(`../../dist/${path}.js`, import.meta.url));

/** Runs `code` in a process that has begun to load every driver. */
function afterPreloading(code) {
  const script = `(await import(${url('gpu/preload')})).loadOnThread('*'); ${code}`;
  return spawnSync(process.execPath, ['--input-type=module', '-e', script], { encoding: 'utf8', timeout: 60_000 });
}

test('a device opens after preloading, with the environment as it was, and the process ends by itself', () => {
  const { status, stdout, stderr } = afterPreloading(`
    const { createRenderer, builtInScene } = await import(${url('index')});
    const renderer = await createRenderer({ renderer: 'gpu' });
    const { data } = await renderer.frame(builtInScene('rgb'), { width: 8, format: 'rgba' });
    renderer.dispose();
    console.log(renderer.kind, data.length, process.env.VK_LOADER_DRIVERS_SELECT);`);
  assert.deepEqual([status, stdout], [0, 'gpu 256 undefined\n'], stderr);
});

test('a process that exits while the driver loads keeps its status', () => {
  for (const ms of [0, 30, 60, 90, 150])
    assert.equal(afterPreloading(`setTimeout(() => process.exit(7), ${ms});`).status, 7);
});

test('a process that exits at once waits for the thread to get through loading Dawn', () => {
  const { stdout } = afterPreloading(`
    process.on('exit', () => console.log(process.report.getReport().sharedObjects.some((path) => path.endsWith('dawn.node'))));
    process.exit();`);
  assert.equal(stdout, 'true\n');
});
