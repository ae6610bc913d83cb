/** Finds the sections of a LAMMPS data file, and reads the long ones as columns. */
import { inputError } from '../../core/errors.js';
import { requireRowCount, type Column } from '../../data/column.js';
import { ByteReader, isDigit, SPACE } from '../bytes.js';
import type { InputFile } from '../input-file.js';
import { readCountedRows } from '../text/frames.js';
import { SPACED } from '../text/row-parser.js';

const NOT_PLAIN = /[^\t -~]/;
/** A fix may name a section as it likes, as CS-Info. A row that starts with a type's label has a second value. */
const HEADING = /^([a-z][a-z ]*|[a-z]\S*)$/i;
const SHORT_SECTIONS = ['masses', 'atom type labels'];
const LONG_SECTIONS = ['atoms', 'velocities', 'bonds'];

export interface Section {
  readonly comment: string;
  readonly isLong: boolean;
  /** The words of each row, or of the first alone in a long section. */
  readonly rows: string[][];
  count: number;
  /** The offset of the first row, and the number of lines before it. */
  start?: number;
  line?: number;
}

function startsWithDigit(bytes: Buffer, start: number, end: number): boolean {
  let at = start;
  while (at < end && bytes[at] <= SPACE) at++;
  return at < end && isDigit(bytes[at]);
}

/** Finds the sections that Flurry reads, by their names in lower case. What comes before the first is called "header". */
export async function findSections(reader: ByteReader): Promise<Map<string, Section>> {
  const header: Section = { comment: '', isLong: false, rows: [], count: 0 };
  const sections = new Map([['header', header]]);
  let current: Section | undefined = header;

  function takeLine(line: string): void {
    const [before, comment = ''] = line.split('#', 2);
    const text = before.trim();
    if (HEADING.test(text)) {
      const name = text.toLowerCase();
      const isLong = LONG_SECTIONS.includes(name);
      current =
        isLong || SHORT_SECTIONS.includes(name) ? { comment: comment.trim(), isLong, rows: [], count: 0 } : undefined;
      if (current) sections.set(name, current);
    } else if (current === header && NOT_PLAIN.test(text)) {
      // The line's keyword would not be known, and what it sets would be left out in silence.
      throw inputError(`line ${reader.line + 1} has a character that LAMMPS does not read, such as a no-break space`);
    } else if (current && text !== '') {
      current.start ??= reader.offset;
      current.line ??= reader.line;
      if (current.count === 0 || !current.isLong) current.rows.push(text.split(/\s+/));
      current.count++;
    }
  }

  await reader.nextLine();
  await reader.eachLineOfBytes((bytes, start, end) => {
    const isOnlyCounted = !current || (current.isLong && current.count > 0);
    if (!isOnlyCounted || !startsWithDigit(bytes, start, end)) takeLine(bytes.toString('latin1', start, end));
    else if (current) current.count++;
  });
  return sections;
}

/** Reads the first columns of a long section. The one called type is text, since it may hold labels. */
export async function readColumns(
  file: InputFile,
  section: Section,
  names: readonly string[],
): Promise<Map<string, Column>> {
  const columns = await readCountedRows(new ByteReader(file, section), {
    dialect: { ...SPACED, allowsSurplus: true },
    names,
    selection: new Map(names.map((name, place) => [place, name === 'type' ? 'text' : 'number'])),
    count: requireRowCount(section.count),
  });
  return new Map([...columns].map(([place, column]) => [names[place], column]));
}
