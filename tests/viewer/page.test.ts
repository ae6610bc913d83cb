// Looking at a scene: gestures, picking, the address and the connection.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { test } from 'node:test';
import { assertDraws, copiedCommand, downloaded, drag, field, fill, open, press, settled } from '../support/browser.js';
import { workspace } from '../support/cli.js';
import { assertWithin, decode } from '../support/pictures.js';
import { startViewer } from '../support/viewer.js';

const folder = workspace();
const { path } = folder;
const MARKUP = '<img src=x onerror=alert(1)>';
const FILLERS = [...'abcdefghij'];
const table = [0, 1, 2].flatMap((t) =>
  [0, 1, 2, 3, 4].map((i) => [t, i - 2, ((i - 2) * (t + 1)) % 3, (i - 2) ** 3 / 8, ...FILLERS, `${MARKUP}${i}`].join()),
);
const TEXT = `t,x,y,z,${FILLERS.map((name) => `more_${name}`)},<b>kind\n${table.join('\n')}\n`;
writeFileSync(path("it's.csv"), TEXT);
const FLAGS = ['-i', "it's.csv", '--frame-by', 't', '--radius', '0.4'];
const FLAT = [...FLAGS, '--z', 'none', '--view=-3,-3,3,3'];

const covered = ({ pixels }) => pixels.filter((level) => level < 255).length;

/** Where the row at 1, 1 is in a page of FLAT. */
async function placeOfRow(page) {
  const box = await page.locator('canvas').boundingBox();
  return [box.x + box.width / 2 + box.height / 6, box.y + box.height / 2 - box.height / 6];
}

test('a user turns, zooms, filters and steps, and the copied command gives the pixels on the screen', async (context) => {
  const { url, server } = await startViewer(context, FLAGS, path());
  const page = await open(context, url, { deviceScaleFactor: 2 });
  const first = await settled(page);
  assert.equal(first.width, 1160);
  const other = await page.context().newPage();
  await other.goto(url.href);
  await page.bringToFront();

  await drag(page, [300, 250], [80, 30]);
  await page.mouse.wheel(0, -120);
  await fill(page, 'colour', '<b>kind');
  await page.getByLabel('Next frame').click();
  await fill(page, 'filter', `x > -2 && "it's" != "$HOME;"`);
  const shown = await settled(page);
  assert.notDeepEqual(shown.pixels, first.pixels);

  await fill(page, 'filter', 'xx > 1');
  await page.getByText(/Did you mean x/).waitFor();
  assert.equal(await field(page, 'filter').getAttribute('aria-invalid'), 'true');
  await assertDraws(page, folder, await copiedCommand(page));
  await press(page, 'Undo');
  await assertWithin(0, shown, await settled(page), 'undone');

  await page.reload();
  await assertWithin(0, shown, await settled(page), 'reloaded');
  await other.bringToFront();
  await assertWithin(0, first, await settled(other), 'other tab');
  await other.goto(page.url());
  await other.getByText('frame 1 of').waitFor();
  await assertWithin(0, shown, await settled(other), 'pasted link');
  await other.goBack();
  await other.getByText('frame 0 of').waitFor();
  await assertWithin(0, first, await settled(other), 'back');

  server.kill('SIGINT');
  await other.getByText('The server does not answer').waitFor();
});

test('a server that hangs is noticed, and the edits made meanwhile are drawn when it is back', async (context) => {
  const { url, server } = await startViewer(context, [...FLAT, '--size', '100'], path());
  const page = await open(context, url);
  const before = covered(await settled(page));
  server.kill('SIGSTOP');
  await fill(page, 'radius', '0.1');
  await page.getByText('The server does not answer').waitFor();
  server.kill('SIGCONT');
  await page.locator('#problem').waitFor({ state: 'hidden' });
  assert.ok(covered(await settled(page)) < before / 4);
});

test('zooming keeps the row under the pointer, whose colour column is shown as text', async (context) => {
  const { url } = await startViewer(context, [...FLAT, '--color', '<b>kind'], path());
  const page = await open(context, url);
  const [x, y] = await placeOfRow(page);
  await page.mouse.move(x, y);
  for (let step = 0; step < 4; step++) await page.mouse.wheel(0, -300);
  await page.waitForFunction(() => /--view[ =]'?0\.[5-9]/.test(document.getElementById('command').textContent));
  await settled(page);
  await page.mouse.move(x + 1, y);
  await page.locator('#tip').getByText(`${MARKUP}3`).waitFor();
  assert.match(await page.innerText('#tip'), /Layer 1, it's.csv/);
  assert.equal(await page.locator('img, dt b').count(), 0);
});

test('a click is kept while hovers are answered, and goes with its picture', async (context) => {
  const { url } = await startViewer(context, FLAT, path());
  const page = await open(context, url);
  const [x, y] = await placeOfRow(page);
  const held = [];
  await page.route('**/pick', (route) => held.push(route));
  await page.mouse.move(x, y);
  while (held.length < 1) await page.waitForTimeout(20);
  await page.mouse.click(x, y);
  await page.mouse.move(x + 1, y);
  while (held.length < 3) await page.waitForTimeout(20);
  await Promise.all(held.map((route) => route.continue()));
  assert.match(await page.locator('#picked:visible').innerText(), /Row 3 .*<b>kind/s);
  await page.getByLabel('Next frame').click();
  await page.locator('#picked').waitFor({ state: 'hidden' });
});

test('a PNG of another size has the same look, with radii in pixels too, and from stdin', async (context) => {
  const flags = ['-i', '-', '--z', 'none', '--radius', '12px', '--size', '200x150'];
  const { url } = await startViewer(context, flags, path(), TEXT);
  const page = await open(context, url);
  await fill(page, 'colour', 'y');
  const shown = await settled(page);
  await press(page, 'Save PNG');
  await page.getByLabel('Width', { exact: true }).fill('600');
  const saved = decode(await downloaded(page, () => page.keyboard.press('Enter')));
  assert.deepEqual([saved.width, saved.height], [600, 450]);
  assert.ok(Math.abs(covered(saved) / 9 / covered(shown) - 1) < 0.1);
});

test('it works from the keyboard and by touch in a narrow window, and plays', async (context) => {
  const { url } = await startViewer(context, FLAGS, path());
  const page = await open(context, url, { viewport: { width: 360, height: 640 }, hasTouch: true });
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
  const first = await settled(page);
  for (let step = 0; step < 30; step++) {
    await page.keyboard.press('Tab');
    const hasRing = () => /solid/.test(getComputedStyle(document.activeElement).outline);
    assert.ok(await page.evaluate(hasRing), `the control at ${step} has no focus ring`);
  }
  await page.focus('#stage');
  for (const key of ['ArrowLeft', '+']) {
    await page.keyboard.press(key);
    assert.notDeepEqual((await settled(page)).pixels, first.pixels);
  }
  const touches = await page.context().newCDPSession(page);
  const halfWidth = async () =>
    Number(/--view=-([\d.]+)/.exec((await page.textContent('#command')).replaceAll("'", ''))[1]);
  const before = await halfWidth();
  for (const [type, xs] of [
    ['touchStart', [150, 210]],
    ['touchMove', [120, 240]],
    ['touchEnd', []],
  ])
    await touches.send('Input.dispatchTouchEvent', { type, touchPoints: xs.map((x, id) => ({ x, y: 200, id })) });
  await settled(page);
  assert.ok(Math.abs(before / (await halfWidth()) - 2) < 0.1);
  await page.keyboard.press('r');
  await assertWithin(0, first, await settled(page), 'reset');
  await page.keyboard.press(' ');
  await page.waitForFunction(() => document.getElementById('frame').value === '2');
  await press(page, 'Pause');
});

test("a volume's isovalue has a slider, and A:B sweeps it", async (context) => {
  const { url } = await startViewer(context, ['--scene', 'sphere', '--resolution', '16', '--size', '64'], path());
  const page = await open(context, url);
  const before = covered(await settled(page));
  await page.getByLabel('isovalue slider').fill('0.8');
  assert.ok(covered(await settled(page)) < before / 2);
  await fill(page, 'isovalue', '0.3:0.8');
  await settled(page);
  await field(page, 'Frame').fill('60');
  await assertDraws(page, folder, await copiedCommand(page));
});
