/** MRC and CCP4 maps, in ångströms, with their axes in any order and a cell of any angles. */
import { inputError } from '../../core/errors.js';
import { combine, vector } from '../../core/vector.js';
import { cellOfLengths } from '../../data/frame.js';
import { requireVolumeSize } from '../../data/volume.js';
import { bytesAt, requireSpan } from '../binary.js';
import { ByteReader } from '../bytes.js';
import type { InputFile } from '../input-file.js';
import { viewOf, type ScalarType } from '../scalars.js';
import { chooseAmong, readSamples, typeName, type VolumeFile } from './samples.js';

const HEADER_BYTES = 1024;
const MODES: Partial<Record<number, readonly [ScalarType['kind'], number]>> = {
  0: ['i', 1],
  1: ['i', 2],
  2: ['f', 4],
  6: ['u', 2],
  12: ['f', 2],
};
const IMOD_STAMP = 1146047817;

export async function read(file: InputFile, { group }: { group?: string }): Promise<VolumeFile> {
  const head = viewOf(await bytesAt(file, 0, HEADER_BYTES, 'its header'));
  // Old files have no stamp, so the order of the first axis decides: it is 1, 2 or 3.
  const isLittleEndian = head.getUint32(64, true) <= 3 && head.getUint32(0, true) < 2 ** 16;
  const integers = (word: number) => vector((i) => head.getInt32(4 * (word + i), isLittleEndian));
  const reals = (word: number) => vector((i) => head.getFloat32(4 * (word + i), isLittleEndian));
  const stored = integers(0);
  const [mode] = integers(3);
  const starts = integers(4);
  const divisions = integers(7);
  const lengths = reals(10);
  const angles = reals(13);
  const [spaceGroup, extension] = integers(22);
  const isStack = spaceGroup > 400 && divisions[2] > 0 && divisions[2] < stored[2];
  const size = [stored[0], stored[1], isStack ? divisions[2] : stored[2]] as const;
  const order = integers(16).toSorted().join() === '1,2,3' ? integers(16) : [1, 2, 3];
  const [kind, bytes] = MODES[mode] ?? [];
  if (!kind || !bytes) throw inputError(`its mode, ${mode}, is not one real number a voxel`);
  // Bytes have a sign by the standard, but none from IMOD unless a flag says so, and none where they are said to pass 127.
  const [stamp, flags] = integers(38);
  const [least, greatest] = reals(19);
  const isUnsigned = stamp === IMOD_STAMP ? !(flags & 1) : least >= 0 && greatest > 127;
  const type = { kind: mode === 0 && isUnsigned ? 'u' : kind, bytes, isLittleEndian };
  const { index, warnings } = chooseAmong(Math.floor(stored[2] / size[2]) || 1, group);
  const length = requireVolumeSize(size) * bytes;
  const start = HEADER_BYTES + extension + index * length;
  await requireSpan(file, start, length, 'its samples');
  const samples = await readSamples(new ByteReader(file, { start }), size, type);

  const isPlaced = [...lengths, ...divisions].every((value) => value > 0);
  const { edges } = cellOfLengths(
    vector((axis) => (isPlaced ? lengths[axis] / divisions[axis] : 1)),
    vector((axis) => angles[axis] || 90),
  );
  const axes = [edges[order[0] - 1], edges[order[1] - 1], edges[order[2] - 1]] as const;
  const origin = reals(49).some(Boolean) ? reals(49) : combine(axes, starts);
  return {
    format: 'MRC',
    type: typeName(type),
    size,
    samples,
    axes,
    origin,
    metres: isPlaced ? 1e-10 : undefined,
    warnings: [...(isPlaced ? [] : ['it gives no size of a voxel, so that is 1']), ...warnings],
  };
}
