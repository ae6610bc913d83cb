/** Circles in the unit square: a built-in scene, or one that a user's WGSL makes. */
import { GLOW_OPTIONS, WGSL_SCENE_OPTIONS } from '../../options/particles.js';
import { isWgsl } from '../../options/scene.js';
import type { Style } from '../style.js';

export const CIRCLES: Style = {
  names: [],
  heading: 'Built-in and WGSL scenes',
  options: { ...WGSL_SCENE_OPTIONS, ...GLOW_OPTIONS },
  takesBuiltIn: true,
  async claim({ scene, style }) {
    if (typeof scene !== 'string' || style !== undefined) return undefined;
    if (isWgsl(scene) || (await import('../../scene/circles/built-in/catalog.js')).sceneCalled(scene)) return [{}];
    const { FIELDS } = await import('../../compute/isosurface/fields.js');
    return FIELDS.some(({ name }) => name === scene.toLowerCase()) ? undefined : [{}];
  },
  load: () => import('./open.js'),
};
