import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { test } from 'node:test';
import { hasBrowser } from '../../src/cli/browser.js';
import { collectGarbage } from '../../src/core/parallel.js';
import { checkDescription } from '../../src/resolve/check.js';
import { rendererOn } from '../../src/render/renderer.js';
import { resolveScene } from '../../src/resolve/resolve.js';
import { Sources } from '../../src/scene/sources.js';
import { shellWord } from '../../src/viewer/command.js';
import { compacted, editedScene } from '../../src/viewer/description.js';
import { withMove } from '../../src/viewer/page/moves.js';
import { Pictures } from '../../src/viewer/pictures.js';
import { Scenes } from '../../src/viewer/scenes.js';
import { Subject } from '../../src/viewer/subject.js';
import { Turns } from '../../src/viewer/turns.js';
import { workspace } from '../support/cli.js';
import { testGpu } from '../support/gpu.js';
import { assertWithin, decode } from '../support/pictures.js';
import { changed, startViewer } from '../support/viewer.js';

const { path, shell } = workspace();
writeFileSync(
  path('a.csv'),
  `x,y,z,v\n${Array.from({ length: 3000 }, (_, i) => [i % 17, i % 23, i % 29, i].join()).join('\n')}\n`,
);

test('the server refuses strangers, files, code and long messages, and ends on Ctrl-C', async (context) => {
  const { server, url, scene, send, draw, notices } = await startViewer(context, ['-i', 'a.csv'], path());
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
  writeFileSync(path('secret.csv'), 'x,y\n1,2\n');
  const secret = path('secret.csv');
  for (const name of ['input', 'topology', 'with', 'step', 'stepName', 'scene']) {
    for (const value of [secret, [path('a.csv'), secret], [[secret]]])
      for (const [route, more] of Object.entries({
        draw: {},
        pick: { at: [0, 0] },
        export: { to: { width: 8, height: 8 } },
      })) {
        const asked = { tab: '', width: 8, height: 8, scene: changed(scene, { [name]: value }), ...more };
        assert.match(String((await send(route, asked)).bytes), /a page cannot set/);
      }
    for (const elsewhere of [
      { ...scene, [name]: secret },
      { ...scene, layers: [{ [name]: secret }] },
      changed(scene, {}, { [name]: secret }),
      changed(scene, { keyframes: [{ frame: 0, [name]: secret }] }),
    ])
      assert.match(String((await draw({ scene: elsewhere })).bytes), /Unrecognized key|cannot move/);
  }
  for (const keys of [{ out: 'a.png' }, { mesh: 'a.stl' }, { constructor: 1 }, { radius: {} }])
    assert.equal((await draw({ scene: changed(scene, keys) })).status, 400);
  for (const more of [{ width: 1e6 }, { frame: -1 }, { input: 'a.csv' }]) assert.equal((await draw(more)).status, 400);
  assert.equal((await send('draw', {}, { 'content-length': 2 ** 22 })).status, 413);
  server.kill('SIGINT');
  assert.deepEqual(await once(server, 'exit'), [0, null]);
  if (!hasBrowser()) assert.match(notices(), new RegExp(`ssh -L ${url.port}:127.0.0.1:${url.port} `));
});

test("only a tab's newest request waits, and another tab keeps its turn", async () => {
  const turns = new Turns();
  const done = [];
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
  const renderer = rendererOn(gpu);
  const subject = await Subject.open({ input: [path('a.csv')], where: 'row < 200' }, renderer);
  const pictures = new Pictures(subject, renderer);
  const used = [];
  for (let step = 0; step <= 2000; step++) {
    const scene = changed(subject.about().scene, { alpha: 0.5 + Math.floor(step / 100) / 100 }, { camera: [step, 20] });
    const asked = { tab: '', width: 32 + (step % 100 < 50), height: 32, scene };
    await (step % 2 ? pictures.pick({ ...asked, at: [16, 16] }) : pictures.draw(asked));
    if (step % 1500 === 500) used.push((collectGarbage(), [gpu.memory.bytes, process.memoryUsage().heapUsed]));
  }
  await pictures.close();
  assert.ok(used[1][0] < used[0][0] + 2 ** 18 && used[1][1] < used[0][1] + 2 ** 22, String(used));
});

test("a drag makes no layer again, and one layer's colour makes no other", async () => {
  const flags = { input: [path('a.csv')], z: 'none', layers: [{ color: 'v' }, { where: 'v < 9' }] };
  const subject = await Subject.open(flags, rendererOn(undefined));
  const scenes = new Scenes(subject);
  const { scene } = subject.about();
  const layersOf = async (edited) => (await scenes.open(edited)).seen.panels[0].layers.map(({ layer }) => layer);
  const before = await layersOf(scene);
  const isKept = async (edited) => (await layersOf(edited)).map((layer, i) => layer === before[i]);
  assert.deepEqual(await isKept(changed(scene, {}, { view: [0, 0, 5, 5] })), [true, true]);
  assert.deepEqual(await isKept(changed(scene, { color: 'red' }, { view: [0, 0, 6, 6] })), [false, true]);
});

test("one layer's colour makes no layer of any other style again", async () => {
  const scan = { size: [2, 2, 2], samples: Float32Array.from([0, 1, 2, 3, 4, 5, 6, 7.5]) };
  const table = { input: [path('a.csv')], where: 'v < 30' };
  for (const other of [
    { ...table, style: 'lines' },
    { ...table, vectors: 'x,y,z' },
    { ...table, aggregate: 'count' },
    { input: scan, slice: 'z' },
    { input: scan, style: 'volume' },
    { input: scan, iso: 3 },
  ]) {
    const sources = new Sources({}, true);
    const otherBeside = async (color) =>
      (await resolveScene(checkDescription({ layers: [{ ...table, color }, other] }), sources)).panels[0].layers[1]
        .layer;
    assert.ok((await otherBeside('red')) === (await otherBeside('blue')), Object.keys(other).join());
  }
});

test('a description is the same after it has been flattened and made compact', () => {
  const given = {
    legend: true,
    input: 'a.csv',
    where: 'x > 0',
    facetColor: 'v,x',
    keyframes: [{ frame: -1, zoom: 2, alpha: 0.5 }],
    layers: [{ color: 'red', where: 'y > 0' }, { param: { A: 1 } }],
    panels: [{ title: 'a' }, { zoom: 3, layers: [{ scene: 'rgb', alpha: 1 }] }],
  };
  const edited = editedScene(checkDescription(given));
  const keyframes = [{ frame: -1, alpha: 0.5 }];
  assert.deepEqual(edited, {
    legend: true,
    panels: [
      {
        title: 'a',
        keyframes: [{ frame: -1, zoom: 2 }],
        layers: [
          { input: 'a.csv', where: ['x > 0', 'y > 0'], color: 'red', keyframes },
          { input: 'a.csv', where: 'x > 0', facetColor: 'v,x', param: ['A=1'], keyframes },
        ],
      },
      { zoom: 3, layers: [{ scene: 'rgb', where: 'x > 0', facetColor: 'v,x', alpha: 1 }] },
    ],
  });
  assert.deepEqual(editedScene(checkDescription(compacted(edited))), edited);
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

for (const [args, keys] of [
  ['-i a.csv -r gpu --style solid --no-cell --orbit 9 --radius 0.4 --shadows', { color: 'v' }],
  [
    '-i a.csv -r gpu --define a=v+1 --define b=a*a --x a --y b --x-scale log --y-scale log --axes',
    { aggregate: 'count' },
  ],
  ['-i a.csv -r cpu --frame-by z --z none --legend', { aggregate: 'mean:v' }],
  ['-i a.csv -r cpu --where z<3 --facet z --z none --zoom 1:2', {}],
  ['--scene metaballs --resolution 16 -r gpu', { iso: '0.3' }],
  ['--scene bouncingballs -r cpu', {}],
  ['-i a.csv -r cpu --where z<2 --color z --color-scale category', { palette: { 0: 'rgb(9, 9, 9)', 1: 'red' } }],
]) {
  test(`the command for ${args} gives the viewer's very pixels`, async (context) => {
    const { scene: given, draw } = await startViewer(context, args.split(' '), path());
    const answerOf = ({ status, bytes }) => (
      assert.equal(status, 200, String(bytes)),
      JSON.parse(bytes.subarray(4, 4 + bytes.readUInt32BE(0)))
    );
    const asked = { width: 320, height: 250, scene: changed(given, keys) };
    const { viewports, frame, lastFrame } = answerOf(await draw({ ...asked, frame: 5, isDraft: true }));
    const move = { scale: 1.3, shift: [-30, -40], turn: [10, 5] };
    const scene = withMove(asked.scene, viewports, viewports[0], move, { frame, last: lastFrame });
    const last = await draw({ ...asked, frame: 3, scene });
    assert.notDeepEqual(answerOf(last).viewports[0].keys.view, viewports[0].keys.view);
    const run = shell(answerOf(last).details.command);
    assert.equal(run.status, 0, run.stderr);
    await assertWithin(
      0,
      decode(readFileSync(path('picture.png'))),
      decode(last.bytes.subarray(4 + last.bytes.readUInt32BE(0))),
      'copied command',
    );
  });
}
