import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { blocks, commandsIn, manualWorkspace, PAGES } from './support/manual.js';

/** A viewer does not end, the benchmark takes minutes, and shards come from other programs. Each has tests of its own. */
const LEFT_OUT = ['view', 'bench', 'merge'];

function runAll(script) {
  const run = manualWorkspace();
  const failures = commandsIn(script).flatMap((words) => {
    if (LEFT_OUT.includes(words[0])) return [];
    const { status, stderr } = run(words);
    return status === 0 ? [] : [`render ${words.join(' ')}\n  ${stderr.trim().split('\n').at(-1)}`];
  });
  assert.equal(failures.join('\n'), '');
}

for (const page of PAGES) {
  const gallery = page === 'README.md' ? readFileSync(page, 'utf8').match(/(?<=(\| |<br>)`)render [^`]* -[^`]*/g) : [];
  const script = [...blocks(page, '(?:ba)?sh'), ...gallery].join('\n');
  if (/^render /m.test(script)) test(`the commands of ${page} run`, () => runAll(script));
}

test("the commands of the earlier releases' manuals run", () =>
  runAll(readFileSync('fixtures/release/manual.sh', 'utf8')));
