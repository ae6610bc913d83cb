/** Turns a sheet of an Excel workbook into a text table, whose reader knows titles, units and totals. */
import { buffer } from 'node:stream/consumers';
import readWorkbook from 'read-excel-file/node';
import { inputError } from '../core/errors.js';
import { wholeFile } from './bytes.js';
import type { InputFile } from './input-file.js';
import type { ZipMember } from './zip.js';

type Rows = unknown[][];

export interface Sheet {
  readonly name: string;
  /** The sheet's place among all those of the workbook. */
  readonly place: number;
  readonly rows: Rows;
}

const DAY_SECONDS = 86_400;
/** Excel's own formats that show a time with no date. Number 46 is [h]:mm:ss. */
const BUILT_IN_TIMES = [18, 19, 20, 21, 32, 33, 45, 46, 47];
const BUILT_IN_ELAPSED = 46;
/** A cell that shows a clock may hold a whole date, which is more days than this from 1900 or 1904. */
const MOST_CLOCK_DAYS = 10_000;

/** Returns the sheets that have any cells. */
export async function readSheets(file: InputFile): Promise<Sheet[]> {
  const sheets = await readWorkbook(Buffer.from(await wholeFile(file)));
  // A sheet that is a chart has no data.
  return sheets
    .map(({ sheet, data }, place) => ({ name: sheet, place, rows: (data as Rows | undefined) ?? [] }))
    .filter(({ rows }) => rows.length > 0);
}

const tagsIn = (xml: string, name: string) => xml.match(new RegExp(`<(\\w+:)?${name}\\b[^<>]*>`, 'g')) ?? [];

const attributeOf = (tag: string, name: string) => new RegExp(`[\\s:]${name}=(["'])(.*?)\\1`).exec(tag)?.[2] ?? '';

/** Returns the row and the column, counted from 0, of an address such as AB12. */
function placeOf(address: string): { row: number; column: number } {
  const [, letters = '', digits] = /^([A-Z]+)(\d+)$/.exec(address) ?? [];
  return {
    row: Number(digits) - 1,
    column: Buffer.from(letters).reduce((column, letter) => 26 * column + letter - 64, 0) - 1,
  };
}

/** Returns the XML of a sheet and of the styles, since the library gives neither formats nor merged ranges. */
async function readXml(members: readonly ZipMember[], place: number): Promise<{ sheet: string; styles: string }> {
  const textOf = async (path: string) => {
    const member = members.find(({ name }) => name === path);
    return member ? (await buffer(member.unpack())).toString('latin1') : '';
  };
  const links = tagsIn(await textOf('xl/_rels/workbook.xml.rels'), 'Relationship');
  const follow = (link = '') => {
    const target = attributeOf(link, 'Target');
    return textOf(target.startsWith('/') ? target.slice(1) : `xl/${target}`);
  };
  const id = attributeOf(tagsIn(await textOf('xl/workbook.xml'), 'sheet').at(place) ?? '', 'id');
  return {
    sheet: await follow(links.find((link) => attributeOf(link, 'Id') === id)),
    styles: await follow(links.find((link) => attributeOf(link, 'Type').endsWith('/styles'))),
  };
}

/** Returns, for each style of cell, whether it shows elapsed time, a time of day, or neither. */
function timeStyles(xml: string): ('elapsed' | 'clock' | undefined)[] {
  const [before, cellStyles = ''] = xml.split(/<\/?(?:\w+:)?cellXfs\b/);
  const codes = new Map(
    tagsIn(before, 'numFmt').map((tag) => [attributeOf(tag, 'numFmtId'), attributeOf(tag, 'formatCode')]),
  );
  return tagsIn(cellStyles, 'xf').map((tag) => {
    const id = attributeOf(tag, 'numFmtId');
    // Quoted text, escaped letters, colours and locales say nothing of the value.
    const code = codes.get(id)?.replace(/&quot;.*?&quot;|\\.|\[(?![hms]+\])[^[\]]*\]/gi, '') ?? '';
    if (Number(id) === BUILT_IN_ELAPSED || /\[[hms]+\]/i.test(code)) return 'elapsed';
    return BUILT_IN_TIMES.includes(Number(id)) || (/[hs]/i.test(code) && !/y/i.test(code)) ? 'clock' : undefined;
  });
}

/** Turns durations and times of day, which the library gives as dates around 1900, into seconds. */
function convertTimes(rows: Rows, xml: { sheet: string; styles: string }): void {
  const styles = timeStyles(xml.styles);
  if (!styles.some(Boolean)) return;
  // A cell's value may follow its formula.
  const cells = /(<(?:\w+:)?c\s[^<>]*>)\s*(?:<(?:\w+:)?f\b[^<]*(?:<\/(?:\w+:)?f>\s*)?)?<(?:\w+:)?v>([^<]*)/g;
  for (const [, tag, value] of xml.sheet.matchAll(cells)) {
    const style = styles.at(Number(/\ss=["'](\d+)/.exec(tag)?.[1] ?? 0));
    const days = Number(value);
    if (!style || (style === 'clock' && days > MOST_CLOCK_DAYS) || Number.isNaN(days)) continue;
    const { row, column } = placeOf(attributeOf(tag, 'r'));
    // A fraction of a day is seldom exact, so the seconds are rounded to a microsecond.
    if (rows.at(row)?.[column] instanceof Date) rows[row][column] = Math.round(days * DAY_SECONDS * 1e6) / 1e6;
  }
}

/** Gives each cell of a merged range the value that the file stores in the first alone. */
function fillMergedCells(rows: Rows, sheetXml: string): void {
  const ranges = tagsIn(sheetXml, 'mergeCell').map((tag) => {
    const [first, last = first] = attributeOf(tag, 'ref').split(':').map(placeOf);
    return { first, last, width: last.column - first.column + 1 };
  });
  const isData = (cells: readonly unknown[]) =>
    cells.filter((cell) => cell !== null).length > 1 &&
    cells.some((cell) => typeof cell === 'number' || cell instanceof Date);
  let cellsLeft = rows.length * rows[0].length;
  // Narrow ranges come first, since their values help to show which rows are data.
  for (const { first, last, width } of ranges.sort((a, b) => a.width - b.width)) {
    const covered = rows.slice(first.row, last.row + 1);
    const value = covered.at(0)?.[first.column] ?? null;
    // A title, a heading or a footnote that spans columns stays one cell.
    if (value === null || width < 1 || (width > 1 && !isData(covered[0]))) continue;
    cellsLeft -= covered.length * Math.min(width, rows[0].length - first.column);
    if (cellsLeft < 0) throw inputError('it is damaged: its merged cells overlap');
    for (const cells of covered) cells.fill(value, first.column, last.column + 1);
  }
}

function spellCell(cell: unknown): string {
  if (cell instanceof Date) return cell.toJSON();
  if (typeof cell === 'string') return `"${cell.replaceAll('"', '""')}"`;
  return (cell as number | boolean | null)?.toString() ?? '';
}

/** Yields a sheet's rows as lines of cells that tabs separate. `members` are the workbook's. */
export async function* linesOfSheet({ rows, place }: Sheet, members: readonly ZipMember[]): AsyncGenerator<string> {
  const xml = await readXml(members, place);
  convertTimes(rows, xml);
  fillMergedCells(rows, xml.sheet);
  for (const row of rows) yield `${row.map(spellCell).join('\t')}\n`;
}
