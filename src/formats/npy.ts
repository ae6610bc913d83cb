/** The header of NumPy's .npy format, versions 1 to 3. */
import { inputError } from '../core/errors.js';
import type { ByteReader } from './bytes.js';
import type { ScalarType } from './scalars.js';

export const NPY_MAGIC = '\x93NUMPY';
const MAX_HEADER_BYTES = 2 ** 20;

export interface NpyHeader {
  /** A type such as `<f4`, or a list of [name, descr, shape?]. */
  readonly descr: unknown;
  readonly isFortranOrder: boolean;
  readonly shape: readonly number[];
}

export function isShape(shape: unknown): shape is number[] {
  return Array.isArray(shape) && shape.every((size) => Number.isInteger(size) && size >= 0);
}

/** The header is a Python literal, which differs from JSON only in its spelling. */
function parseLiteral(text: string): unknown {
  const spellings: Partial<Record<string, string>> = { '(': '[', ')': ']', True: 'true', False: 'false' };
  const json = text.replace(
    /u?'((?:[^'\\]|\\.)*)'|"((?:[^"\\]|\\.)*)"|,\s*(?=[)\]}])|(?<=\d)L|[()]|True|False/g,
    (token, single?: string, double?: string) => {
      const string = single ?? double;
      return string === undefined ? (spellings[token] ?? '') : JSON.stringify(string.replace(/\\(['\\])/g, '$1'));
    },
  );
  try {
    return JSON.parse(json);
  } catch {
    return undefined;
  }
}

export async function readNpyHeader(reader: ByteReader): Promise<NpyHeader> {
  const damaged = inputError('its .npy header is damaged');
  const start = await reader.peek(12);
  if (start.length < 12 || start.toString('latin1', 0, 6) !== NPY_MAGIC) throw damaged;
  const version = start[6];
  if (version < 1 || version > 3) throw inputError(`.npy version ${version} is not known`);
  const length = version === 1 ? start.readUInt16LE(8) : start.readUInt32LE(8);
  if (length > MAX_HEADER_BYTES) throw damaged;
  await reader.take(version === 1 ? 10 : 12);
  const text = (await reader.take(length)).toString(version === 3 ? 'utf8' : 'latin1');
  const { descr, fortran_order: isFortranOrder, shape } = (parseLiteral(text) ?? {}) as Record<string, unknown>;
  if (descr === undefined || typeof isFortranOrder !== 'boolean' || !isShape(shape)) throw damaged;
  return { descr, isFortranOrder, shape };
}

/** Splits a type such as `<f4` or `<M8[ns]` into its parts. */
export function parseNpyType(descr: unknown): { letter: string; bytes: number; isLittleEndian: boolean; unit: string } {
  if (descr === '|O') throw inputError('it holds pickled Python objects: save an array of numbers');
  const match = typeof descr === 'string' ? /^([<>|=])([a-zA-Z])([1-9]\d*)(?:\[(\w+)\])?$/.exec(descr) : null;
  if (!match) throw inputError(`its type, ${JSON.stringify(descr).slice(0, 40)}, is not known`);
  const [, order, letter, size, unit = ''] = match;
  return { letter, bytes: Number(size) * (letter === 'U' ? 4 : 1), isLittleEndian: order !== '>', unit };
}

/** Returns the scalar type of a real number or a boolean, and undefined for any other type. */
export function npyScalarType(descr: unknown): ScalarType | undefined {
  const { letter, bytes, isLittleEndian } = parseNpyType(descr);
  const kind = letter === 'b' ? 'u' : letter;
  return kind === 'f' || kind === 'i' || kind === 'u' ? { kind, bytes, isLittleEndian } : undefined;
}

/** Returns the header that goes before the data of a C-ordered array. `descr` is in Python's spelling. */
export function npyHeader(descr: string, shape: readonly number[]): Buffer {
  const literal = `{'descr': ${descr}, 'fortran_order': False, 'shape': (${shape.map((size) => `${size},`).join(' ')}), }`;
  // The data starts on a multiple of 64 bytes.
  const header = Buffer.from(
    `${NPY_MAGIC}\x01\x00..${literal}`.padEnd(Math.ceil((literal.length + 11) / 64) * 64 - 1) + '\n',
    'latin1',
  );
  header.writeUInt16LE(header.length - 10, 8);
  return header;
}
