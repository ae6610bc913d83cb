/** The JSON Schema of scene files, from the same declarations as the flags. */
import { describeOption, type Options } from '../options/option.js';
import { STYLES } from '../styles/list.js';
import { LEVELS, SCENE_KEYS, SCENE_VERSION } from './keys.js';

const reference = (name: string) => ({ $ref: `#/definitions/${name}` });
const listOf = (items: object) => ({ type: 'array', minItems: 1, items });

function propertiesOf(options: Options, only: (key: string) => boolean = () => true): object {
  return Object.fromEntries(
    Object.keys(options)
      .filter(only)
      .map((key) => [key, reference(`keys/definitions/${key}`)]),
  );
}

function objectOf(options: Options, more: object): object {
  const keyframe = {
    type: 'object',
    required: ['frame'],
    additionalProperties: false,
    properties: {
      frame: { type: 'integer', description: 'from 0, or -1 for the last' },
      ...propertiesOf(options, (key) => options[key].canMove === true),
    },
  };
  return {
    type: 'object',
    additionalProperties: false,
    properties: { ...more, keyframes: listOf(keyframe), ...propertiesOf(options) },
  };
}

export function sceneSchema(): object {
  const keys = Object.entries(SCENE_KEYS).map(([key, option]) => {
    // The help of a switch that is on by default is that of its --no- flag.
    const description = option.default === true ? `false: ${option.help}` : describeOption(option);
    return [
      key,
      {
        ...(option.help && { description }),
        ...option.type.schema,
        ...(key === 'style' && { enum: STYLES.flatMap(({ names }) => names) }),
      },
    ] as const;
  });
  const layers = listOf(reference('layer'));
  return {
    $schema: 'http://json-schema.org/draft-07/schema#',
    title: 'A Flurry scene',
    ...objectOf(LEVELS.scene, {
      $schema: { type: 'string' },
      version: { const: SCENE_VERSION },
      layers,
      panels: listOf(reference('panel')),
    }),
    definitions: {
      panel: objectOf(LEVELS.panel, { layers }),
      layer: objectOf(LEVELS.layer, {}),
      keys: { definitions: Object.fromEntries(keys) },
    },
  };
}
