/** How spheres and meshes are lit, in the camera's axes. wgsl/render/lighting.wgsl is the same on the GPU. */
import { clamp } from '../core/math.js';
import type { Vector } from '../core/vector.js';

const STRENGTHS = { AMBIENT: 0.24, FILL: 0.34, KEY: 0.5, GLINT: 0.28 };
const KEY_DIRECTION: Vector = [-0.4, 0.52, 0.7547];
/** Between the key light and the viewer. */
const HALFWAY: Vector = [-0.2135, 0.2776, 0.9367];

/** In the order that wasm/circles.ts reads them. */
export const LIGHT_VALUES = [...Object.values(STRENGTHS), ...KEY_DIRECTION, ...HALFWAY];

export const LIGHTS = {
  name: 'render/lighting.ts',
  code: [
    ...Object.entries(STRENGTHS).map(([name, value]) => `const ${name} = ${value};`),
    ...Object.entries({ KEY_DIRECTION, HALFWAY }).map(([name, value]) => `const ${name} = vec3f(${value.join()});`),
  ].join('\n'),
};

function facing(x: number, y: number, z: number, direction: Vector): number {
  return clamp(x * direction[0] + y * direction[1] + z * direction[2], 0, 1);
}

/** A surface with this normal shows its colour times `brightness`, plus `glint`. */
export function brightness(x: number, y: number, z: number): number {
  return STRENGTHS.AMBIENT + STRENGTHS.FILL * Math.max(z, 0) + STRENGTHS.KEY * facing(x, y, z, KEY_DIRECTION);
}

export function glint(x: number, y: number, z: number): number {
  let glint = facing(x, y, z, HALFWAY);
  for (let turn = 0; turn < 5; turn++) glint *= glint;
  return STRENGTHS.GLINT * glint;
}
