/** Files as tables: each one's format is told from its content, and only that format's code is loaded. */
import { basename } from 'node:path';
import { inputError } from '../../core/errors.js';
import { ByteReader } from '../bytes.js';
import { explained } from '../file-errors.js';
import type { InputFile } from '../inputs.js';
import { NPY_MAGIC } from '../npy.js';
import { parseNumber, quoted } from './cells.js';
import { isLabels, type Table, type TableRequest, type TableSource } from './table.js';

const MAX_WHOLE_FILE_BYTES = 2 ** 31 - 1;
/** Text that has rows of numbers, and would pass for a table with the wrong columns. */
const OTHER_FORMATS = {
  name: /\.(gro|m?m?cif|pdb|mol2?|sdf|vtk|vtu|obj|stl)(\.gz)?$/i,
  head: /^\s*\d+ +atom types\b/m,
};
const BOM = '\xef\xbb\xbf';

/** For formats that cannot be read from front to back. */
async function wholeFile(reader: ByteReader): Promise<ArrayBuffer> {
  const bytes = await reader.take(MAX_WHOLE_FILE_BYTES);
  if (bytes.length === MAX_WHOLE_FILE_BYTES) throw inputError('it is over the limit of 2 GiB for this format');
  const isAlone = bytes.byteLength === bytes.buffer.byteLength;
  return (isAlone ? bytes.buffer : new Uint8Array(bytes).buffer) as ArrayBuffer;
}

/** A count, a comment and a row of an atom. Without a name in that row, only the file's name can tell it from a table. */
function isXyz(head: string, name: string): boolean {
  const [count, comment = '', ...rest] = head.trimStart().split(/\r\n?|\n/);
  if (!/^\d+$/.test(count.trim())) return false;
  const isRowOfNumbers = (line: string) =>
    line
      .trim()
      .split(/\s+/)
      .filter((word) => Number.isFinite(parseNumber(word))).length >= 3;
  const firstRow = rest.find((line) => line.trim()) ?? '';
  const isAlike = (line: string) => isRowOfNumbers(line) && /\p{L}{2}/u.test(line) === /\p{L}{2}/u.test(firstRow);
  if (/Properties\s*=/i.test(comment) || /^\s*\p{L}\S*(\s+[-+.\d]\S*){3}/u.test(firstRow)) return true;
  return /Timestep/.test(comment) || (/\.(ext)?xyz(\.gz)?$/i.test(name) && !isAlike(comment));
}

async function* readTables(
  { path, name }: InputFile,
  reader: ByteReader,
  request: TableRequest,
): AsyncGenerator<Table> {
  if ((await reader.peek(3)).toString('latin1') === BOM) await reader.take(3);
  const head = (await reader.peek(2 ** 14)).toString('latin1');
  if (head.trim() === '' && head.length < 2 ** 14) throw inputError('it is empty');

  if (head.startsWith(NPY_MAGIC)) {
    yield* (await import('./npy.js')).readNpy(reader, request, path);
  } else if (head.startsWith('PAR1') && head.includes('\0')) {
    yield (await import('./parquet.js')).readParquet(reader.isGzip ? await wholeFile(reader) : path, request);
  } else if (head.startsWith('ARROW1') || head.startsWith('\xff\xff\xff\xff')) {
    yield (await import('./arrow.js')).readArrow(await wholeFile(reader), request);
  } else if (/^\s*ply\s*[\r\n]/i.test(head)) {
    yield* (await import('./ply.js')).readPly(reader, request);
  } else if (head.startsWith('NRRD') || head.startsWith('n+1\0', 344)) {
    throw inputError('it is a volume, which `render isosurface` draws');
  } else if (head.startsWith('PK\x03\x04')) {
    throw inputError('it is a zip archive, such as .xlsx or .npz: save the table as CSV, or the array as .npy');
  } else if (head.includes('\0')) {
    throw inputError(
      'it is neither UTF-8 text nor a known binary format: save UTF-16 text as UTF-8, and give --dims and --type for a raw volume',
    );
  } else if (OTHER_FORMATS.name.test(name) || OTHER_FORMATS.head.test(head)) {
    throw inputError('Flurry does not read this format: convert it to XYZ, a LAMMPS dump, PLY or CSV');
  } else if (/^\s*ITEM:/i.test(head) || /\.(lammpstrj|dump)(\.gz)?$/i.test(name)) {
    yield* (await import('./lammps.js')).readLammps(reader, request);
  } else if (/\.par(\.gz)?$/i.test(name) || /^\s*\d+\s*[\r\n][ \t]*([-.\d]+[ \t]+){6}[.\d]+\.\d+\s*[\r\n]/.test(head)) {
    yield* (await import('./par.js')).readPar(reader, request);
  } else if (isXyz(head, name)) {
    yield* (await import('./xyz.js')).readXyz(reader, request);
  } else {
    yield* (await import('./delimited.js')).readDelimited(reader, request);
  }
}

/** Letters that did not decode all look alike, so two categories could pass for one. */
function garbledText({ layout, columns }: Table): string | undefined {
  const labels = [...columns.values()].flatMap((column) => (isLabels(column) ? column.labels : []));
  return [...layout.fields.map(({ name }) => name), ...labels].find((text) => text.includes('\ufffd'));
}

/** The frames of each file in turn. */
export function fileSource(files: readonly InputFile[]): TableSource {
  return {
    name: basename(files[0].name) + (files.length > 1 ? ` and ${files.length - 1} more` : ''),
    async *tables(request) {
      for (const file of files) {
        let reader: ByteReader | undefined;
        try {
          reader = await ByteReader.open(file.path);
          const warn = (message: string) => request.warn(`${file.name}: ${message}`);
          for await (const table of readTables(file, reader, { ...request, warn })) {
            const garbled = garbledText(table);
            if (garbled) warn(`${quoted(garbled)} is not UTF-8, so some letters are lost: save the file as UTF-8`);
            yield table;
          }
        } catch (error) {
          throw explained(file.name, error);
        } finally {
          await reader?.close();
        }
      }
    },
  };
}
