/** The slices in one DICOM file: one, or the frames of an enhanced image. */
import { inflateRawSync } from 'node:zlib';
import dicomParser, { type DataSet } from 'dicom-parser';
import { inputError, messageOf } from '../../core/errors.js';
import { add, cross, scaled, vectorAt, type Vector } from '../../core/vector.js';
import type { Samples } from '../../data/volume.js';
import { DICOM_HEAD } from '../format.js';
import { scalarReader, viewOf, type ScalarType } from '../scalars.js';

export interface Slice {
  /** Slices with the same key, which face the same way, belong to one volume. */
  readonly key: string;
  readonly cosines: readonly number[];
  readonly hasSpacing: boolean;
  readonly series: { readonly number: string; readonly uid: string; readonly description: string };
  readonly size: readonly [number, number];
  /** The steps from one column to the next and from one row to the next, in mm of LPS. */
  readonly steps: readonly [Vector, Vector];
  /** Undefined in a file that does not say, which `instance` then orders. */
  readonly position?: Vector;
  readonly instance: number;
  readonly thickness: number;
  readonly type: ScalarType;
  /** The least and the greatest value that it could hold, and whether all are whole. */
  readonly reach: readonly [number, number, boolean];
  /** Puts its values, with the rescale applied, into `target`. */
  readonly fill: (target: Samples) => void;
}

const SYNTAXES = { plain: /^1\.2\.840\.10008\.1\.2(\.1|\.1\.99|\.2)?$/, big: '1.2.840.10008.1.2.2' };
// prettier-ignore
const TAGS = {
  syntax: 'x00020010', seriesUid: 'x0020000e', seriesNumber: 'x00200011', description: 'x0008103e', instance: 'x00200013', echo: 'x00180086',
  position: 'x00200032', orientation: 'x00200037', spacing: 'x00280030', thickness: 'x00180050', between: 'x00180088', channels: 'x00280002',
  frames: 'x00280008', rows: 'x00280010', columns: 'x00280011', allocated: 'x00280100', stored: 'x00280101', isSigned: 'x00280103',
  intercept: 'x00281052', slope: 'x00281053', doseScale: 'x3004000e', offsets: 'x3004000c', pixels: 'x7fe00010', shared: 'x52009229', perFrame: 'x52009230',
};

const IMPLICIT = '1.2.840.10008.1.2';

const hasMark = (bytes: Uint8Array) => Buffer.from(bytes.subarray(128, 132)).toString() === 'DICM';

export const isDicom = (bytes: Uint8Array) => DICOM_HEAD.test(Buffer.from(bytes.subarray(0, 256)).toString('latin1'));

function parse(bytes: Uint8Array): DataSet {
  const inflater = (all: Uint8Array, start: number) =>
    Buffer.concat([all.subarray(0, start), inflateRawSync(all.subarray(start), { maxOutputLength: 2 ** 31 - 1 })]);
  try {
    // Older files start with their first element, which may belong to the header.
    if (hasMark(bytes)) return dicomParser.parseDicom(bytes, { inflater });
    if (bytes[0] === 2)
      return dicomParser.parseDicom(Buffer.concat([Buffer.alloc(128), Buffer.from('DICM'), bytes]), { inflater });
    return dicomParser.parseDicom(bytes, {
      TransferSyntaxUID: bytes[4] >= 65 && bytes[5] >= 65 ? `${IMPLICIT}.1` : IMPLICIT,
    });
  } catch (error) {
    throw inputError(
      `it is damaged or cut short (${messageOf((error as { exception?: unknown }).exception ?? error).replace(/^dicomParser\S* /, '')})`,
    );
  }
}

const itemsOf = (set: DataSet | undefined, tag: string) =>
  set && tag in set.elements ? (set.elements[tag].items ?? []).flatMap(({ dataSet }) => dataSet ?? []) : [];

/** Empty for a file with no picture, such as a report or DICOMDIR. */
export function slicesIn(bytes: Uint8Array): Slice[] {
  const set = parse(bytes);
  if (!(TAGS.pixels in set.elements)) return [];
  const word = (tag: string) => (tag in set.elements && set.elements[tag].length === 2 ? set.uint16(tag) : undefined);
  const [syntax = IMPLICIT, uid = '', number = '', description = '', echo] = [
    TAGS.syntax,
    TAGS.seriesUid,
    TAGS.seriesNumber,
    TAGS.description,
    TAGS.echo,
  ].map((tag) => set.string(tag));
  const [rows = 0, columns = 0, allocated = 0, stored = allocated, isSigned = 0, channels = 1] = [
    TAGS.rows,
    TAGS.columns,
    TAGS.allocated,
    TAGS.stored,
    TAGS.isSigned,
    TAGS.channels,
  ].map(word);
  const type = { kind: isSigned ? 'i' : 'u', bytes: allocated / 8, isLittleEndian: syntax !== SYNTAXES.big } as const;
  const { dataOffset, length } = set.elements[TAGS.pixels];
  const frames = Number(set.string(TAGS.frames) ?? 1);
  const isPlain = SYNTAXES.plain.test(syntax);
  if (
    !(frames >= 1 && frames <= bytes.length) ||
    (isPlain && frames * rows * columns * type.bytes > Math.min(length, set.byteArray.length - dataOffset))
  )
    throw inputError('its pixels are cut short');
  const [shared, perFrame] = [itemsOf(set, TAGS.shared).at(0), itemsOf(set, TAGS.perFrame)];

  return Array.from({ length: frames }, (_, frame): Slice => {
    // An enhanced image keeps these in groups, for one frame or for all.
    const places = [
      ...[perFrame.at(frame), shared].flatMap((groups) =>
        Object.keys(groups?.elements ?? {}).flatMap((tag) => itemsOf(groups, tag)),
      ),
      set,
    ];
    const numbers = (tag: string) =>
      places
        .map((place) => place.string(tag))
        .find(Boolean)
        ?.split('\\')
        .map(Number);
    const [[down = 1, across = down] = [], cosines = [1, 0, 0, 0, 1, 0], stated] = [
      TAGS.spacing,
      TAGS.orientation,
      TAGS.position,
    ].map(numbers);
    const [slope = 1, intercept = 0, thickness = 1] = [
      numbers(TAGS.slope) ?? numbers(TAGS.doseScale),
      numbers(TAGS.intercept),
      numbers(TAGS.between) ?? numbers(TAGS.thickness),
    ].map((values) => values?.[0]);
    const [alongRow, alongColumn] = [vectorAt(cosines, 0), vectorAt(cosines, 1)];
    // A dose's offsets may start from its first frame's own height.
    const offsets = numbers(TAGS.offsets);
    const offset = perFrame.length > 0 ? 0 : offsets ? offsets[frame] - offsets[0] : frame * thickness;
    const ends = (isSigned ? [-(2 ** (stored - 1)), 2 ** (stored - 1) - 1] : [0, 2 ** stored - 1]).map(
      (value) => slope * value + intercept,
    );
    return {
      key: [uid, rows, columns, echo].join(),
      cosines,
      hasSpacing: numbers(TAGS.spacing) !== undefined,
      series: { number, uid, description },
      size: [columns, rows],
      steps: [scaled(alongRow, across), scaled(alongColumn, down)],
      position: stated && add(vectorAt(stated, 0), scaled(cross(alongRow, alongColumn), offset)),
      instance: Number(set.string(TAGS.instance) ?? 0) + frame / frames,
      thickness,
      type,
      reach: [Math.min(...ends), Math.max(...ends), Number.isInteger(slope) && Number.isInteger(intercept)],
      fill(target) {
        if (!isPlain)
          throw inputError(
            `its pixels are compressed, as ${syntaxName(syntax)}: unpack each file with gdcmconv --raw IN OUT, or convert the folder with dcm2niix`,
          );
        const [read, view] = [type.bytes <= 4 && scalarReader(type), viewOf(set.byteArray)];
        if (!read || channels !== 1 || !(stored >= 1 && stored <= allocated))
          throw inputError('its pixels are not one real number each');
        // The bits above those stored may hold overlays.
        for (
          let i = 0, at = dataOffset + frame * target.length * type.bytes, spare = 32 - stored;
          i < target.length;
          i++, at += type.bytes
        )
          target[i] =
            slope * (isSigned ? (read(view, at) << spare) >> spare : (read(view, at) << spare) >>> spare) + intercept;
      },
    };
  });
}

function syntaxName(uid: string): string {
  const names = [
    [/\.5$/, 'RLE'],
    [/\.4\.8\d$/, 'JPEG-LS'],
    [/\.4\.(9\d|20\d)$/, 'JPEG 2000'],
    [/\.4\.[5-7]\d$/, 'JPEG'],
  ] as const;
  return names.find(([test]) => test.test(uid))?.[1] ?? `transfer syntax ${uid}`;
}
