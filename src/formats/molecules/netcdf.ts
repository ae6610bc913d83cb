/** The header of a classic NetCDF file, in version 1, 2 or 5. */
import { inputError } from '../../core/errors.js';
import { roundUp, sum } from '../../core/math.js';
import type { Numbers } from '../../data/column.js';
import { ByteReader } from '../bytes.js';
import type { InputFile } from '../input-file.js';
import { scalarReader, viewOf, type ScalarType } from '../scalars.js';

const MOST_HEADER_BYTES = 2 ** 20;
// prettier-ignore
const TYPES = [undefined, ['i', 1], ['u', 1], ['i', 2], ['i', 4], ['f', 4], ['f', 8], ['u', 1], ['u', 2], ['u', 4], ['i', 8], ['u', 8]] as const;
const CHARACTER = 2;

export interface Variable {
  /** The names of the variable's dimensions. */
  readonly dimensions: readonly string[];
  /** The lengths of the dimensions within a record. */
  readonly shape: readonly number[];
  readonly isRecorded: boolean;
  readonly type: ScalarType;
  readonly start: number;
  readonly attributes: ReadonlyMap<string, string | number>;
}

export async function readNetcdfHeader(
  file: InputFile,
): Promise<{ variables: Map<string, Variable>; program: string; records: number; recordBytes: number }> {
  const head = await new ByteReader(file).peek(MOST_HEADER_BYTES);
  let at = 4;
  const take = (length: number) => {
    if (at + length > head.length) throw inputError('its header is damaged or cut short');
    const bytes = head.subarray(at, at + length);
    at += roundUp(length, 4);
    return bytes;
  };
  const integer = (isLong = head[3] === 5) => (isLong ? Number(take(8).readBigUInt64BE()) : take(4).readUInt32BE());
  const name = () => take(integer()).toString();
  const list = <T>(item: () => T) => {
    const length = integer();
    const items: T[] = [];
    while (items.length < length) items.push(item());
    return items;
  };
  /** Reads a list after the tag that says what it holds, which its place in the header already tells. */
  const taggedList = <T>(item: () => T) => {
    take(4);
    return list(item);
  };
  const typeOf = (code: number): ScalarType => {
    const [kind, bytes] = TYPES.at(code) ?? [];
    if (!kind) throw inputError(`its header has a type of code ${code}`);
    return { kind, bytes, isLittleEndian: false };
  };
  const attribute = (): [string, string | number] => {
    const key = name();
    const code = integer(false);
    const value = take(integer() * typeOf(code).bytes);
    return [
      key,
      code === CHARACTER || value.length === 0
        ? value.toString()
        : (scalarReader(typeOf(code))?.(viewOf(value), 0) ?? NaN),
    ];
  };

  const records = integer();
  const known = taggedList(() => ({ name: name(), length: integer() }));
  const program = String(new Map(taggedList(attribute)).get('program') ?? '');
  const variables = taggedList((): [string, Variable] => {
    const key = name();
    const dimensions = list(() => known.at(integer()) ?? { name: '', length: NaN });
    const attributes = new Map(taggedList(attribute));
    const type = typeOf(integer(false));
    // The stated size is passed over, since it follows from the shape.
    integer();
    const isRecorded = dimensions.at(0)?.length === 0;
    const shape = dimensions.slice(Number(isRecorded)).map(({ length }) => length);
    return [
      key,
      {
        dimensions: dimensions.map((dimension) => dimension.name),
        shape,
        isRecorded,
        type,
        attributes,
        start: integer(head[3] > 1),
      },
    ];
  });
  const sizes = variables.flatMap(([, { isRecorded, shape, type }]) =>
    isRecorded ? [shape.reduce((product, length) => product * length, type.bytes)] : [],
  );
  return {
    variables: new Map(variables),
    program,
    // A file that is being streamed has all ones for its count.
    records: records === 2 ** 32 - 1 ? Infinity : records,
    recordBytes: sum(sizes.map((size) => (sizes.length > 1 ? roundUp(size, 4) : size))),
  };
}

/** What NetCDF leaves in a float that was never written, in either precision. */
const USUAL_FILL = 9.969209968386869e36;

/** Turns stored numbers into values by NetCDF's attributes, in place. A fill value is a missing one. */
export function unpackValues(values: Numbers, attributeOf: (name: string) => string | number | undefined): Numbers {
  const fill = Number(attributeOf('_FillValue') ?? attributeOf('missing_value') ?? USUAL_FILL);
  const scale = Number(attributeOf('scale_factor') ?? 1);
  const offset = Number(attributeOf('add_offset') ?? 0);
  if (scale === 1 && offset === 0 && !values.includes(fill)) return values;
  for (let i = 0; i < values.length; i++) values[i] = values[i] === fill ? NaN : scale * values[i] + offset;
  return values;
}
