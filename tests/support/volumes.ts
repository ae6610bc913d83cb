// One volume of 2×3×4 16-bit samples, as each format stores it.
export const VALUES = Array.from({ length: 24 }, (_, i) => 300 * i - 1000);
export const LITTLE = Buffer.from(Int16Array.from(VALUES).buffer);
export const BIG = Buffer.from(LITTLE).swap16();

export function nrrd(fields, data) {
  return Buffer.concat([
    Buffer.from(`NRRD0004\n# a comment\ntype: signed short\ndimension: 3\nsizes: 2 3 4\n${fields}\n\n`),
    Buffer.from(data),
  ]);
}

export function nifti({ slope = 0, intercept = 0, qform = 0, sform = 0 }) {
  const header = Buffer.alloc(352);
  const put = (at, values) => header.set(new Uint8Array(values.buffer), at);
  put(0, Int32Array.of(348));
  put(40, Int16Array.of(3, 2, 3, 4, 1, 1, 1, 1));
  put(70, Int16Array.of(4, 16));
  put(76, Float32Array.of(1, 2, 3, 4, 0, 0, 0, 0, 352, slope, intercept));
  put(252, Int16Array.of(qform, sform));
  put(256, Float32Array.of(0, 0, 1, 1, 2, 3, 0, 5, 0, 7, 1, 0, 0, 8, 0, 0, 6, 9));
  header.write('n+1', 344);
  return Buffer.concat([header, LITTLE]);
}
