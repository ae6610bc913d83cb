// The review page of `render diff`, in a real browser.
import assert from 'node:assert/strict';
import { mkdirSync, writeFileSync } from 'node:fs';
import { after, test } from 'node:test';
import { chromium } from 'playwright-core';
import { PNG } from 'pngjs';
import { workspace } from '../support/cli.js';
import { decode, pixelAt } from '../support/pictures.js';
import { findProgram } from '../support/setup.js';

const browser = await chromium.launch({
  executablePath: findProgram('chromium'),
  args: ['--disable-background-networking'],
});
after(() => browser.close());

test('failures come first, names stay text, and the keyboard reaches both values of a pixel', async () => {
  const { path, render } = workspace();
  const name = '<!--<script>alert(1)';
  for (const [side, worst] of Object.entries({ a: [10, 20, 30, 3], b: [200, 21, 30, 3] })) {
    mkdirSync(path(side));
    const data = Buffer.alloc(4 * 40 * 30, 200);
    writeFileSync(path(side, '!same.png'), PNG.sync.write({ width: 40, height: 30, data }));
    data.set(worst, 4 * (40 * 7 + 33));
    writeFileSync(
      path(side, `${name}.png`),
      PNG.sync.write({ width: 40, height: 30, data }, { filterType: side === 'a' ? 3 : 4 }),
    );
  }
  writeFileSync(path('b/new.ppm'), 'P6 1 1 255 abc');
  assert.equal(render('diff a b --html r/review.html').status, 1);

  const page = await browser.newPage();
  const troubles = [];
  page.on('pageerror', (error) => troubles.push(error)).on('dialog', (dialog) => troubles.push(dialog.message()));
  await page.goto(`file://${path('r/review.html')}`);
  assert.deepEqual(await page.locator('option').allTextContents(), [`✗ ${name}.png`, '✗ new.ppm', '✓ !same.png']);
  await page.getByText('1 pixel differs').waitFor();
  await page.keyboard.press('w');
  assert.equal(await page.textContent('#values'), '(33, 7)   expected 10 20 30 3   actual 200 21 30 3');
  await page.keyboard.press('4');
  const shown = decode(await page.locator('canvas').screenshot());
  assert.deepEqual(pixelAt(shown, shown.width >> 1, shown.height >> 1), [255, 0, 0, 255]);
  await page.keyboard.press('ArrowDown');
  await page.getByText('new.ppm: missing from a').waitFor();
  assert.deepEqual(troubles, []);
});
