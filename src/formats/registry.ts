/** Every format that can be read. A new one is a file that exports its reader, and a line here. */
import { inputError } from '../core/errors.js';
import { ByteReader } from './bytes.js';
import type { FrameReader, VolumeReader } from './format.js';
import type { InputFile } from './input-file.js';

interface Format {
  readonly name: string;
  /** A file is of this format if its first bytes, as Latin-1, match `head`, or its name, less any .gz, matches `file`. */
  readonly head?: RegExp;
  readonly file?: RegExp;
  /** A reader is loaded only when its format is met. */
  readonly frames?: () => Promise<FrameReader>;
  readonly volume?: () => Promise<VolumeReader>;
  /** For a format that is known and not read: what to do about it. */
  readonly refusal?: string;
}

/** The first that matches is taken. */
// prettier-ignore
const FORMATS: readonly Format[] = [
  { name: 'npy', head: /^\x93NUMPY/, frames: () => import('./tables/npy.js'), volume: () => import('./volumes/npy.js') },
  { name: 'parquet', head: /^PAR1[^]*\0/, frames: () => import('./tables/parquet.js') },
  { name: 'arrow', head: /^(ARROW1|\xff{4})/, frames: () => import('./tables/arrow.js') },
  { name: 'ply', head: /^\s*ply\s*[\r\n]/i, frames: () => import('./tables/ply.js') },
  { name: 'nrrd', head: /^NRRD/i, volume: () => import('./volumes/nrrd.js') },
  { name: 'nifti', head: /^([^]{344}n[+i]1|[^]{4}n[+i]2)\0/, volume: () => import('./volumes/nifti.js') },
  { name: 'zip', head: /^PK\cC\cD/, refusal: 'it is a zip archive, such as .xlsx or .npz: save the table as CSV, or the array as .npy' },
  { name: 'binary', head: /\0/, refusal: 'it is neither UTF-8 text nor a known binary format: save UTF-16 text as UTF-8, and give --dims and --type for a raw volume' },
  // These have rows of numbers, and would pass for a table with the wrong columns.
  { name: 'other', head: /^\s*\d+ +atom types\b/m, file: /\.(gro|m?m?cif|pdb|mol2?|sdf|vtk|vtu|obj|stl)$/i, refusal: 'Flurry does not read this format: convert it to XYZ, a LAMMPS dump, PLY or CSV' },
  { name: 'lammps-dump', head: /^\s*(#.*[\r\n]\s*)*ITEM:/i, file: /\.(lammpstrj|dump)$/i, frames: () => import('./tables/lammps.js') },
  { name: 'par', head: /^\s*\d+\s*[\r\n][ \t]*([-.\d]+[ \t]+){6}[.\d]+\.\d+\s*[\r\n]/, file: /\.par$/i, frames: () => import('./tables/par.js') },
  { name: 'tinker', head: /^\s*\d+.*\r?\n([ \t]*[\d.]+([ \t]+[\d.]+){5}\s*\n)?[ \t]*1[ \t]+[a-z]\S*([ \t]+-?\d*\.\d+){3}[ \t]+\d+[ \t\d]*\r?\n/i, frames: () => import('./tables/tinker.js') },
  { name: 'pts', file: /\.pts$/i, frames: () => import('./tables/pts.js') },
  { name: 'xyz', head: /^\s*\d+[ \t]*([\r\n]|$)/, frames: () => import('./tables/xyz.js') },
  { name: 'csv', head: /^/, frames: () => import('./tables/delimited.js') },
];

const HEAD_BYTES = 2 ** 14;

async function candidatesFor(input: InputFile): Promise<{ head: string; formats: Format[] }> {
  const head = (await (await ByteReader.ofText(input)).peek(HEAD_BYTES)).toString('latin1');
  const name = input.name.replace(/\.gz$/i, '');
  return { head, formats: FORMATS.filter((format) => format.head?.test(head) === true || format.file?.test(name)) };
}

export async function frameReaderFor(input: InputFile): Promise<FrameReader> {
  const { head, formats } = await candidatesFor(input);
  if (head.trim() === '' && head.length < HEAD_BYTES) throw inputError('it is empty');
  for (const { frames, refusal = 'it is a volume, which `render isosurface` draws' } of formats) {
    if (!frames) throw inputError(refusal);
    const reader = await frames();
    if (reader.confirm?.(head, input.name) ?? true) return reader;
  }
  throw new Error('no format took the file, though a text table takes any');
}

/** Undefined for a file that has no known header, which may be raw samples. */
export async function volumeFormatOf(input: InputFile): Promise<Format | undefined> {
  return (await candidatesFor(input)).formats.find(({ volume }) => volume);
}
