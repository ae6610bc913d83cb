/** Windows and transfer functions for CT, in Hounsfield units. */
import type { PRESET_NAMES } from '../../options/volumes.js';

/** A value, its colour, and the opacity of a layer that is 1/256 of the volume thick. */
export type Stop = readonly [value: number, color: number, opacity: number];

export interface Preset {
  /** The values from black to white, in a slice or a projection. */
  readonly window: readonly [number, number];
  readonly stops: readonly Stop[];
}

// prettier-ignore
export const PRESETS: Record<(typeof PRESET_NAMES)[number], Preset> = {
  bone: { window: [-500, 1300], stops: [[140, 0xa8412e, 0], [260, 0xdc9f78, 0.3], [450, 0xf2dcb8, 0.8], [1300, 0xfffaf0, 0.95]] },
  skin: { window: [-700, 300], stops: [[-650, 0xc98868, 0], [-350, 0xe8b494, 0.9], [300, 0xf2dcb8, 0.95]] },
  soft: { window: [-160, 240], stops: [[-40, 0x8c3a2c, 0], [50, 0xb84a3a, 0.12], [180, 0xe8a078, 0.45], [500, 0xfffaf0, 0.9]] },
  lung: { window: [-1350, 150], stops: [[-900, 0x4878b8, 0], [-780, 0x70a8d8, 0.03], [-600, 0xe8b0a8, 0.12], [-450, 0xe8b0a8, 0]] },
  vessels: { window: [-100, 600], stops: [[110, 0x8c1c14, 0], [200, 0xd8402c, 0.35], [350, 0xf0a070, 0.75], [600, 0xfffaf0, 0.9]] },
  brain: { window: [0, 80], stops: [[10, 0x907078, 0], [35, 0xd8b0a8, 0.08], [70, 0xd84838, 0.25], [120, 0xd84838, 0]] },
};

/** The stops for a slice or a projection, which run from black to white. */
// prettier-ignore
export const GRAY_STOPS: readonly Stop[] = [[0, 0, 1], [1, 0xffffff, 1]];

/** The stops for a volume with no preset, whose values are fractions of its window. */
// prettier-ignore
export const USUAL_STOPS: readonly Stop[] = [[0, 0x9c4a38, 0], [0.2, 0xd08c64, 0.12], [0.5, 0xf2dcb8, 0.55], [1, 0xfffaf0, 0.9]];
/** The stops for a field with two signs, such as an orbital. */
// prettier-ignore
export const SIGNED_STOPS: readonly Stop[] = [[0, 0xe8703a, 0.5], [0.42, 0xe8703a, 0], [0.58, 0x3b78d8, 0], [1, 0x3b78d8, 0.5]];
