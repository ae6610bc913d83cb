// The viewer's page in Chromium.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { after } from 'node:test';
import { chromium } from 'playwright-core';
import { assertWithin, decode } from './pictures.js';
import { findProgram } from './setup.js';

const browser = await chromium.launch({
  executablePath: findProgram('chromium'),
  args: ['--disable-background-networking'],
});
after(() => browser.close());

/** The test fails if the page throws, or asks another server for anything. */
export async function open(context, url, options = {}) {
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

/** The picture once it is that of every edit so far. */
export async function settled(page) {
  await page.waitForSelector('[data-quality=final]');
  return decode(Buffer.from((await page.$eval('canvas', (canvas) => canvas.toDataURL())).split(',')[1], 'base64'));
}

export const field = (page, label) => page.getByLabel(label, { exact: true });

export const press = (page, name) => page.getByRole('button', { name, exact: true }).click();

export const openGroups = (page) => page.$$eval('details', (groups) => groups.forEach((group) => (group.open = true)));

export async function fill(page, label, text) {
  await field(page, label).fill(text);
  await page.keyboard.press('Enter');
}

export async function drag(page, [x, y], [across, down]) {
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(x + across, y + down, { steps: 4 });
  await page.mouse.up();
}

export async function downloaded(page, act) {
  const [download] = await Promise.all([page.waitForEvent('download'), act()]);
  return readFileSync(await download.path());
}

export const savedScene = async (page) => JSON.parse(String(await downloaded(page, () => press(page, 'Save scene'))));

export async function copiedCommand(page) {
  await page.evaluate(() => navigator.clipboard.writeText(''));
  await page.click('#copy');
  for (;;) {
    const text = await page.evaluate(() => navigator.clipboard.readText());
    if (text) return text;
    await page.waitForTimeout(20);
  }
}

/** The command must write picture.png with the page's pixels. */
export async function assertDraws(page, { shell, path }, command) {
  const run = shell(command);
  assert.equal(run.status, 0, `${command}\n${run.stderr}`);
  await assertWithin(0, decode(readFileSync(path('picture.png'))), await settled(page), 'the page');
}
