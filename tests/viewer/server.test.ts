import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { test } from 'node:test';
import { hasBrowser } from '../../src/cli/browser.js';
import { collectGarbage } from '../../src/core/parallel.js';
import { SCENE_KEYS } from '../../src/resolve/keys.js';
import { rendererOn } from '../../src/render/renderer.js';
import { fileScene } from '../../src/resolve/library.js';
import { shellWord } from '../../src/viewer/command.js';
import { Pictures } from '../../src/viewer/pictures.js';
import { PARTICLE_CONTROLS } from '../../src/viewer/subject.js';
import { Turns } from '../../src/viewer/turns.js';
import { workspace } from '../support/cli.js';
import { testGpu } from '../support/gpu.js';
import { assertWithin, decode } from '../support/pictures.js';
import { startViewer } from '../support/viewer.js';

const { path, shell } = workspace();
writeFileSync(
  path('a.csv'),
  `x,y,z,v\n${Array.from({ length: 3000 }, (_, i) => [i % 17, i % 23, i % 29, i].join()).join('\n')}\n`,
);

test('the server refuses strangers, files, code and long messages, and ends on Ctrl-C', async (context) => {
  const { server, url, send, draw, notices } = await startViewer(context, ['-i', 'a.csv'], path());
  assert.equal(url.hostname, '127.0.0.1');
  assert.equal((await send(`/${url.search}`)).status, 200);
  assert.equal((await draw({}, { host: 'localhost:9', origin: 'http://localhost:9' })).status, 200);
  for (const route of ['/', '/?token=', `/${url.search.slice(0, -1)}é`.replace('é', '%C3%A9'), '/about', '/x/about'])
    assert.equal((await send(route)).status, 403, route);
  for (const headers of [
    { host: 'example.invalid' },
    { host: 'localhost.example.invalid' },
    { origin: 'http://example.invalid' },
    { origin: 'null' },
    { origin: 'http://127.0.0.1:9' },
  ])
    assert.equal((await draw({}, headers)).status, 403);
  for (const route of ['server.js', 'page/..%2f..%2fcli/main.js']) assert.equal((await send(route)).status, 404);
  for (const name of ['input', 'topology', 'with', 'step', 'scene', 'out', 'mesh', 'grid', 'constructor'])
    assert.match(String((await draw({ changes: { [name]: 'a.csv' } })).bytes), /a page cannot set/);
  for (const more of [{ width: 1e6 }, { frame: -1 }, { input: 'a.csv' }, { changes: { radius: {} } }])
    assert.equal((await draw(more)).status, 400);
  assert.equal((await draw({ changes: { where: ' '.repeat(70_000) } })).status, 413);
  server.kill('SIGINT');
  assert.deepEqual(await once(server, 'exit'), [0, null]);
  if (!hasBrowser()) assert.match(notices(), new RegExp(`ssh -L ${url.port}:127.0.0.1:${url.port} `));
});

test("only a tab's newest request waits, and another tab keeps its turn", async () => {
  const [turns, done] = [new Turns(), []];
  const results = await Promise.all(
    ['a', 'a', 'b', 'a', 'a'].map((tab, i) => turns.take(tab, async () => (done.push(i), i))),
  );
  assert.deepEqual(
    [done, results],
    [
      [0, 4, 2],
      [0, undefined, 2, undefined, 4],
    ],
  );
});

test('memory stays flat over thousands of drags, picks and sizes', async () => {
  const gpu = await testGpu();
  const subject = {
    options: SCENE_KEYS,
    flags: {},
    groups: PARTICLE_CONTROLS,
    build: (flags) => fileScene(path('a.csv'), { where: 'row < 200', ...flags }),
  };
  const pictures = new Pictures(subject, rendererOn(gpu));
  const used = [];
  for (let [step, changes] = [0, {}]; step <= 2000; step++) {
    const asked = {
      tab: '',
      width: 32 + (step % 100 < 50),
      height: 32,
      changes: { ...changes, alpha: String(0.5 + Math.floor(step / 100) / 100) },
    };
    if (step % 2) await pictures.pick({ ...asked, at: [16, 16] });
    else ({ changes } = (await pictures.draw({ ...asked, move: { scale: 1, shift: [0, 0], turn: [1, 0] } })).answer);
    if (step % 1500 === 500) used.push((collectGarbage(), [gpu.memory.bytes, process.memoryUsage().heapUsed]));
  }
  await pictures.close();
  assert.ok(used[1][0] < used[0][0] + 2 ** 18 && used[1][1] < used[0][1] + 2 ** 22, String(used));
});

test('a shell reads back any word as it was', () => {
  const words = ['a b', "it's", '$(x) `y` "z"', '#f00', '~', '=a', '', 'a\nb', '!', '*', '-1,2'];
  assert.deepEqual(
    shell(`printf '%s\\0' ${words.map((word) => shellWord(word, 'linux')).join(' ')}`)
      .stdout.split('\0')
      .slice(0, -1),
    words,
  );
});

for (const [args, changes] of [
  ['-i a.csv -r gpu --style solid --no-cell --orbit 9 --radius 0.4', { color: 'v', shadows: true }],
  [
    '-i a.csv -r gpu --define a=v+1 --define b=a*a --x a --y b --x-scale log --y-scale log --axes',
    { aggregate: 'count', legend: true },
  ],
  ['--scene metaballs --resolution 16 -r gpu', { iso: '0.3' }],
  ['--scene bouncingballs -r cpu', {}],
]) {
  test(`the command for ${args} gives the viewer's very pixels`, async (context) => {
    const { draw } = await startViewer(context, args.split(' '), path());
    const answerOf = ({ status, bytes }) => (
      assert.equal(status, 200, String(bytes)),
      JSON.parse(bytes.subarray(4, 4 + bytes.readUInt32BE(0)))
    );
    const asked = { width: 220, height: 150, changes };
    const moved = answerOf(
      await draw({ ...asked, frame: 5, isDraft: true, move: { scale: 1.3, shift: [-0.1, -0.2], turn: [10, 5] } }),
    );
    const last = await draw({ ...asked, frame: 3, changes: moved.changes });
    const run = shell(answerOf(last).command);
    assert.equal(run.status, 0, run.stderr);
    await assertWithin(
      0,
      decode(readFileSync(path('picture.png'))),
      decode(last.bytes.subarray(4 + last.bytes.readUInt32BE(0))),
      'copied command',
    );
  });
}
