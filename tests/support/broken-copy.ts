import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { cpSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { workspace } from './cli.js';

/** Runs the command of a copy of the package in which one file has a fault, in the folder `cwd`. */
export function runBrokenCopy({ file, from, to }, args, cwd) {
  const { path } = workspace();
  for (const part of ['bin', 'wgsl', 'dist/command', 'dist/wasm', 'package.json'])
    cpSync(part, path(part), { recursive: true });
  symlinkSync(resolve('node_modules'), path('node_modules'));
  const text = readFileSync(path(file), 'utf8');
  assert.ok(text.includes(from), `${file} no longer has ${from}`);
  writeFileSync(path(file), text.replace(from, to));
  const out = args.startsWith('neighbors') ? 'out.csv' : 'out';
  return spawnSync(process.execPath, [path('bin/render.js'), ...args.split(' '), '-o', path(out)], {
    cwd,
    encoding: 'utf8',
  });
}
