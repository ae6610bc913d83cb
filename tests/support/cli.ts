import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after } from 'node:test';
import { fileURLToPath } from 'node:url';
import { decode } from './pictures.js';

export const BIN = fileURLToPath(new URL('../../bin/render.js', import.meta.url));

const root = mkdtempSync(join(tmpdir(), 'flurry-test-'));
after(() => rmSync(root, { recursive: true, force: true }));

/** An empty folder, and the command run inside it. A string is split at spaces. */
export function workspace() {
  const folder = mkdtempSync(join(root, 'case-'));
  const path = (...parts) => join(folder, ...parts);
  return {
    path,
    /** Runs a shell script, in which `render` is the command. */
    shell: (script, options = {}) =>
      spawnSync('bash', ['-c', `render() { "${process.execPath}" "${BIN}" "$@"; }; export -f render; ${script}`], {
        cwd: folder,
        encoding: 'utf8',
        timeout: 60_000,
        ...options,
      }),
    json: (file) => JSON.parse(readFileSync(path(file), 'utf8')),
    picture: (file) => decode(readFileSync(path(file))),
    render: (args, { env = {}, input = undefined } = {}) =>
      spawnSync(process.execPath, [BIN, ...(typeof args === 'string' ? args.split(' ') : args)], {
        cwd: folder,
        encoding: 'utf8',
        env: { ...process.env, ...env },
        input,
      }),
  };
}

/** Hides every Vulkan driver. */
export const NO_DRIVER = { env: { VK_DRIVER_FILES: join(root, 'none.json') } };
