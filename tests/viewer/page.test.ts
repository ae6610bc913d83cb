import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { after, test } from 'node:test';
import { chromium } from 'playwright-core';
import { workspace } from '../support/cli.js';
import { assertWithin, decode } from '../support/pictures.js';
import { findProgram } from '../support/setup.js';
import { startViewer } from '../support/viewer.js';

const browser = await chromium.launch({
  executablePath: findProgram('chromium'),
  args: ['--disable-background-networking'],
});
after(() => browser.close());

const { path, shell } = workspace();
const MARKUP = '<img src=x onerror=alert(1)>';
const table = [0, 1, 2].flatMap((t) =>
  [0, 1, 2, 3, 4].map((i) => [t, i - 2, ((i - 2) * (t + 1)) % 3, (i - 2) ** 3 / 8, `${MARKUP}${i}`].join()),
);
writeFileSync(path("it's.csv"), `t,x,y,z,<b>kind\n${table.join('\n')}\n`);
const FLAGS = ['-i', "it's.csv", '--frame-by', 't', '--radius', '0.4'];

async function open(context, url, options = {}) {
  const tabs = await browser.newContext({
    viewport: { width: 900, height: 560 },
    permissions: ['clipboard-read', 'clipboard-write'],
    ...options,
  });
  const troubles = [];
  tabs.on('weberror', (error) => troubles.push(error.error()));
  tabs.on(
    'request',
    (request) => request.url().replace('blob:', '').startsWith(url.origin) || troubles.push(request.url()),
  );
  context.after(() => tabs.close().then(() => assert.deepEqual(troubles, [])));
  const page = await tabs.newPage();
  await page.goto(url.href);
  await page.waitForSelector('[data-quality=final]');
  return page;
}

/** The picture once `act` has changed the command and the view has come to rest. */
async function settled(page, act?) {
  const before = await page.textContent('#command');
  await act?.();
  if (act) await page.waitForFunction((text) => document.getElementById('command').textContent !== text, before);
  await page.waitForSelector('[data-quality=final]');
  return decode(Buffer.from((await page.$eval('canvas', (canvas) => canvas.toDataURL())).split(',')[1], 'base64'));
}

const fill = (page, name, text) =>
  page
    .getByLabel(name, { exact: true })
    .fill(text)
    .then(() => page.keyboard.press('Enter'));

test('a user turns, zooms, filters and steps, and the copied command gives the pixels on the screen', async (context) => {
  const { url, server } = await startViewer(context, FLAGS, path());
  const page = await open(context, url, { deviceScaleFactor: 2 });
  const first = await settled(page);
  assert.equal(first.width, 1200);
  const other = await page.context().newPage();
  await other.goto(url.href);
  await page.bringToFront();

  await settled(page, async () => {
    await page.mouse.move(300, 250);
    await page.mouse.down();
    await page.mouse.move(380, 280, { steps: 6 });
    await page.mouse.up();
    await page.mouse.wheel(0, -120);
  });
  await settled(page, () => fill(page, 'colour', '<b>kind'));
  await settled(page, () => page.getByLabel('Next frame').click());
  const shown = await settled(page, () => fill(page, 'filter', `x > -2 && "it's" != "$HOME"`));
  assert.notDeepEqual(shown.pixels, first.pixels);

  await fill(page, 'filter', 'xx > 1');
  await page
    .locator('#fault-where')
    .getByText(/Did you mean x/)
    .waitFor();
  await page.getByRole('button', { name: 'Copy command' }).click();
  const run = shell(await page.evaluate(() => navigator.clipboard.readText()));
  assert.equal(run.status, 0, run.stderr);
  await assertWithin(0, decode(readFileSync(path('picture.png'))), await settled(page), 'copied');

  await page.reload();
  await assertWithin(0, shown, await settled(page), 'reloaded');
  await other.bringToFront();
  await assertWithin(0, first, await settled(other), 'other tab');
  await page.bringToFront();

  await page.getByRole('button', { name: 'Save PNG' }).click();
  await page.getByLabel('Width').fill('300');
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page
      .getByLabel('Height')
      .fill('77')
      .then(() => page.keyboard.press('Enter')),
  ]);
  const saved = decode(readFileSync(await download.path()));
  assert.deepEqual([saved.width, saved.height], [300, 77]);

  server.kill('SIGINT');
  await page.getByText('The server does not answer').waitFor();
});

test('zooming keeps the row under the pointer, whose values are shown as text', async (context) => {
  const { url } = await startViewer(context, [...FLAGS, '--z', 'none', '--view=-3,-3,3,3'], path());
  const page = await open(context, url);
  const box = await page.locator('canvas').boundingBox();
  const [x, y] = [box.x + box.width / 2 + box.height / 6, box.y + box.height / 2 - box.height / 6];
  await page.mouse.move(x, y);
  for (let step = 0; step < 4; step++) await settled(page, () => page.mouse.wheel(0, -300));
  await page.mouse.move(x + 1, y);
  await page.locator('#tip').getByText(`${MARKUP}3`).waitFor();
  await page.mouse.click(x, y);
  assert.match(await page.locator('#picked:visible').innerText(), /Row 3 .*<b>kind/s);
  assert.equal(await page.locator('img, dt b').count(), 0);
});

test('it works from the keyboard and by touch in a narrow window, and plays', async (context) => {
  const { url } = await startViewer(context, FLAGS, path());
  const page = await open(context, url, { viewport: { width: 360, height: 640 }, hasTouch: true });
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
  const first = await settled(page);
  for (let step = 0; step < 4; step++) await page.keyboard.press('Tab');
  for (const key of ['ArrowLeft', '+'])
    assert.notDeepEqual((await settled(page, () => page.keyboard.press(key))).pixels, first.pixels);
  const touches = await page.context().newCDPSession(page);
  const halfWidth = async () =>
    Number(/--view=-([\d.]+)/.exec((await page.textContent('#command')).replaceAll("'", ''))[1]);
  const before = await halfWidth();
  await settled(page, async () => {
    for (const [type, xs] of [
      ['touchStart', [150, 210]],
      ['touchMove', [120, 240]],
      ['touchEnd', []],
    ])
      await touches.send('Input.dispatchTouchEvent', { type, touchPoints: xs.map((x, id) => ({ x, y: 200, id })) });
  });
  assert.ok(Math.abs(before / (await halfWidth()) - 2) < 0.1);
  await assertWithin(0, first, await settled(page, () => page.keyboard.press('r')), 'reset');
  await page.keyboard.press(' ');
  await page.getByText('frame 2 of').waitFor();
  await page.getByRole('button', { name: 'Pause' }).click();
});

test("a volume's isovalue has a slider", async (context) => {
  const { url } = await startViewer(context, ['--scene', 'sphere', '--resolution', '16', '--size', '64'], path());
  const page = await open(context, url);
  const covered = ({ pixels }) => pixels.filter((level) => level < 255).length;
  const before = covered(await settled(page));
  assert.ok(covered(await settled(page, () => page.getByLabel('isovalue slider').fill('0.8'))) < before / 2);
});
