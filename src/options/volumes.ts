/** How a volume is seen as a slice, as a projection or whole. */
import type { VOLUME_LAYER_OPTIONS } from './isosurface.js';
import type { Options, Values } from './option.js';
import { COLOR_SCALE_OPTIONS, PAINT_OPTIONS } from './particles.js';
import type { LayerOptions } from './scene.js';
import { oneOf, valueType } from './types.js';

export const PRESET_NAMES = ['bone', 'skin', 'soft', 'lung', 'vessels', 'brain'] as const;

export const TRANSFER_OPTIONS = {
  preset: { type: oneOf(...PRESET_NAMES), value: '<tissue>', help: 'a window, colours and opacities for a CT scan' },
  ...PAINT_OPTIONS,
  colormap: COLOR_SCALE_OPTIONS.colormap,
  colorRange: COLOR_SCALE_OPTIONS.colorRange,
  colorScale: COLOR_SCALE_OPTIONS.colorScale,
  colorTitle: COLOR_SCALE_OPTIONS.colorTitle,
  palette: COLOR_SCALE_OPTIONS.palette,
} as const satisfies Options;

/** The pattern's groups are the axis, and the place along it. */
export const PLANE = /^(?:([xyz]|sagittal|coronal|axial)(?:=|$))?([-+]?[\d.]+(?:e[-+]?\d+)?)?$/i;

export const SLICE_OPTIONS = {
  slice: {
    type: valueType<string | number>(
      'an axis, or a plane such as z=40',
      (value) => /string|number/.test(typeof value) && value !== '' && PLANE.test(String(value)),
      String,
      { type: ['string', 'number'] },
    ),
    value: '<axis=at>',
    help: 'the plane in world units, such as z=40; or x, y or z alone for the middle one',
    canMove: true,
  },
} as const satisfies Options;

export type TransferOptions = Values<typeof TRANSFER_OPTIONS & typeof SLICE_OPTIONS & typeof VOLUME_LAYER_OPTIONS> &
  LayerOptions;
