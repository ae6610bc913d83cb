// The pictures in fixtures/release/ were drawn by the first release, and are never regenerated.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { BIN, workspace } from '../support/cli.js';
import { assertWithin, decode } from '../support/pictures.js';
import { argumentsOf, CASES, FOLDER, hashOf } from './cases.js';

const { adapter, sha256 } = JSON.parse(readFileSync(join(FOLDER, 'hashes.json'), 'utf8'));

test('the hashes were made on a hardware GPU', () => assert.equal(adapter.software, false));

for (const name of Object.keys(CASES)) {
  test(`${name} is within 1 level of the release, and has the pixels that it has on ${adapter.name}`, async () => {
    const { path, picture } = workspace();
    const run = spawnSync(process.execPath, [BIN, ...argumentsOf(name, path('a.png'))], { cwd: FOLDER });
    assert.equal(run.status, 0, String(run.stderr));
    await assertWithin(1, decode(readFileSync(join(FOLDER, `${name}.png`))), picture('a.png'), name);
    assert.equal(hashOf(picture('a.png')), sha256[name]);
  });
}
