/** Numbers as binary files store them. */

export type ScalarReader = (view: DataView, at: number) => number;

export interface ScalarType {
  /** NumPy's letters: float, signed integer, unsigned integer. */
  readonly kind: 'f' | 'i' | 'u';
  readonly bytes: number;
  readonly isLittleEndian: boolean;
}

export function float16(bits: number): number {
  const exponent = (bits >> 10) & 31;
  const fraction = bits & 1023;
  const sign = bits >> 15 ? -1 : 1;
  if (exponent === 31) return fraction ? NaN : sign * Infinity;
  return sign * (exponent ? 1024 + fraction : 2 * fraction) * 2 ** (exponent - 25);
}

/** Reads x86's long double: 80 bits in 16 bytes. */
function float80(view: DataView, at: number): number {
  const high = view.getUint16(at + 8, true);
  return (high >> 15 ? -1 : 1) * (Number(view.getBigUint64(at, true)) / 2 ** 63) * 2 ** ((high & 0x7fff) - 16383);
}

/** Returns the function that reads a type, or undefined for a type that does not exist. */
export function scalarReader({ kind, bytes, isLittleEndian: little }: ScalarType): ScalarReader | undefined {
  const [low, high] = little ? [0, 4] : [4, 0];
  const readers: Partial<Record<string, ScalarReader>> = {
    i1: (view, at) => view.getInt8(at),
    u1: (view, at) => view.getUint8(at),
    i2: (view, at) => view.getInt16(at, little),
    u2: (view, at) => view.getUint16(at, little),
    i4: (view, at) => view.getInt32(at, little),
    u4: (view, at) => view.getUint32(at, little),
    i8: (view, at) => view.getInt32(at + high, little) * 2 ** 32 + view.getUint32(at + low, little),
    u8: (view, at) => view.getUint32(at + high, little) * 2 ** 32 + view.getUint32(at + low, little),
    f2: (view, at) => float16(view.getUint16(at, little)),
    f4: (view, at) => view.getFloat32(at, little),
    f8: (view, at) => view.getFloat64(at, little),
    f16: little ? float80 : undefined,
  };
  return readers[`${kind}${bytes}`];
}

export function fitsFloat32({ kind, bytes }: ScalarType): boolean {
  return bytes <= (kind === 'f' ? 4 : 2);
}

export function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
}

const C_NAMES = new Map(
  Object.entries({
    char: 'int8',
    uchar: 'uint8',
    short: 'int16',
    ushort: 'uint16',
    int: 'int32',
    uint: 'uint32',
    float: 'float32',
    double: 'float64',
  }),
);

/** Returns the type with a name such as uint8, float32 or ushort, or undefined if there is none. */
export function namedScalarType(name: string, isLittleEndian: boolean): ScalarType | undefined {
  const match = /^(?:(u|i)i?nt(8|16|32|64)|(f)loat(32|64))$/.exec(C_NAMES.get(name) ?? name);
  const [kind, bits] = match?.slice(1).filter(Boolean) ?? [];
  return match ? { kind: kind as ScalarType['kind'], bytes: Number(bits) / 8, isLittleEndian } : undefined;
}
