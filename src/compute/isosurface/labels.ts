/** The labels of a segmentation, and the box that each one lies in. */
import { inputError } from '../../core/errors.js';
import { allocate, onWorker, task } from '../../core/parallel.js';
import { add, combine, vector, type Vector } from '../../core/vector.js';
import { shortNumber } from '../../core/words.js';
import { requireVolumeSize, spacedAxes, type Samples, type Volume } from '../../data/volume.js';

const MOST_LABELS = 4096;

function addBox(boxes: Map<number, number[]>, label: number, box: number[]): number[] {
  if (Math.abs(label) > 2 ** 24 && Number.isFinite(label))
    throw inputError(
      `a label near ${label} is over the limit of 2²⁴, beyond which float32 would merge labels: number them from 1, as np.unique(a, return_inverse=True) does`,
    );
  if (!Number.isInteger(label) || boxes.size >= MOST_LABELS)
    throw inputError(
      `labels are up to ${MOST_LABELS} whole numbers, and this volume has ${Number.isInteger(label) ? 'more' : shortNumber(label)}: --iso suits it`,
    );
  boxes.set(label, box);
  return box;
}

/** Returns the box of each label other than 0, as its lowest x, y and z and then one past its highest. */
export function labelBoxes({ size: [width, height], samples }: Volume): Map<number, number[]> {
  const boxes = new Map<number, number[]>();
  for (let start = 0, row = 0; start < samples.length; start += width, row++) {
    for (let first = 0, end = 1; first < width; first = end++) {
      const label = samples[start + first];
      while (end < width && samples[start + end] === label) end++;
      if (!label) continue;
      const y = row % height;
      const z = Math.floor(row / height);
      const box = boxes.get(label) ?? addBox(boxes, label, [first, y, z, end, y, z]);
      box[0] = Math.min(box[0], first);
      box[1] = Math.min(box[1], y);
      box[3] = Math.max(box[3], end);
      box[4] = Math.max(box[4], y + 1);
      box[5] = z + 1;
    }
  }
  return boxes;
}

function markRow(samples: Samples, label: number, marks: Uint8Array): void {
  for (let x = 0; x < marks.length; x++) marks[x] = samples[x] === label ? 1 : 0;
}

/** Fills the part of a mask that lies within its border. */
export const markLabel = task(
  import.meta.url,
  'markLabel',
  (samples: Samples, [width, height]: Vector, label: number, box: readonly number[], mask: Uint8Array) => {
    const [left, top, front, right, bottom, back] = box;
    for (let z = front; z < back; z++) {
      for (let y = top; y < bottom; y++) {
        const to = ((z - front + 1) * (bottom - top + 2) + y - top + 1) * (right - left + 2) + 1;
        markRow(samples.subarray((z * height + y) * width + left), label, mask.subarray(to, to + right - left));
      }
    }
  },
);

/** Returns a mask that is 1 where the volume has the label, with a border of 0 that closes its surface. */
export async function maskOf(volume: Volume, label: number, box: readonly number[]): Promise<Volume> {
  const { axes = spacedAxes([1, 1, 1]), origin = [0, 0, 0] } = volume;
  const size = vector((axis) => box[axis + 3] - box[axis] + 2);
  const isShared = volume.samples.buffer instanceof SharedArrayBuffer;
  const samples = allocate(Uint8Array, requireVolumeSize(size), isShared);
  const args: Parameters<typeof markLabel.run> = [volume.samples, volume.size, label, box, samples];
  if (isShared) await onWorker(markLabel, args);
  else markLabel.run(...args);
  const corner = combine(
    axes,
    vector((axis) => box[axis] - 1),
  );
  return { ...volume, size, samples, axes, origin: add(origin, corner) };
}
