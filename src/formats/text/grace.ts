/** The header of Grace's .xvg files, which GROMACS writes: comments, and lines that start with @ and label the plot. */

export interface GraceHeader {
  /** The offset of the first row of data. */
  readonly end: number;
  /** Returns the names of so many columns, with an empty one for each that has no label. */
  readonly namesOf: (width: number) => string[];
}

const GRACE_LINE = /^@\s*(TYPE +xy|[xy]axis +label|s\d+ +legend)/m;
/** Grace's codes for a font, a subscript, a superscript and normal text. */
const MARKUP = /\\(f\{[^}]*\}|[sSNx\d])/g;

/** Returns the header that a sample starts with, or undefined if it has none. */
export function findGraceHeader(sample: Buffer): GraceHeader | undefined {
  const all = sample.toString('latin1');
  const end = all.search(/^[ \t]*[^\s#@]/m);
  if (end <= 0 || !/^[ \t]*[-+.\d]/.test(all.slice(end))) return undefined;
  const text = sample.toString('utf8', 0, end);
  if (!GRACE_LINE.test(text)) return undefined;

  const label = (key: string) => new RegExp(`^@\\s*(?:${key}) +"(.*)"`, 'm').exec(text)?.[1].replace(MARKUP, '').trim();
  // In a type such as xydy, each set has columns of errors after its values.
  const setWidth = 1 + (/^@\s*TYPE +(\w+)/m.exec(text)?.[1].match(/d[xy]/g)?.length ?? 0);
  const nameOf = (column: number) => {
    if (column === 0) return label('xaxis +label') || 'x';
    const set = (column - 1) / setWidth;
    const legend = Number.isInteger(set) ? label(`s${set} +legend|legend +string +${set}`) : undefined;
    return legend || (column === 1 ? label('yaxis +label') || 'y' : '');
  };
  return { end, namesOf: (width) => Array.from({ length: width }, (_, column) => nameOf(column)) };
}
