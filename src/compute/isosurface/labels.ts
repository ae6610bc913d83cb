/** The labels of a segmentation, and the box that each one lies in. */
import { inputError } from '../../core/errors.js';
import { vector } from '../../core/vector.js';
import { shortNumber } from '../../core/words.js';
import { boxOf, type Volume } from '../../data/volume.js';

const MOST_LABELS = 4096;

/** Each box is its lowest samples and then one past its highest. 0 is no label. */
export function labelBoxes({ size: [width, height], samples }: Volume): Map<number, number[]> {
  const boxes = new Map<number, number[]>();
  for (let start = 0, row = 0; start < samples.length; start += width, row++) {
    for (let first = 0, end = 1; first < width; first = end++) {
      const label = samples[start + first];
      while (end < width && samples[start + end] === label) end++;
      if (!label) continue;
      const [y, z] = [row % height, Math.floor(row / height)];
      const box = boxes.get(label) ?? [first, y, z, end, y, z];
      if (Math.abs(label) > 2 ** 24 && Number.isFinite(label))
        throw inputError(
          `a label near ${label} is over the limit of 2²⁴, beyond which float32 would merge labels: number them from 1, as np.unique(a, return_inverse=True) does`,
        );
      if (!Number.isInteger(label) || boxes.set(label, box).size > MOST_LABELS)
        throw inputError(
          `labels are up to ${MOST_LABELS} whole numbers, and this volume has ${Number.isInteger(label) ? 'more' : shortNumber(label)}: --iso suits it`,
        );
      [box[0], box[1], box[3], box[4], box[5]] = [
        Math.min(box[0], first),
        Math.min(box[1], y),
        Math.max(box[3], end),
        Math.max(box[4], y + 1),
        z + 1,
      ];
    }
  }
  return boxes;
}

/** 1 where the volume has the label, with a border of 0 that closes its surface. */
export function maskOf(volume: Volume, label: number, box: readonly number[]): Volume {
  return {
    ...volume,
    ...boxOf(
      volume,
      vector((axis) => box[axis] - 1),
      vector((axis) => box[axis + 3] + 1),
      label,
    ),
  };
}
