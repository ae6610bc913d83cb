import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { copyFileSync, mkdirSync, symlinkSync } from 'node:fs';
import { resolve } from 'node:path';
import { test } from 'node:test';
import { workspace } from '../support/cli.js';

test('a program written against the first release compiles and runs', () => {
  const { path } = workspace();
  mkdirSync(path('node_modules'));
  symlinkSync(resolve('.'), path('node_modules/flurry-render'));
  symlinkSync(resolve('node_modules/@types'), path('node_modules/@types'));
  copyFileSync('fixtures/release/program.ts', path('program.mts'));
  const node = (...args) => spawnSync(process.execPath, args, { cwd: path(), encoding: 'utf8' });

  const flags = '--strict --module nodenext --target es2023 --types node --skipLibCheck program.mts'.split(' ');
  assert.equal(node(resolve('node_modules/typescript/bin/tsc'), ...flags).stdout, '');
  const { stdout, stderr } = node('program.mjs', resolve('fixtures'), path());
  assert.equal(stdout, 'done\n', stderr);
});
