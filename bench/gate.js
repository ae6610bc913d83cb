// node bench/gate.js: counts the false alarms and catches of `render bench --baseline` while other programs come and go.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const RUNS = 40;
const STEPS = { unchanged: 2000, slower: 2520 };
const RENDER = fileURLToPath(new URL('../bin/render.js', import.meta.url));
const NOISE = `for (;;) {
  for (const end = Date.now() + 2000 * Math.random(); Date.now() < end; );
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2000 * Math.random());
}`;

process.chdir(mkdtempSync(join(tmpdir(), 'gate-')));

async function bench(steps, ...flags) {
  writeFileSync(
    'work.wgsl',
    `fn advance(before: Particle, index: u32) -> Particle {
      var particle = before;
      for (var step = 0u; step < ${steps}u; step++) { particle.position.x = fract(particle.position.x + random(index, step)); }
      return particle;
    }`,
  );
  const command = spawn(process.execPath, [RENDER, 'bench', 'work.wgsl', '--size', '64', ...flags], {
    stdio: 'ignore',
  });
  const [status] = await once(command, 'exit');
  if (status > 1) throw new Error(`render bench ended with ${status}`);
  return status;
}

const noise = Array.from({ length: availableParallelism() }, () => spawn(process.execPath, ['-e', NOISE]));
try {
  const failed = { unchanged: 0, slower: 0 };
  const slowdowns = { unchanged: [], slower: [] };
  for (let run = 0; run < RUNS; run++) {
    if (run % 5 === 0) await bench(STEPS.unchanged, '--json', 'baseline.json');
    for (const [kind, steps] of Object.entries(STEPS)) {
      failed[kind] += await bench(steps, '--baseline', 'baseline.json', '--json', 'now.json');
      const [before, now] = ['baseline.json', 'now.json'].map((path) => JSON.parse(readFileSync(path)).results[0]);
      slowdowns[kind].push(now.relative / before.relative - 1);
    }
  }
  for (const kind of Object.keys(STEPS)) {
    const [least, median, most] = [0, RUNS / 2, RUNS - 1].map((rank) =>
      (100 * slowdowns[kind].toSorted((a, b) => a - b)[rank]).toFixed(1),
    );
    console.log(`${kind}: ${failed[kind]} of ${RUNS} failed; slowdown ${median}%, from ${least} to ${most}`);
  }
} finally {
  for (const program of noise) program.kill();
}
