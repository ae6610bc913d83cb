/** The page's controls, which follow from the declared options. */
import { flagOf, type Options } from '../options/option.js';
import { AXIS_OPTIONS, FIGURE_OPTIONS, ORBIT_OPTIONS, PANEL_OPTIONS, PICTURE_OPTIONS } from '../options/scene.js';
import { LIGHT_OPTIONS } from '../options/solids.js';
import { VIEW_OPTIONS } from '../options/view.js';
import { LAYER_KEYS, SCENE_KEYS } from '../resolve/keys.js';
import { STYLES } from '../styles/list.js';
import type { Control } from './protocol.js';

/** The guarded keys name a file or hold code, so a page may give them only values that the command gave. */
export const GUARDED_KEYS = [...Object.keys(LAYER_KEYS).filter((key) => LAYER_KEYS[key].isPath), 'scene', 'stepName'];

const namesOf = (...groups: Options[]) => groups.flatMap((options) => Object.keys(options));

/** A key stands in the first group that has it. */
const GROUPS: Readonly<Record<string, readonly string[]>> = {
  Style: ['style', 'iso', 'labels', 'slice', 'preset', 'aggregate', 'series', 'vectors', 'radius', 'count'],
  Rows: ['where', 'x', 'y', 'z', 'facet'],
  Colour: ['color', 'alpha', 'colormap', 'palette', 'colorScale', 'colorRange', 'colorTitle'],
  'More for this layer': namesOf(LAYER_KEYS).sort(),
  View: namesOf(VIEW_OPTIONS, ORBIT_OPTIONS),
  Light: namesOf(LIGHT_OPTIONS),
  Axes: namesOf(AXIS_OPTIONS),
  Figure: namesOf(FIGURE_OPTIONS),
  'Frames and size': namesOf(PICTURE_OPTIONS),
};

/** The list of layers hides them, and each parameter has a field of its own. */
const ELSEWHERE = ['hidden', 'param'];

function controlOf(name: string, group: string): Control {
  const option = SCENE_KEYS[name];
  const { type, isRepeatable, canMove = false } = option;
  const kind = isRepeatable ? 'list' : !type.accepts(true) ? 'text' : type.parse ? 'optional' : 'switch';
  return {
    name,
    group,
    kind,
    canMove,
    level: name in LAYER_KEYS ? 'layer' : name in PANEL_OPTIONS ? 'panel' : 'scene',
    help: `${flagOf(name, option)}: ${option.help}`,
    usual: option.default as Control['usual'],
    choices: name === 'style' ? STYLES.toReversed().flatMap(({ names }) => names) : type.choices,
  };
}

export function listControls(): Control[] {
  const listed = new Set([...GUARDED_KEYS, ...ELSEWHERE]);
  return Object.entries(GROUPS).flatMap(([group, names]) =>
    names
      .filter((name) => SCENE_KEYS[name].help && !listed.has(name) && listed.add(name))
      .map((name) => controlOf(name, group)),
  );
}
