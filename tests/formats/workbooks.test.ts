// Excel's times and merged cells, and the labels of .xvg files.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { zipSync } from 'fflate';
import { readText } from '../../src/formats/files.js';
import { secondsAt } from '../support/cases.js';
import { fileOf, readAll } from '../support/tables.js';

const LINKS = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships';
const CODES = ['[hh]:mm:ss', '[$-F400]h:mm:ss\\ AM/PM', 'yyyy-mm-dd h:mm', '0.0&quot; hours&quot;'];
/** The number format of each style: Excel's own, and from 164 those of CODES. */
const STYLES = { plain: 0, clock: 21, elapsed: 46, customElapsed: 164, customClock: 165, date: 166, hours: 167 };

/** A cell is text, a number, null, or a style with a number and perhaps a formula. */
function cellXml(cell, address) {
  if (cell === null) return '';
  if (typeof cell === 'string') return `<c r="${address}" t="inlineStr"><is><t>${cell}</t></is></c>`;
  const [style, value, formula = ''] = Array.isArray(cell) ? cell : ['plain', cell];
  return `<c r="${address}" s="${Object.keys(STYLES).indexOf(style)}">${formula}<v>${value}</v></c>`;
}

/** Writes a workbook whose table comes after a chart. */
function workbookOf(rows, { merged = [], is1904 = false } = {}) {
  const cells = rows.map(
    (row, r) => `<row r="${r + 1}">${row.map((cell, c) => cellXml(cell, 'ABCDEFG'[c] + (r + 1))).join('')}</row>`,
  );
  const ranges = merged.map((range) => `<mergeCell ref="${range}"/>`);
  const formats = CODES.map((code, i) => `<numFmt numFmtId="${164 + i}" formatCode="${code}"/>`);
  const styles = Object.values(STYLES).map((id) => `<xf numFmtId="${id}"/>`);
  const link = (id, type, target) => `<Relationship Id="${id}" Type="${LINKS}/${type}" Target="${target}"/>`;
  const parts = {
    'xl/workbook.xml': `<workbook xmlns:r="${LINKS}"><workbookPr date1904="${Number(is1904)}"/><sheets><sheet name="chart" sheetId="1" r:id="c"/><sheet name="data" sheetId="2" r:id="d"/></sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': `<Relationships>${link('c', 'chartsheet', 'chartsheets/c.xml')}${link('d', 'worksheet', 'worksheets/d.xml')}${link('s', 'styles', '/xl/styles.xml')}</Relationships>`,
    'xl/styles.xml': `<styleSheet><numFmts>${formats.join('')}</numFmts><cellStyleXfs><xf numFmtId="0"/></cellStyleXfs><cellXfs>${styles.join('')}</cellXfs></styleSheet>`,
    'xl/worksheets/d.xml': `<worksheet><sheetData>${cells.join('')}</sheetData><mergeCells>${ranges.join('')}</mergeCells></worksheet>`,
  };
  const members = Object.entries(parts).map(([name, xml]) => [name, Buffer.from(xml)]);
  return fileOf('a.xlsx', zipSync(Object.fromEntries(members)));
}

const tableIn = async (path) => (await readAll(path)).frames[0];

test("Excel's durations and times of day are seconds, whichever year its dates count from", async () => {
  // prettier-ignore
  const rows = [
    ['clock', 'elapsed', 'hours'],
    [['clock', 8.5 / 24], ['elapsed', 50 / 24, '<f>A1+1</f>'], ['hours', 1.5]],
    [['customClock', 0.25 / 86_400], ['customElapsed', -0.5, '<f t="shared" si="0"/>'], ['hours', 2]],
    [['clock', 0], ['elapsed', 20_000], ['hours', 3]],
  ];
  for (const is1904 of [false, true])
    assert.deepEqual(await tableIn(workbookOf(rows, { is1904 })), {
      clock: [30_600, 0.25, 0],
      elapsed: [180_000, -43_200, 1_728_000_000],
      hours: [1.5, 2, 3],
    });
});

test("Excel's dates stay dates, even early ones and those that are shown as a time", async () => {
  const rows = [['when', 'v'], [['date', 100.5], 1], [['clock', 45_292.25], 2]]; // prettier-ignore
  assert.deepEqual((await tableIn(workbookOf(rows))).when, ['1900-04-09T12:00', '2024-01-01T06:00'].map(secondsAt));
});

test('every merged cell of the data has its value, and a merged title or footnote stays one cell', async () => {
  const rows = [
    ['Results of 2024'],
    ['group', 'position', null],
    [null, 'x', 'y'],
    ['A', 1, 2],
    [null, 3, null],
    ['B', 4, ['clock', 0.5]],
    [null, 5, null],
    ['Source: a survey'],
  ];
  const merged = ['A1:C1', 'A2:A3', 'B2:C2', 'B5:C5', 'A4:A5', 'A6:A7', 'C6:C7', 'A8:C9'];
  assert.deepEqual(await tableIn(workbookOf(rows, { merged })), {
    group: ['A', 'A', 'B', 'B', 'Source: a survey'],
    x: [1, 3, 4, 5, NaN],
    y: [2, 3, 43_200, 43_200, NaN],
  });
  await assert.rejects(tableIn(workbookOf(rows, { merged: Array(9).fill('B4:XFD1048576') })), /merged cells overlap/);
});

test("an .xvg file's labels and legends name its columns", async () => {
  const axes = '# gmx energy\n@    xaxis  label "Time (ps)"\n@    yaxis  label "C(t)"\n@ view 0.15, 0.15, 0.75, 0.85\n';
  const read = (lines) => readAll(fileOf('a.xvg', axes + lines));
  assert.deepEqual(await read('@ s0 legend "Potential"\n@ s1 legend "Rg\\sX\\N"\n  0.0 -4.0 300\n  2.0 -3.5 301\n'), {
    frames: [{ 'Time (ps)': [0, 2], Potential: [-4, -3.5], RgX: [300, 301] }],
    warnings: [],
  });
  assert.deepEqual((await read('0.0 1.0\n2.0 0.5\n')).frames, [{ 'Time (ps)': [0, 2], 'C(t)': [1, 0.5] }]);
  const { frames } = await read('@TYPE xydy\n@ s0 legend "a"\n@ s1 legend "b"\n1 2 3 4 5\n');
  assert.deepEqual(frames, [{ 'Time (ps)': [1], a: [2], column3: [3], b: [4], column5: [5] }]);
});

test('a device is refused as a device', { skip: process.platform === 'win32' }, async () => {
  await assert.rejects(readText('/dev/null'), /it is a device, not a file/);
});
