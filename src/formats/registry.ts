/** Every format that can be read. A new one is a file that exports its reader, and a line here. */
import { inputError } from '../core/errors.js';
import { didYouMean } from '../core/suggest.js';
import { quoted } from '../core/words.js';
import { ByteReader } from './bytes.js';
import {
  DICOM_HEAD,
  WORKSHEET,
  type FrameReader,
  type ReadOptions,
  type StoredFrame,
  type VolumeReader,
} from './format.js';
import type { InputFile } from './input-file.js';
import { startThreadsFor } from './large.js';
import { BINARY_REFUSALS, TEXT_REFUSALS } from './refusals.js';
import {
  DCD_HEAD,
  GRO_HEAD,
  HDF5_HEAD,
  JSON_HEAD,
  LAMMPS_DUMP_HEAD,
  METAIMAGE_HEAD,
  MMCIF_HEAD,
  MRC_HEAD,
  NIFTI_HEAD,
  PAR_HEAD,
  PDB_HEAD,
  PQR_HEAD,
  SDF_HEAD,
  TINKER_HEAD,
  VTK_XML_HEAD,
} from './signatures.js';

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
  /** Given together, a topology names the atoms of a file of positions. */
  readonly role?: 'topology' | 'positions';
  /** The format wraps a file of another format. */
  readonly wrapping?: 'zip' | 'zstd';
  /** The message for a format that is known and not read: what it is, and what to do about it. */
  readonly refusal?: string;
}

/** The formats, in the order in which they are tried. The first that matches is taken. */
// prettier-ignore
const FORMATS: readonly Format[] = [
  { name: 'npy', head: /^\x93NUMPY/, frames: () => import('./tables/npy.js'), volume: () => import('./volumes/npy.js') },
  { name: 'parquet', head: /^PAR1[^]*\0/, frames: () => import('./tables/parquet.js') },
  { name: 'arrow', head: /^(ARROW1|\xff{4})/, frames: () => import('./tables/arrow.js') },
  { name: 'ply', head: /^\s*ply\s*[\r\n]/i, frames: () => import('./tables/ply.js') },
  { name: 'las', head: /^LASF[^]*\0/, frames: () => import('./clouds/las.js') },
  { name: 'hdf5', head: HDF5_HEAD, frames: () => import('./hdf5/hdf5.js') },
  { name: 'gsd', head: /^(\xdfe){4}/, frames: () => import('./molecules/gsd.js') },
  { name: 'dcd', head: DCD_HEAD, role: 'positions', frames: () => import('./molecules/dcd.js') },
  { name: 'xtc', head: /^\0\0\cG[\xcb\xe7]/, role: 'positions', frames: () => import('./molecules/xtc.js') },
  { name: 'trr', head: /^\0\0\cG\xc9/, role: 'positions', frames: () => import('./molecules/trr.js') },
  { name: 'netcdf', head: /^CDF[\cA\cB\cE]/, role: 'positions', frames: () => import('./molecules/amber.js') },
  { name: 'vtk', head: /^\s*# *vtk DataFile/i, frames: () => import('./vtk/legacy.js') },
  { name: 'vtk-xml', head: VTK_XML_HEAD, frames: () => import('./vtk/xml.js') },
  { name: 'nrrd', head: /^NRRD/i, volume: () => import('./volumes/nrrd.js') },
  { name: 'nifti', head: NIFTI_HEAD, volume: () => import('./volumes/nifti.js') },
  { name: 'dicom', head: DICOM_HEAD, volume: () => import('./volumes/dicom.js'), isSliced: true },
  { name: 'tiff', head: /^(II[*+]\0|MM\0[*+])/, volume: () => import('./volumes/tiff.js'), isSliced: true },
  { name: 'mrc', head: MRC_HEAD, file: /\.(mrcs?|ccp4)$/i, volume: () => import('./volumes/mrc.js') },
  { name: 'metaimage', head: METAIMAGE_HEAD, volume: () => import('./volumes/metaimage.js') },
  { name: 'cube', file: /\.cube?$/i, volume: () => import('./volumes/cube.js') },
  { name: 'zip', head: /^PK\cC\cD/, volume: () => import('./volumes/dicom.js'), wrapping: 'zip' },
  { name: 'zstd', head: /^(\(\xb5\/\xfd|P\*M\cX)/, wrapping: 'zstd' },
  ...BINARY_REFUSALS,
  { name: 'json', head: JSON_HEAD, file: /\.((geo|nd)?json|jsonl)$/i, frames: () => import('./tables/json.js') },
  { name: 'psf', head: /^\s*PSF\b[^]*!NTITLE/, role: 'topology', frames: () => import('./molecules/psf.js') },
  { name: 'prmtop', head: /^%(VERSION +VERSION_STAMP|FLAG +C?TITLE)/, role: 'topology', frames: () => import('./molecules/prmtop.js') },
  { name: 'mol2', head: /^\s*@<TRIPOS>/im, file: /\.mol2$/i, role: 'topology', frames: () => import('./molecules/mol2.js') },
  { name: 'sdf', head: SDF_HEAD, file: /\.(mol|sdf?)$/i, role: 'topology', frames: () => import('./molecules/sdf.js') },
  { name: 'pqr', head: PQR_HEAD, file: /\.pqr$/i, role: 'topology', frames: () => import('./molecules/pqr.js') },
  { name: 'pdb', head: PDB_HEAD, file: /\.(pdb\d*|pdbqt|ent)$/i, role: 'topology', frames: () => import('./molecules/pdb.js') },
  { name: 'mmcif', head: MMCIF_HEAD, role: 'topology', frames: () => import('./molecules/mmcif.js') },
  { name: 'gro', head: GRO_HEAD, file: /\.gro$/i, role: 'topology', frames: () => import('./molecules/gro.js') },
  { name: 'lammps-data', head: /^[ \t]*\d+[ \t]+atom types\b/im, role: 'topology', frames: () => import('./molecules/lammps-data.js') },
  { name: 'lammps-dump', head: LAMMPS_DUMP_HEAD, file: /\.(lammpstrj|dump)$/i, role: 'positions', frames: () => import('./tables/lammps.js') },
  ...TEXT_REFUSALS,
  { name: 'par', head: PAR_HEAD, file: /\.par$/i, frames: () => import('./tables/par.js') },
  { name: 'tinker', head: TINKER_HEAD, frames: () => import('./tables/tinker.js') },
  { name: 'pts', file: /\.pts$/i, frames: () => import('./tables/pts.js') },
  { name: 'xyz', head: /^\s*\d+[ \t]*([\r\n]|$)/, frames: () => import('./tables/xyz.js') },
  { name: 'csv', head: /^/, frames: () => import('./tables/delimited.js') },
];

// prettier-ignore
const OTHER_NAMES: Partial<Record<string, string>> = {
  laz: 'las', copc: 'las', h5: 'hdf5', h5md: 'hdf5', h5ad: 'hdf5', nc: 'netcdf', vtu: 'vtk-xml', vtp: 'vtk-xml', cif: 'mmcif', jsonl: 'json', tsv: 'csv',
  feather: 'arrow', extxyz: 'xyz', lammpstrj: 'lammps-dump', dump: 'lammps-dump', data: 'lammps-data', tif: 'tiff', mha: 'metaimage', mhd: 'metaimage', ccp4: 'mrc',
  pdbqt: 'pdb', parm7: 'prmtop', mol: 'sdf', geojson: 'json', xlsx: 'csv',
};

const HEAD_BYTES = 2 ** 14;

function namedFormat(given: string, kind: 'frames' | 'volume'): Format {
  const known = FORMATS.filter((format) => format[kind] && !format.wrapping);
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
  return {
    head,
    formats: FORMATS.filter((format) => format.head?.test(head) === true || format.file?.test(input.innerName)),
  };
}

/** Nesting is limited, so that a crafted archive cannot unpack without end. */
const MOST_WRAPPINGS = 3;

/** Returns the options for reading an unwrapped file, without the choices that its wrapping has used up. */
function innerOptions(
  options: ReadOptions,
  wrapping: string,
  { innerName }: InputFile,
  usedGroup = false,
): ReadOptions {
  return {
    ...options,
    ...(usedGroup && { group: undefined }),
    ...(wrapping === 'encoding' && { encoding: undefined }),
    ...(innerName === WORKSHEET && { decimal: 'point', encoding: undefined }),
  };
}

/** Yields the frames of a file, out of any wrapping. A `name` overrules the detection of its format. */
export async function* readFrames(
  input: InputFile,
  options: ReadOptions,
  name?: string,
  depth = 0,
): AsyncGenerator<StoredFrame> {
  const { head, formats } = await candidatesFor(input);
  if (head.trim() === '' && head.length < HEAD_BYTES) throw inputError('it is empty');
  const isText = !head.includes('\0') || formats[0].name === 'utf-16';
  const wrapping = formats[0].wrapping ?? (options.encoding !== undefined && isText ? 'encoding' : undefined);
  if (wrapping) {
    if (depth === MOST_WRAPPINGS) throw inputError('it is an archive of archives: unpack it first');
    const { file, usedGroup } = await (await import('./containers.js')).unwrap(input, wrapping, options);
    let inner = innerOptions(options, wrapping, file, usedGroup);
    if (!inner.isLarge) {
      // A small file may unpack to a large one.
      const { isLarge } = startThreadsFor([file.source]);
      inner = { ...inner, isLarge };
    }
    yield* readFrames(file, inner, name, depth + 1);
    return;
  }
  const named = name === undefined ? formats : [namedFormat(name, 'frames')];
  for (const { frames, refusal = 'it is a volume, which `render isosurface` draws' } of named) {
    if (!frames) throw inputError(refusal);
    const reader = await frames();
    if (name === undefined && reader.confirm?.(head, input.innerName) === false) continue;
    yield* reader.findFrames(input, options);
    // Gzip's checksum is at its end, which a binary reader has no other need to reach.
    await input.reaches(Infinity);
    return;
  }
}

export async function roleOf(input: InputFile): Promise<Format['role']> {
  return (await candidatesFor(input)).formats[0].role;
}

/** Returns a volume's format, or undefined for a file with no known header, which may be raw samples. */
export async function volumeFormatOf(input: InputFile, name?: string): Promise<Format | undefined> {
  return name === undefined
    ? (await candidatesFor(input)).formats.find(({ volume }) => volume)
    : namedFormat(name, 'volume');
}

/** Returns the reason that a file cannot be read as a volume, if its format is one that is refused by name. */
export async function refusalFor(input: InputFile): Promise<string | undefined> {
  const [first] = (await candidatesFor(input)).formats;
  if (/^(bzip2|xz|zstd)$/.test(first.name))
    return `it is compressed with ${first.name}: unpack it with ${first.name} -d FILE`;
  return /^(binary|utf-16)$/.test(first.name) ? undefined : first.refusal;
}
