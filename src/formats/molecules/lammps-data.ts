/** A LAMMPS data file: its box, and the sections Atoms, Velocities, Masses, Bonds and Atom Type Labels. */
import { FlurryError, inputError } from '../../core/errors.js';
import { vectorAt } from '../../core/vector.js';
import { mapLabels, packed, type Column, type Labels, type Numbers } from '../../data/column.js';
import { cellOfEdges, type Cell } from '../../data/frame.js';
import { rowsOfIds } from '../../data/same-rows.js';
import { ByteReader } from '../bytes.js';
import { labelsOf, validBonds } from '../columns.js';
import type { ReadOptions, StoredFrame } from '../format.js';
import type { InputFile } from '../input-file.js';
import { atomFrameOfColumns } from './atoms.js';
import { findSections, readColumns, type Section } from './lammps-sections.js';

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

/** The atom styles to try when the Atoms heading does not name one, with the likeliest first. */
const USUAL_STYLES = ['atomic', 'molecular', 'charge', 'full', 'sphere', 'dipole'];
const IMAGE_FLAGS = ['ix', 'iy', 'iz'];

interface AtomRows {
  readonly style: string;
  readonly columns: Map<string, Column>;
}

function namesIn({ rows: [first] }: Section, style: string): string[] {
  const names = STYLES[style]?.split(' ') ?? [];
  return first.length === names.length + 3 && style !== 'hybrid' ? [...names, ...IMAGE_FLAGS] : names;
}

async function readAtoms(file: InputFile, atoms: Section, style: string): Promise<AtomRows> {
  return { style, columns: await readColumns(file, atoms, namesIn(atoms, style)) };
}

/** Reads the atoms in each usual style that fits them. If all that might fit have a fault, the first is thrown. */
async function readFitting(file: InputFile, atoms: Section, isType: (word: string) => boolean): Promise<AtomRows[]> {
  const [first] = atoms.rows;
  const fitting: AtomRows[] = [];
  const faults: FlurryError[] = [];
  for (const style of USUAL_STYLES) {
    const names = namesIn(atoms, style);
    if (names.length !== first.length || !isType(first[names.indexOf('type')])) continue;
    try {
      const { columns } = await readAtoms(file, atoms, style);
      const areFlags = IMAGE_FLAGS.every((name) => ((columns.get(name) ?? []) as Numbers).every(Number.isInteger));
      if (areFlags && (columns.get('type') as Labels).labels.every(isType)) fitting.push({ style, columns });
    } catch (error) {
      if (!(error instanceof FlurryError)) throw error;
      faults.push(error);
    }
  }
  if (fitting.length === 0 && faults.length > 0) throw faults[0];
  return fitting;
}

function boxOf(header: (key: string) => number[] | undefined): Cell | undefined {
  const general = ['avec', 'bvec', 'cvec'].flatMap((key) => header(key) ?? []);
  if (general.length === 9) return cellOfEdges(general, vectorAt(header('abc origin') ?? [0, 0, 0], 0));
  const [x, y, z] = ['x', 'y', 'z'].map((axis) => header(`${axis}lo ${axis}hi`) ?? [-0.5, 0.5]);
  const [xy, xz, yz] = header('xy xz yz') ?? [0, 0, 0];
  return cellOfEdges([x[1] - x[0], 0, 0, xy, y[1] - y[0], 0, xz, yz, z[1] - z[0]], [x[0], y[0], z[0]]);
}

/** Returns the numbers on the header's line that ends with `key`. */
function stated(header: Section | undefined, key: string): number[] | undefined {
  const keyOf = (row: string[]) => row.filter((word) => Number.isNaN(Number(word))).join(' ');
  const found = header?.rows.find((row) => keyOf(row).toLowerCase() === key);
  return found?.map(Number).filter((value) => !Number.isNaN(value));
}

async function readVelocities(file: InputFile, section: Section, ids: Numbers): Promise<[string, Numbers][]> {
  const columns = (await readColumns(file, section, ['id', 'vx', 'vy', 'vz'])) as Map<string, Numbers>;
  const rows = rowsOfIds(columns.get('id') as Numbers, ids);
  return [...columns]
    .slice(1)
    .map(([name, values]) => [name, ids.map((_, i) => (rows[i] < 0 ? NaN : values[rows[i]]))]);
}

async function readBonds(file: InputFile, section: Section, ids: Numbers): Promise<Uint32Array | undefined> {
  const columns = await readColumns(file, section, ['id', 'type', 'first atom', 'second atom']);
  const ends = packed([...columns.values()].slice(2) as Numbers[]);
  return validBonds(rowsOfIds(ids, ends), ids.length);
}

export async function* findFrames(file: InputFile, { warn }: ReadOptions): AsyncGenerator<StoredFrame> {
  const sections = await findSections(await ByteReader.ofText(file));
  const header = (key: string) => stated(sections.get('header'), key);
  const rowsOf = (name: string) => sections.get(name)?.rows ?? [];
  const filled = (name: string) => (sections.get(name)?.count ? sections.get(name) : undefined);
  const atoms = filled('atoms');
  if (!atoms) throw inputError('it has no Atoms section');
  for (const name of ['atoms', 'bonds']) {
    const [declared = 0] = header(name) ?? [];
    const found = sections.get(name)?.count ?? 0;
    if (found !== declared) throw inputError(`it declares ${declared} ${name}, and has ${found}`);
  }

  const labelsByType = new Map(rowsOf('atom type labels').map(([type, label]) => [type, label]));
  const typesByLabel = new Map([...labelsByType].map(([type, label]) => [label, type]));
  const typeOf = (word: string) => typesByLabel.get(word) ?? word;
  const [types = 0] = header('atom types') ?? [];
  const isType = (word: string) =>
    typesByLabel.has(word) || (/^\d+$/.test(word) && Number(word) >= 1 && Number(word) <= types);
  const named = atoms.comment.split(/\s/)[0].toLowerCase().replace(/\/kk$/, '');
  const readings = Object.hasOwn(STYLES, named)
    ? [await readAtoms(file, atoms, named)]
    : await readFitting(file, atoms, isType);
  if (readings.length === 0)
    throw inputError('its atom style is not known: name it after the word Atoms, as in "Atoms # full"');
  const [{ style, columns }] = readings;
  const others = readings.slice(1).map((other) => other.style);
  if (others.length > 0)
    warn(
      `its atom style is taken to be ${style}, but its columns also fit ${others.join(' and ')}: name it after the word Atoms, as in "Atoms # ${others[0]}"`,
    );

  const ids = columns.get('id') as Numbers;
  const words = columns.get('type') as Labels;
  const masses = new Map(rowsOf('masses').map(([type, mass]) => [typeOf(type), Number(mass)]));
  columns.set(
    'type',
    mapLabels(words, (word) => Number(typeOf(word))),
  );
  if (labelsByType.size > 0)
    columns.set(
      'typelabel',
      labelsOf(
        words.codes,
        words.labels.map((word) => labelsByType.get(typeOf(word)) ?? ''),
      ),
    );
  if (masses.size > 0 && !columns.has('mass'))
    columns.set(
      'mass',
      mapLabels(words, (word) => masses.get(typeOf(word)) ?? NaN),
    );
  const velocities = filled('velocities');
  for (const [name, values] of velocities ? await readVelocities(file, velocities, ids) : []) columns.set(name, values);
  const bondRows = filled('bonds');
  const bonds = bondRows && (await readBonds(file, bondRows, ids));
  yield atomFrameOfColumns(columns, {
    format: 'LAMMPS data',
    count: atoms.count,
    notes: [`atom style ${style}${style === named ? '' : ', by its columns'}`],
    needsElements: masses.size > 0,
    hasAllBonds: bonds !== undefined,
    cell: boxOf(header),
    bonds: () => bonds,
  });
}
