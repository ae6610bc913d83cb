// Every kind of edit reaches the saved scene, and none is lost however slowly the server answers.
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { test } from 'node:test';
import { Random } from '../../src/core/random.js';
import {
  assertDraws,
  copiedCommand,
  drag,
  field,
  fill,
  open,
  openGroups,
  press,
  savedScene,
  settled,
} from '../support/browser.js';
import { workspace } from '../support/cli.js';
import { assertWithin } from '../support/pictures.js';
import { startViewer } from '../support/viewer.js';

const folder = workspace();
const { path } = folder;
const rows = Array.from({ length: 40 }, (_, i) => [i % 5, (i % 7) + 1, i % 3, i, 'abc'[i % 3]].join());
writeFileSync(path('a.csv'), `x,y,z,v,kind\n${rows.join('\n')}\n`);
writeFileSync(path('b.csv'), 'x,y,z\n0,0,0\n4,7,2\n');
const samples = Uint8Array.from({ length: 12 ** 3 }, (_, i) => (i % 12) * 9 + Math.floor(i / 144) * 12);
writeFileSync(path('scan.raw'), samples);

const middleOf = async (page) => {
  const { x, y, width, height } = await page.locator('canvas').boundingBox();
  return [x + width / 2, y + height / 2];
};

async function assertSaves(page, frame?) {
  const scene = await savedScene(page);
  writeFileSync(path('saved.json'), JSON.stringify(scene));
  const drawing = 'render --scene saved.json -r cpu -q';
  await assertDraws(
    page,
    folder,
    frame === undefined
      ? `${drawing} -o picture.png`
      : `rm -rf run; ${drawing} -o run/ && cp run/frame_${String(frame).padStart(4, '0')}.png picture.png`,
  );
  return scene;
}

test('layers are added, copied, hidden, moved and removed, and each step is undone and redone', async (context) => {
  const flags = '-r cpu -s 120x90 --z none --layer -i a.csv --radius 6px --layer -i b.csv --color red'.split(' ');
  const { url } = await startViewer(context, flags, path());
  const page = await open(context, url);
  const steps = [
    () => press(page, 'Copy layer'),
    () => fill(page, 'filter', 'v > 20'),
    () => fill(page, 'colour', 'gold'),
    () => field(page, 'Add layer').selectOption('b.csv'),
    () => fill(page, 'radius', '20px'),
    () => press(page, 'Move layer up'),
    () => field(page, 'Show layer 1').uncheck(),
    () => page.getByRole('button', { name: /^4\. b.csv/ }).click(),
    () => press(page, 'Remove layer'),
  ];
  const pictures = [await settled(page)];
  for (const [i, step] of steps.entries()) {
    await step();
    if (i !== 7) pictures.push(await settled(page));
  }
  const { layers, z } = await assertSaves(page);
  assert.deepEqual(
    [z, layers],
    [
      'none',
      [
        { input: [path('a.csv')], radius: '6px', hidden: true },
        { input: [path('a.csv')], radius: '6px', where: 'v > 20', color: 'gold' },
        { input: [path('b.csv')], radius: '20px' },
      ],
    ],
  );
  await assertDraws(page, folder, await copiedCommand(page));
  for (const picture of pictures.toReversed().slice(1)) {
    await page.keyboard.press('Control+z');
    await assertWithin(0, picture, await settled(page), 'undone');
  }
  assert.ok(await page.isDisabled('#undo'));
  for (let step = 1; step < pictures.length; step++) await press(page, 'Redo');
  await assertWithin(0, pictures.at(-1), await settled(page), 'redone');
});

test('panels and slices are edited, and a drag moves only the panel under it', async (context) => {
  const scene = { input: 'scan.raw', dims: '12x12x12', type: 'uint8', size: '240x120', slice: 'z' };
  writeFileSync(path('scan.json'), JSON.stringify(scene));
  const { url } = await startViewer(context, ['--scene', 'scan.json', '-r', 'cpu'], path());
  const page = await open(context, url);
  await openGroups(page);
  await press(page, 'Copy panel');
  await fill(page, 'slice', 'x');
  await fill(page, 'title', 'side');
  await fill(page, 'zoom', '2');
  await settled(page);
  await page.getByLabel('slice slider').fill('3');
  await settled(page);
  const [x, y] = await middleOf(page);
  await drag(page, [x + 60, y], [15, 10]);
  const { panels } = await assertSaves(page);
  assert.deepEqual(panels[0], { slice: 'z' });
  assert.deepEqual([panels[1].slice, panels[1].title, panels[1].view.length], ['x=3', 'side', 4]);
  await assertDraws(page, folder, await copiedCommand(page));
});

test('keyframes are set from the view and from a field, and the saved scene plays them', async (context) => {
  const { url } = await startViewer(context, '-i a.csv -r cpu -s 80 --radius 0.3 --frames 9'.split(' '), path());
  const page = await open(context, url);
  await openGroups(page);
  await fill(page, 'clip', '-2,2');
  await press(page, '◆ Keyframe');
  await page.getByLabel('Go to the keyframe at 0').waitFor();
  await press(page, 'Keyframe of radius');
  const first = await settled(page);
  await field(page, 'Frame').fill('8');
  await settled(page);
  await drag(page, await middleOf(page), [20, 5]);
  await fill(page, 'radius', '0.6');
  const last = await settled(page);
  await field(page, 'Frame').fill('3');
  const { keyframes, clip } = await assertSaves(page, 3);
  assert.deepEqual([clip, keyframes.flatMap(({ radius }) => radius ?? [])], ['-2,2', ['0.3', '0.6']]);
  assert.equal(keyframes.filter(({ camera }) => camera).length, 2);
  await assertDraws(page, folder, await copiedCommand(page));
  for (const [frame, picture] of [
    [8, last],
    [0, first],
  ]) {
    await press(page, `Go to the keyframe at ${frame}`);
    await assertWithin(0, picture, await settled(page), `keyframe ${frame}`);
  }
});

test('keyframes within a sweep keep its length and its values', async (context) => {
  const { url } = await startViewer(context, '-i a.csv -r cpu -s 40 --z none'.split(' '), path());
  const page = await open(context, url);
  await fill(page, 'opacity', '0:0.595');
  await settled(page);
  await field(page, 'Frame').fill('100');
  await press(page, 'Keyframe of opacity');
  await page.getByLabel('Go to the keyframe at 100').waitFor();
  await field(page, 'Frame').fill('30');
  for (const text of ['0.2', '0.3']) await fill(page, 'opacity', text).then(() => settled(page));
  const { frames, keyframes } = await savedScene(page);
  assert.deepEqual(
    [frames, keyframes.map(({ frame, alpha }) => `${frame}: ${alpha}`)],
    [120, ['0: 0', '30: 0.3', '100: 0.5', '-1: 0.595']],
  );
});

test('a frame outside the run is saved, edits reach the address while it plays, and changed data is named', async (context) => {
  writeFileSync(path('c.csv'), readFileSync(path('a.csv')));
  const { url } = await startViewer(
    context,
    '-i c.csv -r cpu -s 60 --frame-by z --z none --start -1'.split(' '),
    path(),
  );
  const page = await open(context, url);
  await page.getByLabel('Previous frame').click();
  assert.equal((await assertSaves(page)).start, 1);
  await press(page, 'Play');
  await fill(page, 'colour', 'tomato');
  await page.waitForURL(/tomato/);
  writeFileSync(path('c.csv'), 'x,y,z\n');
  await page.getByText('c.csv has changed').waitFor();
});

test("a title goes with its column, and a style's keys with the style", async (context) => {
  const flags = '-i a.csv -r cpu -s 300 --z none --x-title Width --color v --color-title Mass --shuffle';
  const { url } = await startViewer(context, flags.split(' '), path());
  const page = await open(context, url);
  await fill(page, 'x', 'v');
  await fill(page, 'colour', 'kind');
  await field(page, 'style').selectOption('lines');
  const { xTitle, colorTitle, shuffle, axes, legend } = await assertSaves(page);
  assert.deepEqual([xTitle, colorTitle, shuffle, axes, legend], [undefined, undefined, undefined, true, true]);
});

test('the picture follows the scene file and the WGSL, and an error stands beside the last good one', async (context) => {
  const code = (red) =>
    `override SIZE = 0.05;\nfn advance(before: Particle, index: u32) -> Particle {\n var p = before; p.radius = SIZE; p.color = vec4f(${red}, 0, 0, 1); return p;\n}`;
  const describe = (count) => JSON.stringify({ scene: 'dots.wgsl', count, size: 64 });
  writeFileSync(path('dots.wgsl'), code(0));
  writeFileSync(path('dots.json'), describe(5));
  const { url } = await startViewer(context, ['--scene', 'dots.json'], path());
  const page = await open(context, url);
  const seen = [await settled(page)];
  async function assertChanges(act) {
    const before = await page.$eval('canvas', (canvas) => canvas.toDataURL());
    await act();
    await page.waitForFunction((text) => document.querySelector('canvas').toDataURL() !== text, before);
    seen.push(await settled(page));
    assert.ok(await page.isHidden('#problem'));
  }
  assert.equal(await field(page, 'SIZE').getAttribute('placeholder'), '0.05');
  await assertChanges(() => fill(page, 'SIZE', '0.2'));
  await assertChanges(() => writeFileSync(path('dots.wgsl'), code(1)));
  assert.deepEqual((await savedScene(page)).param, ['SIZE=0.2']);
  await assertDraws(page, folder, await copiedCommand(page));

  for (const [name, text, message] of [
    ['dots.wgsl', code('nothing'), /dots.wgsl:3/],
    ['dots.json', '{', /is not JSON/],
  ]) {
    writeFileSync(path(name), text);
    await page.getByText(message).waitFor();
    await assertWithin(0, seen.at(-1), await settled(page), 'the last good picture');
  }
  writeFileSync(path('dots.wgsl'), code(1));
  await assertChanges(() => writeFileSync(path('dots.json'), describe(50)));
  await press(page, 'Undo');
  await assertWithin(0, seen.at(-2), await settled(page), 'the edits before the file changed');
});

for (const seed of [1, 2]) {
  test(`after quick random edits and slow answers, the controls, picture, address and command agree (${seed})`, async (context) => {
    const random = new Random(seed);
    const delays = new Random(seed + 100);
    const oneOf = (list) => list[random.draw() % list.length];
    const { url } = await startViewer(context, '-i a.csv -r cpu -s 160x120 --layer --layer'.split(' '), path());
    const page = await open(context, url);
    await page.route('**/draw', async (route) => {
      await new Promise((resolve) => setTimeout(resolve, delays.draw() % 300));
      await route.continue().catch(() => undefined);
    });
    const FIELDS = {
      color: ['colour', ['v', 'kind', 'teal', '']],
      where: ['filter', ['v > 10', 'kind != "a"', '']],
      radius: ['radius', ['0.2', '0.45', '']],
      alpha: ['opacity', ['0.5', '1', '']],
    };
    const expected = [{}, {}];
    let layer = 0;
    async function type() {
      const key = oneOf(Object.keys(FIELDS));
      const text = oneOf(FIELDS[key][1]);
      await field(page, FIELDS[key][0]).fill('');
      await page.keyboard.type(text, { delay: 15 });
      // Text is entered by leaving its field too.
      await page.keyboard.press(oneOf(['Enter', 'Tab']));
      expected[layer][key] = text;
    }
    const acts = [
      ...[type, type, type],
      async () => drag(page, await middleOf(page), [random.draw() % 30, 9]),
      () => press(page, 'Reset view'),
      () => page.getByRole('button', { name: `${(layer = 1 - layer) + 1}. a.csv` }).click(),
    ];
    for (let step = 0; step < 30; step++) await oneOf(acts)();
    await type();

    await assertDraws(page, folder, await copiedCommand(page));
    const { layers } = JSON.parse(decodeURIComponent(new URL(page.url()).hash.slice(1))).scene.panels[0];
    for (const [i, keys] of expected.entries()) {
      await page.getByRole('button', { name: `${i + 1}. a.csv` }).click();
      for (const [key, [label]] of Object.entries(FIELDS)) {
        assert.equal(await field(page, label).inputValue(), keys[key] ?? '', `the field ${key} of layer ${i}`);
        assert.equal(layers[i][key] ?? '', keys[key] ?? '', `${key} of layer ${i} in the address`);
      }
    }
    const shown = await settled(page);
    await page.reload();
    await assertWithin(0, shown, await settled(page), 'reloaded');
  });
}
