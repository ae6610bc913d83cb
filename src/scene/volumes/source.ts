/** What a layer gives the renderers of volumes. A slice is a volume of one plane. */
import type { Vector } from '../../core/vector.js';
import type { Gpu } from '../../gpu/device.js';
import type { Share } from '../pass.js';
import type { View } from '../view.js';
import type { Levels } from './levels.js';

export const TABLE_SIZE = 4096;

/** A level's entry is (level − `low`)·`factor` in float32, rounded down and kept within the table. */
export interface TransferTable {
  /** Red, green, blue and the opacity of one step, for each entry. */
  readonly colors: Float32Array;
  readonly low: number;
  readonly factor: number;
}

export interface VolumeFrame {
  readonly levels: Levels;
  readonly table: TransferTable;
  /** `plane` has one sample, `maximum` shows a ray's greatest, and `lit` blends them all. */
  readonly mode: 'plane' | 'maximum' | 'lit';
  /** The distance between samples along the line of sight, in data units. */
  readonly step: number;
}

export interface VolumeSource {
  frameAt(frame: number, view: View): Promise<VolumeFrame>;
  /**
   * Gives, for each pixel, how far the panel's solids come towards the viewer from the view's centre, in data units.
   */
  readonly solidsAt?: (gpu: Gpu | undefined, frame: number, view: View) => Promise<Float32Array>;
  /** Returns the voxel of the file at a point of a frame's levels. */
  voxelAt(point: Vector, frame: number, view: View): Pick<Share, 'index' | 'values'>;
}
