/** A LAMMPS data file: its box, and the sections Atoms, Velocities, Masses, Bonds and Atom Type Labels. */
import { inputError } from '../../core/errors.js';
import { vectorAt } from '../../core/vector.js';
import { counted } from '../../core/words.js';
import { cellOfEdges, type Cell } from '../../data/frame.js';
import { ByteReader } from '../bytes.js';
import { validBonds } from '../columns.js';
import type { ReadOptions, StoredFrame } from '../format.js';
import type { InputFile } from '../input-file.js';
import { atomFrame, AtomTable, splitWords } from './atoms.js';

/** The columns of each atom style, before any image flags. */
// prettier-ignore
const STYLES: Partial<Record<string, string>> = {
  atomic: 'id type x y z', charge: 'id type q x y z', full: 'id mol type q x y z', sphere: 'id type diameter density x y z',
  molecular: 'id mol type x y z', bond: 'id mol type x y z', angle: 'id mol type x y z', dipole: 'id type q x y z mux muy muz',
  ellipsoid: 'id type ellipsoidflag density x y z', peri: 'id type volume density x y z', body: 'id type bodyflag mass x y z',
  sph: 'id type rho esph cv x y z', dpd: 'id type theta x y z', spin: 'id type x y z spx spy spz sp', hybrid: 'id type x y z',
  'bpm/sphere': 'id mol type diameter density x y z', template: 'id mol template_index template_atom type x y z',
  electron: 'id type q espin eradius x y z', line: 'id mol type lineflag density x y z', tri: 'id mol type triangleflag density x y z',
  mdpd: 'id type rho x y z', edpd: 'id type edpd_temp edpd_cv x y z', tdpd: 'id type x y z', amoeba: 'id mol type q x y z',
  dielectric: 'id mol type q x y z', rheo: 'id type status rho x y z', 'rheo/thermal': 'id type status rho energy x y z',
  wavepacket: 'id type q espin eradius etag cs_re cs_im x y z', oxdna: 'id type x y z', apip: 'id type x y z',
  smd: 'id type mol volume mass kradius cradius x0 y0 z0 x y z',
};

const NOT_PLAIN = /[^\t -~]/;

interface Section {
  readonly comment: string;
  /** Each row's text. Millions of rows that were already split into words would keep the collector busy. */
  readonly rows: string[];
  readonly lines: number[];
}

async function readSections(reader: ByteReader): Promise<Map<string, Section>> {
  const header: Section = { comment: '', rows: [], lines: [] };
  const sections = new Map([['header', header]]);
  let current: Section | undefined = header;
  await reader.nextLine();
  await reader.eachLine((line) => {
    const text = (line.includes('#') ? line.split('#', 1)[0] : line).trim();
    // A fix may name a section as it likes, as CS-Info; a row that starts with a type's label has a second value.
    if (/^([a-z][a-z ]*|[a-z]\S*)$/i.test(text)) {
      current = /^(atoms|velocities|masses|bonds|atom type labels)$/i.test(text)
        ? { comment: line.split('#', 2).at(1)?.trim() ?? '', rows: [], lines: [] }
        : undefined;
      if (current) sections.set(text.toLowerCase(), current);
    } else if (current === header && NOT_PLAIN.test(text)) {
      // The line's keyword would not be known, and what it sets would be left out in silence.
      throw inputError(`line ${reader.line + 1} has a character that LAMMPS does not read, such as a no-break space`);
    } else if (text !== '') {
      current?.rows.push(text);
      current?.lines.push(reader.line + 1);
    }
  });
  return sections;
}

/** Where no comment names the style, the columns must. These are the usual styles that fit, the likeliest first. */
function fittingStyles(rows: readonly string[], types: number, labels: ReadonlyMap<string, string>): string[] {
  const isWhole = (word: string) => Number.isInteger(Number(word));
  const isType = (word: string) =>
    labels.has(word) || (/^\d+$/.test(word) && Number(word) >= 1 && Number(word) <= types);
  return ['atomic', 'molecular', 'charge', 'full', 'sphere', 'dipole'].filter((style) => {
    const names = STYLES[style]?.split(' ') ?? [];
    const type = names.indexOf('type');
    // A row that is too short is reported later, with its line.
    const fits = (row: string[]) =>
      row.length < names.length || (isType(row[type]) && row.slice(names.length).every(isWhole));
    return [0, 3].includes(splitWords(rows[0]).length - names.length) && rows.every((row) => fits(splitWords(row)));
  });
}

function boxOf(header: (key: string) => number[] | undefined): Cell | undefined {
  const general = ['avec', 'bvec', 'cvec'].flatMap((key) => header(key) ?? []);
  if (general.length === 9) return cellOfEdges(general, vectorAt(header('abc origin') ?? [0, 0, 0], 0));
  const [x, y, z] = ['x', 'y', 'z'].map((axis) => header(`${axis}lo ${axis}hi`) ?? [-0.5, 0.5]);
  const [xy, xz, yz] = header('xy xz yz') ?? [0, 0, 0];
  return cellOfEdges([x[1] - x[0], 0, 0, xy, y[1] - y[0], 0, xz, yz, z[1] - z[0]], [x[0], y[0], z[0]]);
}

export async function* findFrames(file: InputFile, { warn }: ReadOptions): AsyncGenerator<StoredFrame> {
  const sections = await readSections(await ByteReader.ofText(file));
  const textsOf = (name: string) => sections.get(name)?.rows ?? [];
  const rowsOf = (name: string) => textsOf(name).map(splitWords);
  const header = (key: string) =>
    rowsOf('header')
      .find(
        (row) =>
          row
            .filter((word) => Number.isNaN(Number(word)))
            .join(' ')
            .toLowerCase() === key,
      )
      ?.map(Number)
      .filter((value) => !Number.isNaN(value));
  const atoms = sections.get('atoms');
  if (!atoms?.rows.length) throw inputError('it has no Atoms section');
  const [count = 0] = header('atoms') ?? [];
  for (const [name, stated] of [
    ['atoms', count],
    ['bonds', header('bonds')?.[0] ?? 0],
  ] as const) {
    if (textsOf(name).length !== stated)
      throw inputError(`it declares ${stated} ${name}, and has ${textsOf(name).length}`);
  }
  const labels = new Map(rowsOf('atom type labels').map(([type, label]) => [type, label]));
  const numbers = new Map([...labels].map(([type, label]) => [label, type]));
  const named = atoms.comment.split(/\s/)[0].toLowerCase().replace(/\/kk$/, '');
  const styles = Object.hasOwn(STYLES, named)
    ? [named]
    : fittingStyles(atoms.rows, header('atom types')?.[0] ?? 0, numbers);
  const [style = '', ...others] = styles;
  const own = STYLES[style]?.split(' ');
  if (!own) throw inputError('its atom style is not known: name it after the word Atoms, as in "Atoms # full"');
  if (others.length > 0)
    warn(
      `its atom style is taken to be ${style}, but its columns also fit ${others.join(' and ')}: name it after the word Atoms, as in "Atoms # ${others[0]}"`,
    );
  if (splitWords(atoms.rows[0]).length === own.length + 3 && style !== 'hybrid') own.push('ix', 'iy', 'iz');

  const masses = new Map(rowsOf('masses').map(([type, mass]) => [numbers.get(type) ?? type, mass]));
  const velocities = new Map(textsOf('velocities').map((text) => [Number(splitWords(text)[0]), text]));
  const hasMasses = masses.size > 0 && !own.includes('mass');
  const more = [labels.size > 0 && '*typelabel', hasMasses && 'mass', velocities.size > 0 && 'vx vy vz'];
  const table = new AtomTable([...own, ...more.filter(Boolean)].join(' '));
  const typePlace = own.indexOf('type');
  const rowsById = new Map<number, number>();
  const hasBonds = textsOf('bonds').length > 0;
  atoms.rows.forEach((text, i) => {
    const cells: (string | undefined)[] = splitWords(text);
    if (cells.length < own.length)
      throw inputError(
        `line ${atoms.lines[i]} has ${counted(cells.length, 'column')} where ${own.length} are expected`,
      );
    const id = Number(cells[0]);
    const stated = cells[typePlace] as string;
    const type = (cells[typePlace] = numbers.get(stated) ?? stated);
    cells.length = own.length;
    if (labels.size > 0) cells.push(labels.get(type));
    if (hasMasses) cells.push(masses.get(type));
    if (velocities.size > 0) cells.push(...splitWords(velocities.get(id) ?? '').slice(1, 4));
    table.add(cells, atoms.lines[i]);
    if (hasBonds) rowsById.set(id, i);
  });
  const ends: number[] = [];
  for (const text of textsOf('bonds')) {
    const [, , first, second] = splitWords(text);
    ends.push(rowsById.get(Number(first)) ?? -1, rowsById.get(Number(second)) ?? -1);
  }
  const bonds = validBonds(ends, count);
  yield atomFrame(table, {
    format: 'LAMMPS data',
    notes: [`atom style ${style}${style === named ? '' : ', by its columns'}`],
    needsElements: masses.size > 0,
    hasAllBonds: bonds !== undefined,
    cell: boxOf(header),
    bonds: () => bonds,
  });
}
