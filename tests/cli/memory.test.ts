import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { test } from 'node:test';
import { Random } from '../../src/core/random.js';
import { npyHeader } from '../../src/formats/npy.js';
import { workspace } from '../support/cli.js';

/** The threads share this many rows, and each view of them takes 19 MB. */
const ROWS = 600_000;

function withCloud() {
  const space = workspace();
  const random = new Random(4);
  const values = Float32Array.from({ length: 3 * ROWS }, () => random.unit());
  writeFileSync(space.path('cloud.npy'), Buffer.concat([npyHeader("'<f4'", [ROWS, 3]), Buffer.from(values.buffer)]));
  return space;
}

test('a movie that zooms on the CPU frees each view of its rows', () => {
  const { render, json } = withCloud();
  const { status, stderr } = render('-i cloud.npy --z none --zoom 1:3 --frames 50 --size 32 --renderer cpu');
  assert.equal(status, 0, stderr);
  const { hostPeakBytes } = json('out/report.json').memory;
  assert.ok(hostPeakBytes < 7e8, `${hostPeakBytes} bytes`);
});

test('the threads project shared rows as the kernels do', () => {
  const { status, stdout, stderr } = withCloud().render('-i cloud.npy --color z --size 96 --check');
  assert.equal(status, 0, stderr);
  assert.match(stdout, /check passed/);
});
