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

/** The groups of controls. A key is shown in the first group that lists it. */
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

/** The keys that need no control: the list of layers sets `hidden`, and each parameter has a field of its own. */
const ELSEWHERE = ['hidden', 'param'];

function kindOf(name: string): Control['kind'] {
  const { type, isRepeatable } = SCENE_KEYS[name];
  if (isRepeatable) return 'list';
  if (!type.accepts(true)) return 'text';
  return type.parse ? 'optional' : 'switch';
}

function levelOf(name: string): Control['level'] {
  if (name in LAYER_KEYS) return 'layer';
  return name in PANEL_OPTIONS ? 'panel' : 'scene';
}

function controlOf(name: string, group: string): Control {
  const option = SCENE_KEYS[name];
  const { type, canMove = false } = option;
  return {
    name,
    group,
    kind: kindOf(name),
    canMove,
    level: levelOf(name),
    help: `${flagOf(name, option)}: ${option.help}`,
    usual: option.default as Control['usual'],
    choices: name === 'style' ? STYLES.toReversed().flatMap(({ names }) => names) : type.choices,
  };
}

export function listControls(): Control[] {
  const listed = new Set([...GUARDED_KEYS, ...ELSEWHERE]);
  const controls: Control[] = [];
  for (const [group, names] of Object.entries(GROUPS)) {
    for (const name of names) {
      if (!SCENE_KEYS[name].help || listed.has(name)) continue;
      listed.add(name);
      controls.push(controlOf(name, group));
    }
  }
  return controls;
}
