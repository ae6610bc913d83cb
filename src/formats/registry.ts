/** Every format that can be read. A new one is a file that exports its reader, and a line here. */
import { inputError } from '../core/errors.js';
import { didYouMean } from '../core/suggest.js';
import { quoted } from '../core/words.js';
import { ByteReader } from './bytes.js';
import { DICOM_HEAD, type FrameReader, type VolumeReader } from './format.js';
import type { InputFile } from './input-file.js';

interface Format {
  readonly name: string;
  /** A file is of this format if its first bytes, as Latin-1, match `head`, or its name, less any .gz, matches `file`. */
  readonly head?: RegExp;
  readonly file?: RegExp;
  /** A reader is loaded only when its format is met. */
  readonly frames?: () => Promise<FrameReader>;
  readonly volume?: () => Promise<VolumeReader>;
  /** A volume may be a series of its files, one for each slice. */
  readonly isSliced?: boolean;
  /** For a format that is known and not read: what it is, and what to do about it. */
  readonly refusal?: string;
}

const toPdb = (what: string) =>
  `it is ${what}: convert it with MDAnalysis, as in python -c "import MDAnalysis as m; m.Universe('TOPOLOGY', 'POSITIONS').atoms.write('a.pdb')"`;

/** The first that matches is taken. */
// prettier-ignore
const FORMATS: readonly Format[] = [
  { name: 'npy', head: /^\x93NUMPY/, frames: () => import('./tables/npy.js'), volume: () => import('./volumes/npy.js') },
  { name: 'parquet', head: /^PAR1[^]*\0/, frames: () => import('./tables/parquet.js') },
  { name: 'arrow', head: /^(ARROW1|\xff{4})/, frames: () => import('./tables/arrow.js') },
  { name: 'ply', head: /^\s*ply\s*[\r\n]/i, frames: () => import('./tables/ply.js') },
  { name: 'las', head: /^LASF[^]*\0/, frames: () => import('./clouds/las.js') },
  { name: 'hdf5', head: /^([^]{512}|[^]{1024}|[^]{2048})?\x89HDF\r\n/, frames: () => import('./hdf5/hdf5.js') },
  { name: 'gsd', head: /^(\xdfe){4}/, frames: () => import('./molecules/gsd.js') },
  { name: 'dcd', head: /^(T\0{3}(\0{4})?|(\0{4})?\0{3}T)(CORD|VELD)/, frames: () => import('./molecules/dcd.js') },
  { name: 'xtc', head: /^\0\0\cG[\xcb\xe7]/, frames: () => import('./molecules/xtc.js') },
  { name: 'trr', head: /^\0\0\cG\xc9/, frames: () => import('./molecules/trr.js') },
  { name: 'netcdf', head: /^CDF[\cA\cB\cE]/, frames: () => import('./molecules/amber.js') },
  { name: 'vtk', head: /^\s*# *vtk DataFile/i, frames: () => import('./vtk/legacy.js') },
  { name: 'vtk-xml', head: /^\s*(<[?!][^>]*>\s*)*<VTKFile\b/i, frames: () => import('./vtk/xml.js') },
  { name: 'nrrd', head: /^NRRD/i, volume: () => import('./volumes/nrrd.js') },
  { name: 'nifti', head: /^([^]{344}n[+i]1|[^]{4}n[+i]2)\0/, volume: () => import('./volumes/nifti.js') },
  { name: 'dicom', head: DICOM_HEAD, volume: () => import('./volumes/dicom.js'), isSliced: true },
  { name: 'tiff', head: /^(II[*+]\0|MM\0[*+])/, volume: () => import('./volumes/tiff.js'), isSliced: true },
  { name: 'mrc', head: /^(?=[^]{0,15}\0)[^]{208}MAP[ \0]/, file: /\.(mrcs?|ccp4)$/i, volume: () => import('./volumes/mrc.js') },
  { name: 'metaimage', head: /^(?=\s*\w+ *=)(?=[^\0]*\bDimSize *=)[^\0]*\bElementDataFile *=/i, volume: () => import('./volumes/metaimage.js') },
  { name: 'cube', file: /\.cube?$/i, volume: () => import('./volumes/cube.js') },
  { name: 'zip', head: /^PK\cC\cD/, volume: () => import('./volumes/dicom.js'), refusal: 'it is a zip archive, such as .xlsx or .npz: save the table as CSV, or the array as .npy' },
  { name: 'bzip2', head: /^BZh\d1AY&SY/, refusal: 'it is compressed with bzip2: pipe it in, as in bzcat FILE | render --input -' },
  { name: 'xz', head: /^\xfd7zXZ\0/, refusal: 'it is compressed with xz: pipe it in, as in xzcat FILE | render --input -' },
  { name: 'zstd', head: /^\(\xb5\/\xfd/, refusal: 'it is compressed with Zstandard: pipe it in, as in zstdcat FILE | render --input -' },
  { name: 'lammps-binary', head: /^[^]\xff{7}DUMP/, refusal: "it is a LAMMPS binary dump: convert it with LAMMPS's binary2txt FILE" },
  { name: 'tpr', head: /^\0{3}[^]\0{3}[^]VERSION /, refusal: 'it is a GROMACS run input: convert it with gmx editconf -f FILE -o a.gro' },
  { name: 'tng', head: /^[^]{40}GENERAL INFO\0/, refusal: 'it is a TNG trajectory: convert it with gmx trjconv -f FILE -o a.xtc' },
  { name: 'ase', head: /^- of Ulm/, refusal: 'it is an ASE trajectory: convert it with ase convert FILE a.extxyz' },
  { name: 'e57', head: /^ASTM-E57/, refusal: 'it is an E57 scan: convert it with pdal translate FILE a.laz' },
  { name: 'utf-16', head: /^(\xff\xfe|\xfe\xff|([^\0]\0){8}|(\0[^\0]){8})/, refusal: 'it is UTF-16 text: save it as UTF-8, as iconv -f UTF-16 -t UTF-8 FILE does' },
  { name: 'binary', head: /\0/, refusal: 'it is neither text nor a binary format that Flurry reads (see docs/formats.md); for a raw volume, give --dims and --type' },
  { name: 'json', head: /^\s*((\[\s*)?\{\s*"|\[\s*\[|\[[ \t]*-?\d.*\]\s*[\r\n]\s*\[)/, frames: () => import('./tables/json.js') },
  { name: 'pdb', head: /^(HEADER {4}|CRYST1 |(ATOM {2}|HETATM).{24}([ \d-]{4}\.\d{3}){3})/im, file: /\.(pdb\d*|ent)$/i, frames: () => import('./molecules/pdb.js') },
  { name: 'mmcif', head: /^[ \t]*data_\S*[ \t]*$[^]*^[ \t]*_\w/im, frames: () => import('./molecules/mmcif.js') },
  { name: 'gro', head: /^.*(\r\n?|\n) *\d+ *(\r\n?|\n)[ \d]{4}\d *\S.{0,9}[ \d]{4}\d( *-?\d+\.\d+){3}/, file: /\.gro$/i, frames: () => import('./molecules/gro.js') },
  { name: 'lammps-data', head: /^[ \t]*\d+[ \t]+atom types\b/im, frames: () => import('./molecules/lammps-data.js') },
  // These have rows of numbers, and would pass for a table with the wrong columns.
  { name: 'psf', head: /^PSF\b[^]*!NTITLE/, refusal: toPdb('a PSF topology') },
  { name: 'prmtop', head: /^%VERSION +VERSION_STAMP/, refusal: toPdb('an AMBER topology') },
  { name: 'mol', file: /\.(mol2?|sdf)$/i, refusal: 'it is a MOL, MOL2 or SDF file: convert it with obabel FILE -O a.pdb' },
  { name: 'mesh', file: /\.(obj|stl)$/i, refusal: 'it is a mesh: save its vertices as PLY' },
  { name: 'lammps-dump', head: /^\s*(#.*[\r\n]\s*)*ITEM:/i, file: /\.(lammpstrj|dump)$/i, frames: () => import('./tables/lammps.js') },
  { name: 'par', head: /^\s*\d+\s*[\r\n][ \t]*([-.\d]+[ \t]+){6}[.\d]+\.\d+\s*[\r\n]/, file: /\.par$/i, frames: () => import('./tables/par.js') },
  { name: 'tinker', head: /^\s*0*[1-9]\d*(?=\s)(?![ \t]+\S+([ \t]+-?\d*\.\d+){3}).*\r?\n([ \t]*[\d.]+([ \t]+[\d.]+){5}\s*\n)?[ \t]*1[ \t]+[a-z]\S*([ \t]+-?\d*\.\d+){3}[ \t]+\d+[ \t\d]*\r?\n/i, frames: () => import('./tables/tinker.js') },
  { name: 'pts', file: /\.pts$/i, frames: () => import('./tables/pts.js') },
  { name: 'xyz', head: /^\s*\d+[ \t]*([\r\n]|$)/, frames: () => import('./tables/xyz.js') },
  { name: 'csv', head: /^/, frames: () => import('./tables/delimited.js') },
];

// prettier-ignore
const OTHER_NAMES: Partial<Record<string, string>> = {
  laz: 'las', copc: 'las', h5: 'hdf5', h5md: 'hdf5', h5ad: 'hdf5', nc: 'netcdf', vtu: 'vtk-xml', vtp: 'vtk-xml', cif: 'mmcif', jsonl: 'json', tsv: 'csv',
  feather: 'arrow', extxyz: 'xyz', lammpstrj: 'lammps-dump', dump: 'lammps-dump', data: 'lammps-data', tif: 'tiff', mha: 'metaimage', mhd: 'metaimage', ccp4: 'mrc',
};

const HEAD_BYTES = 2 ** 14;

function namedFormat(given: string, kind: 'frames' | 'volume'): Format {
  const known = FORMATS.filter((format) => format[kind] && !format.refusal);
  const name = given.toLowerCase().replace(/^\./, '');
  const format = known.find((each) => each.name === name || each.name === OTHER_NAMES[name]);
  const names = known.map((each) => each.name);
  if (format) return format;
  throw inputError(
    `there is no format called ${quoted(given)}.${didYouMean(name, names)} They are: ${names.join(', ')}`,
  );
}

async function candidatesFor(input: InputFile): Promise<{ head: string; formats: Format[] }> {
  const head = (await (await ByteReader.ofText(input)).peek(HEAD_BYTES)).toString('latin1');
  const name = input.name.replace(/\.gz$/i, '');
  return { head, formats: FORMATS.filter((format) => format.head?.test(head) === true || format.file?.test(name)) };
}

/** A `name` overrules detection. */
export async function frameReaderFor(input: InputFile, name?: string): Promise<FrameReader> {
  const { head, formats } = await candidatesFor(input);
  if (head.trim() === '' && head.length < HEAD_BYTES) throw inputError('it is empty');
  for (const { frames, refusal = 'it is a volume, which `render isosurface` draws' } of name === undefined
    ? formats
    : [namedFormat(name, 'frames')]) {
    if (!frames) throw inputError(refusal);
    const reader = await frames();
    if (name !== undefined || (reader.confirm?.(head, input.name) ?? true)) return reader;
  }
  throw new Error('no format took the file, though a text table takes any');
}

/** Undefined for a file that has no known header, which may be raw samples. */
export async function volumeFormatOf(input: InputFile, name?: string): Promise<Format | undefined> {
  return name === undefined
    ? (await candidatesFor(input)).formats.find(({ volume }) => volume)
    : namedFormat(name, 'volume');
}

/** Why a file that is no volume is not read, if its format is one that is refused by name. */
export async function refusalFor(input: InputFile): Promise<string | undefined> {
  const [first] = (await candidatesFor(input)).formats;
  return /^(bzip2|xz|zstd)$/.test(first.name)
    ? `it is compressed with ${first.name}: unpack it with ${first.name} -d FILE`
    : undefined;
}
