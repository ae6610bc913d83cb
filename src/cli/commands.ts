/** Which options each command takes, under the headings of its help. */
import {
  COURSE_FLAGS,
  DIFF_FLAGS,
  DOCTOR_FLAGS,
  FRAME_FLAGS,
  INSPECT_FLAGS,
  MERGE_FLAGS,
  NEIGHBOR_FLAGS,
  OUTPUT_FLAGS,
  PHOTON_FLAGS,
  PICK_FLAGS,
  SCENE_LIST_FLAGS,
  START_LAYER,
  TABLE_FLAGS,
  UNWRITTEN_FRAME_FLAGS,
  VIEWER_FLAGS,
} from '../options/commands.js';
import { SEED_OPTIONS, type PickOptions } from '../options/frames.js';
import { BENCH_OPTIONS } from '../options/gates.js';
import type { Options, Values, Keys } from '../options/option.js';
import { RESULT_OPTIONS } from '../options/output.js';
import { AXIS_OPTIONS, FIGURE_OPTIONS, LAYER_OPTIONS, ORBIT_OPTIONS } from '../options/scene.js';
import { LIGHT_OPTIONS } from '../options/solids.js';
import { oneOf } from '../options/types.js';
import { VIEW_OPTIONS } from '../options/view.js';
import { ISOSURFACE } from '../styles/isosurface/style.js';
import { STYLES } from '../styles/list.js';
import type { Style } from '../styles/style.js';

/** Options by their heading in the help. */
export type OptionGroups = Readonly<Record<string, Options>>;

/** The choices of --style are filled in here, since options/ cannot import the styles. */
const LAYER_FLAGS = {
  ...LAYER_OPTIONS,
  style: { ...LAYER_OPTIONS.style, type: oneOf(...STYLES.toReversed().flatMap(({ names }) => names)) },
  layer: START_LAYER,
} as const satisfies Options;

/** Makes a group of each style's options, less those in `listed`. An option of several styles goes with the first. */
function groupsOf(styles: readonly Style[], listed: Options): OptionGroups {
  const seen = new Set(Object.keys(listed));
  const groups: Record<string, Options> = {};
  for (const { heading, options } of styles) {
    const unseen = Object.entries(options).filter(([name]) => !seen.has(name));
    for (const [name] of unseen) seen.add(name);
    if (unseen.length > 0) groups[heading] = Object.fromEntries(unseen);
  }
  return groups;
}

const LAYER_GROUP = { 'What to draw': LAYER_FLAGS };
const TABLE_GROUP = { 'Rows and columns': TABLE_FLAGS };
const STYLE_GROUPS = groupsOf(STYLES.toReversed(), { ...LAYER_FLAGS, ...TABLE_FLAGS });
const FRAME_AND_OUTPUT_GROUPS = { Frames: FRAME_FLAGS, Output: { ...OUTPUT_FLAGS, ...RESULT_OPTIONS } };
const VIEW_AND_FIGURE_GROUPS = {
  'View and light': { ...VIEW_OPTIONS, ...ORBIT_OPTIONS, ...LIGHT_OPTIONS },
  Figures: { ...FIGURE_OPTIONS, ...AXIS_OPTIONS },
};

/** All that describes a picture, for `view` and `pick`, which write no frames. */
const PICTURE_GROUPS = {
  ...LAYER_GROUP,
  Frames: UNWRITTEN_FRAME_FLAGS,
  ...TABLE_GROUP,
  ...STYLE_GROUPS,
  ...VIEW_AND_FIGURE_GROUPS,
};

export const COMMAND_FLAGS = {
  render: {
    ...LAYER_GROUP,
    ...FRAME_AND_OUTPUT_GROUPS,
    ...TABLE_GROUP,
    ...STYLE_GROUPS,
    ...VIEW_AND_FIGURE_GROUPS,
    "For the CS149 course's scripts, which name the scene as an argument": COURSE_FLAGS,
  },
  view: { Options: VIEWER_FLAGS, ...PICTURE_GROUPS },
  pick: { Options: PICK_FLAGS, ...PICTURE_GROUPS },
  isosurface: {
    ...LAYER_GROUP,
    ...groupsOf([ISOSURFACE], LAYER_FLAGS),
    ...FRAME_AND_OUTPUT_GROUPS,
    ...VIEW_AND_FIGURE_GROUPS,
  },
  photons: { Options: { ...PHOTON_FLAGS, ...SEED_OPTIONS }, Frames: FRAME_FLAGS, Output: OUTPUT_FLAGS },
  neighbors: { Options: NEIGHBOR_FLAGS, ...TABLE_GROUP },
  inspect: { Options: INSPECT_FLAGS, ...TABLE_GROUP },
  diff: { Options: DIFF_FLAGS },
  merge: { Options: MERGE_FLAGS },
  bench: { Options: BENCH_OPTIONS },
  scenes: { Options: SCENE_LIST_FLAGS },
  doctor: { Options: DOCTOR_FLAGS },
} as const satisfies Record<string, OptionGroups>;

export type DrawFlags = Values<typeof FRAME_FLAGS & typeof OUTPUT_FLAGS & typeof RESULT_OPTIONS & typeof COURSE_FLAGS>;
/** The flags of a command that takes a scene's keys as flags too. */
export type RenderFlags = DrawFlags &
  Keys & { readonly input?: readonly string[]; readonly scene?: string; readonly layers?: readonly RenderFlags[] };
export type PhotonFlags = DrawFlags & Values<typeof PHOTON_FLAGS & typeof SEED_OPTIONS>;
export type NeighborFlags = Values<typeof NEIGHBOR_FLAGS & typeof TABLE_FLAGS> &
  Required<Pick<Values<typeof NEIGHBOR_FLAGS>, 'input'>>;
export type InspectFlags = Values<typeof INSPECT_FLAGS & typeof TABLE_FLAGS>;
export type DiffFlags = Values<typeof DIFF_FLAGS>;
export type MergeFlags = Values<typeof MERGE_FLAGS>;
export type BenchFlags = Values<typeof BENCH_OPTIONS>;
export type ViewerFlags = RenderFlags & Values<typeof VIEWER_FLAGS>;
export type PickFlags = RenderFlags & Pick<PickOptions, 'at' | 'limit'> & { readonly json?: boolean };
