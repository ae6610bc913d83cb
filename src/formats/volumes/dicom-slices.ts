/** The slices in one DICOM file: one, or the frames of an enhanced image. */
import { inflateRawSync } from 'node:zlib';
import dicomParser, { type DataSet } from 'dicom-parser';
import { parseColor } from '../../core/color.js';
import { inputError, messageOf } from '../../core/errors.js';
import { clamp } from '../../core/math.js';
import { onWorker } from '../../core/parallel.js';
import { add, cross, scaled, vectorAt, type Vector } from '../../core/vector.js';
import type { Samples, Volume } from '../../data/volume.js';
import { DICOM_HEAD } from '../format.js';
import { scalarReader, viewOf, type ScalarType } from '../scalars.js';
import { codecOf, decodeFrame } from './dicom-codecs.js';

export interface DicomSlice {
  /** Slices with the same key, which face the same way, belong to one volume. */
  readonly key: string;
  readonly cosines: readonly number[];
  readonly hasSpacing: boolean;
  readonly series: { readonly number: string; readonly uid: string; readonly description: string };
  readonly size: readonly [number, number];
  /** The steps from one column to the next and from one row to the next, in mm of LPS. */
  readonly steps: readonly [Vector, Vector];
  /** The position of the first pixel. Slices that state none are ordered by `instance`. */
  readonly position?: Vector;
  readonly instance: number;
  /** The values of the tags that may tell one phase of a series from another, the surest first. */
  readonly phases: readonly (string | undefined)[];
  /** The slice is part of a segmentation, which stores no slice that is empty. */
  readonly isSegment: boolean;
  readonly thickness: number;
  readonly type: ScalarType;
  /** The least and the greatest value that the slice could hold, and whether all are whole. */
  readonly reach: readonly [number, number, boolean];
  readonly segments: Volume['segments'];
  /**
   * Unpacks the slice, and returns a function that puts its rescaled values into `target`. A segment of single bits
   * puts its number where they are set.
   */
  readonly load: () => Promise<(target: Samples) => void>;
}

const SYNTAXES = { plain: /^1\.2\.840\.10008\.1\.2(\.1|\.1\.99|\.2)?$/, big: '1.2.840.10008.1.2.2' };
// prettier-ignore
const TAGS = {
  syntax: 'x00020010', seriesUid: 'x0020000e', seriesNumber: 'x00200011', description: 'x0008103e', instance: 'x00200013', echo: 'x00180086',
  position: 'x00200032', orientation: 'x00200037', spacing: 'x00280030', thickness: 'x00180050', between: 'x00180088', channels: 'x00280002',
  frames: 'x00280008', rows: 'x00280010', columns: 'x00280011', allocated: 'x00280100', stored: 'x00280101', isSigned: 'x00280103',
  intercept: 'x00281052', slope: 'x00281053', doseScale: 'x3004000e', offsets: 'x3004000c', pixels: 'x7fe00010', shared: 'x52009229', perFrame: 'x52009230',
  imageType: 'x00080008', modality: 'x00080060', floats: 'x7fe00008', doubles: 'x7fe00009', detectors: 'x00540022', segment: 'x0062000b',
  segments: 'x00620002', segmentNumber: 'x00620004', segmentName: 'x00620005', segmentColor: 'x0062000d',
  modalityLut: 'x00283000', lutShape: 'x00283002', lutData: 'x00283006', moment: 'x00200100', acquisition: 'x00200012', trigger: 'x00181060',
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

const wordIn = (set: DataSet, tag: string) =>
  tag in set.elements && set.elements[tag].length === 2 ? set.uint16(tag) : undefined;

/** Returns the look-up that stands in place of a slope and an intercept, if the file has one. */
function lookUpTable(set: DataSet, isSigned: boolean): ((stored: number) => number) | undefined {
  const table = itemsOf(set, TAGS.modalityLut).at(0);
  if (!table || !(TAGS.lutData in table.elements)) return undefined;
  const entries = table.uint16(TAGS.lutShape, 0) || 2 ** 16;
  const first = (isSigned ? table.int16(TAGS.lutShape, 1) : table.uint16(TAGS.lutShape, 1)) ?? 0;
  const { length, dataOffset } = table.elements[TAGS.lutData];
  if (length < entries) throw inputError('its table of values is cut short');
  const values = Uint16Array.from({ length: entries }, (_, i) =>
    length < 2 * entries ? table.byteArray[dataOffset + i] : (table.uint16(TAGS.lutData, i) ?? 0),
  );
  return (stored) => values[clamp(stored - first, 0, entries - 1)];
}

interface Pixels {
  readonly size: readonly [number, number];
  readonly frames: number;
  readonly type: ScalarType;
  /** The bits of each value that count. */
  readonly bits: number;
  /** Gives a frame's stored values. */
  readonly open: (frame: number) => Promise<ArrayLike<number>>;
}

/** Returns a frame's compressed bytes. They may be cut into several fragments, and the table of their places may be empty. */
function packedFrame(set: DataSet, frame: number, frames: number): Uint8Array {
  const element = set.elements[TAGS.pixels];
  const { fragments = [], basicOffsetTable = [] } = element;
  try {
    if (frames === 1) return dicomParser.readEncapsulatedPixelDataFromFragments(set, element, 0, fragments.length);
    if (fragments.length === frames) return dicomParser.readEncapsulatedPixelDataFromFragments(set, element, frame);
    const offsets =
      basicOffsetTable.length > 0 ? basicOffsetTable : dicomParser.createJPEGBasicOffsetTable(set, element);
    return dicomParser.readEncapsulatedImageFrame(set, element, frame, offsets);
  } catch (error) {
    throw inputError('its pixels are cut short', error);
  }
}

/** Returns the segments' names and colours. A colour is stored as CIELAB, with each part scaled to 16 bits. */
function segmentsIn(set: DataSet): Volume['segments'] {
  const segmentOf = (item: DataSet) => {
    const [light, a, b] = [0, 1, 2].map((part) => (item.uint16(TAGS.segmentColor, part) ?? NaN) / 65535);
    const color = Number.isNaN(light) ? undefined : parseColor(`lab(${100 * light} ${255 * a - 128} ${255 * b - 128})`);
    const number = wordIn(item, TAGS.segmentNumber) ?? 1;
    return [number, { name: item.string(TAGS.segmentName) ?? `label ${number}`, color }] as const;
  };
  const items = itemsOf(set, TAGS.segments);
  return items.length > 0 ? new Map(items.map(segmentOf)) : undefined;
}

/** Returns the low `bits` of each stored value. The bits above may hold overlays. */
function storedValues(stored: Uint8Array, type: ScalarType, bits: number): ArrayLike<number> {
  const { kind, bytes, isLittleEndian } = type;
  const read = scalarReader(type);
  if (!read) throw inputError('its pixels are not one real number each');
  const view = viewOf(stored);
  const spare = 32 - bits;
  if (bytes === 2 && kind !== 'f') {
    // Nearly every scan has such pixels, which are far quicker to read with no call for each.
    const words = new Int32Array(stored.length / 2);
    const mask = kind === 'i' ? -1 : 2 ** bits - 1;
    for (let i = 0; i < words.length; i++) words[i] = ((view.getInt16(2 * i, isLittleEndian) << spare) >> spare) & mask;
    return words;
  }
  return new Float64Array(stored.length / bytes).map((_, i) => {
    const value = read(view, i * bytes);
    if (kind === 'f') return value;
    return kind === 'i' ? (value << spare) >> spare : (value << spare) >>> spare;
  });
}

function pixelsOf(set: DataSet, tag: string): Pixels {
  const syntax = set.string(TAGS.syntax) ?? IMPLICIT;
  const [rows = 0, columns = 0, allocated = 0, bits = allocated, isSigned = 0, channels = 1] = [
    TAGS.rows,
    TAGS.columns,
    TAGS.allocated,
    TAGS.stored,
    TAGS.isSigned,
    TAGS.channels,
  ].map((wordTag) => wordIn(set, wordTag));
  const integerKind = isSigned ? 'i' : 'u';
  const kind = tag === TAGS.pixels ? integerKind : 'f';
  const type = { kind, bytes: Math.ceil(allocated / 8), isLittleEndian: syntax !== SYNTAXES.big } as const;
  const { dataOffset, length } = set.elements[tag];
  const { byteArray } = set;
  const frames = Number(set.string(TAGS.frames) ?? 1);
  const isPlain = SYNTAXES.plain.test(syntax);
  const isShort = (frames * rows * columns * allocated) / 8 > Math.min(length, byteArray.length - dataOffset);
  if (!(frames >= 1 && frames <= byteArray.length) || (isPlain && isShort))
    throw inputError('its pixels are cut short');

  async function open(frame: number): Promise<ArrayLike<number>> {
    const codec = isPlain ? undefined : codecOf(syntax);
    if (!isPlain && !codec)
      throw inputError(
        `its pixels are compressed, as ${syntaxName(syntax)}: unpack each file with gdcmconv --raw IN OUT, or convert the folder with dcm2niix`,
      );
    if (channels !== 1 || !(bits >= 1 && bits <= allocated) || (kind !== 'f' && type.bytes > 4))
      throw inputError('its pixels are not one real number each');
    const area = rows * columns;
    const first = frame * area;
    // Single bits run on from frame to frame, from the low end of each byte.
    if (allocated === 1 && !codec)
      return new Uint8Array(area).map(
        (_, place) => (byteArray[dataOffset + Math.floor((first + place) / 8)] >> ((first + place) % 8)) & 1,
      );
    const unpacked =
      codec && (await onWorker(decodeFrame, [codec, Uint8Array.from(packedFrame(set, frame, frames)), area]));
    const bytes = unpacked ? unpacked.length / area : type.bytes;
    const stored = unpacked ?? byteArray.subarray(dataOffset + first * bytes, dataOffset + (first + area) * bytes);
    return storedValues(stored, { ...type, bytes }, bits);
  }
  return { size: [columns, rows], frames, type, bits, open };
}

/** Returns a file's slices. A file with no picture, such as a report or DICOMDIR, has none. */
export function slicesIn(bytes: Uint8Array): DicomSlice[] {
  const set = parse(bytes);
  const pixelTag = [TAGS.pixels, TAGS.floats, TAGS.doubles].find((tag) => tag in set.elements);
  if (!pixelTag) return [];
  if (/\bMOSAIC\b/.test(set.string(TAGS.imageType) ?? ''))
    throw inputError(
      'it is a Siemens mosaic, with a whole volume tiled into each picture: convert the folder with dcm2niix',
    );
  const [uid = '', number = '', description = '', echo, modality] = [
    TAGS.seriesUid,
    TAGS.seriesNumber,
    TAGS.description,
    TAGS.echo,
    TAGS.modality,
  ].map((tag) => set.string(tag));
  const { size, frames, type, bits, open } = pixelsOf(set, pixelTag);
  const table = lookUpTable(set, type.kind === 'i');
  const shared = itemsOf(set, TAGS.shared).at(0);
  const perFrame = itemsOf(set, TAGS.perFrame);
  const isSegment = modality === 'SEG';
  const segments = segmentsIn(set);

  return Array.from({ length: frames }, (_, frame): DicomSlice => {
    // An enhanced image keeps its geometry in groups, for one frame or for all. Nuclear medicine keeps it with the
    // detector.
    const places = [
      ...[perFrame.at(frame), shared].flatMap((groups) =>
        Object.keys(groups?.elements ?? {}).flatMap((tag) => itemsOf(groups, tag)),
      ),
      set,
      ...itemsOf(set, TAGS.detectors),
    ];
    const text = (tag: string) => places.map((place) => place.string(tag)).find(Boolean);
    const numbers = (tag: string) => text(tag)?.split('\\').map(Number);
    const [down = 1, across = down] = numbers(TAGS.spacing) ?? [];
    const cosines = numbers(TAGS.orientation) ?? [1, 0, 0, 0, 1, 0];
    const stated = numbers(TAGS.position);
    const [slope = 1] = numbers(TAGS.slope) ?? numbers(TAGS.doseScale) ?? [];
    const [intercept = 0] = numbers(TAGS.intercept) ?? [];
    const [thickness = 1] = numbers(TAGS.between) ?? numbers(TAGS.thickness) ?? [];
    const segment = isSegment ? (places.map((place) => wordIn(place, TAGS.segment)).find(Boolean) ?? 1) : undefined;
    const label = bits === 1 ? segment : undefined;
    const alongRow = vectorAt(cosines, 0);
    const alongColumn = vectorAt(cosines, 1);
    // A dose's offsets may start from its first frame's own height.
    const offsets = numbers(TAGS.offsets);
    const fromFirstFrame = offsets ? offsets[frame] - offsets[0] : frame * thickness;
    const offset = perFrame.length > 0 ? 0 : fromFirstFrame;
    const storedEnds = type.kind === 'i' ? [-(2 ** (bits - 1)), 2 ** (bits - 1) - 1] : [0, label ?? 2 ** bits - 1];
    const ends = table ? [0, 2 ** 16 - 1] : storedEnds.map((value) => slope * value + intercept);
    const isWhole = type.kind !== 'f' && Number.isInteger(slope) && Number.isInteger(intercept);
    return {
      // Segments of fractions cannot share a volume, as labels can.
      key: [uid, ...size, echo, label === undefined ? segment : ''].join(),
      cosines,
      hasSpacing: numbers(TAGS.spacing) !== undefined,
      series: { number, uid, description },
      size,
      steps: [scaled(alongRow, across), scaled(alongColumn, down)],
      position: stated && add(vectorAt(stated, 0), scaled(cross(alongRow, alongColumn), offset)),
      instance: Number(set.string(TAGS.instance) ?? 0) + frame / frames,
      phases: [TAGS.moment, TAGS.acquisition, TAGS.trigger].map(text),
      isSegment,
      thickness: Math.abs(thickness),
      type,
      reach: [Math.min(...ends), Math.max(...ends), isWhole],
      segments: label === undefined ? undefined : segments,
      async load() {
        const stored = await open(frame);
        return (target) => {
          if (label !== undefined) for (let i = 0; i < target.length; i++) target[i] = stored[i] ? label : target[i];
          else if (table) for (let i = 0; i < target.length; i++) target[i] = table(stored[i]);
          else for (let i = 0; i < target.length; i++) target[i] = slope * stored[i] + intercept;
        };
      },
    };
  });
}

function syntaxName(uid: string): string {
  return /\.4\.[56]\d$/.test(uid) ? 'lossy JPEG' : `transfer syntax ${uid}`;
}
