// `npm run hashes`: records this adapter's pixels for users' data as the ones that every adapter must match.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { decode } from '../support/pictures.js';
import { argumentsOf, CASES, FOLDER, hashOf, LATER_CASES } from './cases.js';

const scratch = mkdtempSync(join(tmpdir(), 'flurry-hashes-'));
const picture = join(scratch, 'a.png');
const report = join(scratch, 'report.json');
const sha256 = {};
for (const name of Object.keys({ ...CASES, ...LATER_CASES })) {
  const command = [resolve('bin/render.js'), ...argumentsOf(name, picture), '--report', report];
  execFileSync(process.execPath, command, { cwd: FOLDER });
  sha256[name] = hashOf(decode(readFileSync(picture)));
}
const { adapter } = JSON.parse(readFileSync(report, 'utf8'));
writeFileSync(join(FOLDER, 'hashes.json'), `${JSON.stringify({ version: 1, adapter, sha256 }, null, 2)}\n`);
rmSync(scratch, { recursive: true });
