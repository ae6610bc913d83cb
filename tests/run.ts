// `npm test [FILE...]`: gets what the tests need, then runs them. GPU tests are never skipped.
import { spawnSync } from 'node:child_process';
import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { ensureAdapter, ensurePrograms } from './support/setup.js';

const named = process.argv.slice(2);
const found = readdirSync('tests', { recursive: true, encoding: 'utf8' })
  .filter((file) => file.endsWith('.test.ts') && !file.startsWith('external'))
  .map((file) => join('tests', file));

ensureAdapter();
if (named.length === 0) {
  ensurePrograms();
  rmSync('test-output', { recursive: true, force: true });
}
const flags = ['--import', 'tsx', '--test', '--test-reporter=spec', '--test-concurrency=2'];
const { status } = spawnSync(process.execPath, [...flags, ...(named.length > 0 ? named : found.sort())], {
  stdio: 'inherit',
});
process.exitCode = status ?? 1;
