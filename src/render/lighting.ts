/** The one light of discs and solids, in the camera's axes. wgsl/render/lighting.wgsl applies it to discs on the GPU. */
import { add, dot, unit, type Vector } from '../core/vector.js';

/** The strengths of the ambient light from all round, from above and from the camera, and of the key light. */
export const STRENGTHS = [0.36, 0.14, 0.2, 0.62] as const;
/** The key light stands at the upper left. */
export const KEY: Vector = [-0.45, 0.6, 0.66];
export const GLINT = { strength: 0.3, power: 64 };

const KEY_DIRECTION = unit(KEY);
const HALFWAY = unit(add(KEY_DIRECTION, [0, 0, 1]));

/** The lights, in the order that wasm/circles/shading.ts reads them. */
export const LIGHT_VALUES = [...STRENGTHS, ...KEY_DIRECTION, ...HALFWAY, GLINT.strength];

const floats = (values: readonly number[]) => `vec${values.length}f(${values.map(Math.fround).join()})`;

export const LIGHTS = {
  name: 'render/lighting.ts',
  code: [
    ...Object.entries({ STRENGTHS, KEY_DIRECTION, HALFWAY }).map(
      ([name, value]) => `const ${name} = ${floats(value)};`,
    ),
    `const GLINT = ${GLINT.strength};`,
  ].join('\n'),
};

/** The light on a surface that nothing shades. */
export function lightOn(normal: Vector): { diffuse: number; glint: number } {
  const [allRound, fromAbove, fromCamera, key] = STRENGTHS;
  const ambient = allRound + fromAbove * normal[1] + fromCamera * normal[2];
  return {
    diffuse: ambient + key * Math.max(dot(normal, KEY_DIRECTION), 0),
    glint: GLINT.strength * Math.max(dot(normal, HALFWAY), 0) ** GLINT.power,
  };
}

/** Light adds in the squares of the stored levels, which is nearly how a screen shows them. */
export function litLevel(level: number, diffuse: number, glint: number): number {
  return Math.sqrt(Math.min(level * level * diffuse + glint, 1));
}
