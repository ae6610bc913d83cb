/** One description of a record gives its WGSL declaration, its offsets and a typed writer. */

const FIELD_TYPES = {
  u32: { words: 1, align: 1, view: Uint32Array },
  f32: { words: 1, align: 1, view: Float32Array },
  vec2u: { words: 2, align: 2, view: Uint32Array },
  vec2f: { words: 2, align: 2, view: Float32Array },
  vec3f: { words: 3, align: 4, view: Float32Array },
  vec4u: { words: 4, align: 4, view: Uint32Array },
  vec4f: { words: 4, align: 4, view: Float32Array },
} as const;

interface FieldValues {
  u32: number;
  f32: number;
  vec2u: readonly [number, number];
  vec2f: readonly [number, number];
  vec3f: readonly [number, number, number];
  vec4u: readonly [number, number, number, number];
  vec4f: readonly [number, number, number, number];
}

export type Fields = Record<string, keyof FieldValues>;
export type StructValue<F extends Fields> = { readonly [K in keyof F]: FieldValues[F[K]] };

export interface Struct<F extends Fields> {
  readonly name: string;
  readonly fields: F;
  readonly wgsl: string;
  /** Each field's offset in 32-bit words, the unit in which `words` gives the record's size. */
  readonly offsets: Readonly<Record<keyof F, number>>;
  readonly words: number;
  pack(value: StructValue<F>): Uint32Array;
}

export function struct<const F extends Fields>(name: string, fields: F): Struct<F> {
  const entries = Object.entries(fields) as [keyof F & string, keyof FieldValues][];
  const offsets = {} as Record<keyof F, number>;
  let end = 0;
  let structAlign = 1;
  for (const [field, type] of entries) {
    const { words, align } = FIELD_TYPES[type];
    offsets[field] = Math.ceil(end / align) * align;
    end = offsets[field] + words;
    structAlign = Math.max(structAlign, align);
  }
  const words = Math.ceil(end / structAlign) * structAlign;
  return {
    name,
    fields,
    wgsl: `struct ${name} { ${entries.map(([field, type]) => `${field}: ${type}`).join(', ')} }`,
    offsets,
    words,
    pack(value) {
      const packed = new Uint32Array(words);
      for (const [field, type] of entries) {
        new FIELD_TYPES[type].view(packed.buffer).set([value[field]].flat(), offsets[field]);
      }
      return packed;
    },
  };
}

/** Packs records one after another, into an array with room for `length` of them. */
export function packAll<F extends Fields>(
  type: Struct<F>,
  values: readonly StructValue<F>[],
  length = values.length,
): Uint32Array {
  const packed = new Uint32Array(type.words * length);
  values.forEach((value, i) => packed.set(type.pack(value), i * type.words));
  return packed;
}

/** WGSL declarations of whole-number constants. */
export function wgslConstants(constants: Record<string, number>): string {
  return Object.entries(constants)
    .map(([name, value]) => `const ${name} = ${value}u;`)
    .join('\n');
}
