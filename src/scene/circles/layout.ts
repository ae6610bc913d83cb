/** The record of a circle. */
import { struct } from '../../core/struct.js';

/** `sphere` is x, y, z and radius, in the unit square with y up. `color` is red, green, blue and opacity. */
export const Circle = struct('Circle', { sphere: 'vec4f', color: 'vec4f' });
export const [X, Y, Z, RADIUS] = [0, 1, 2, 3].map((component) => Circle.offsets.sphere + component);
export const COLOR = Circle.offsets.color;
export const CIRCLE_BYTES = 4 * Circle.words;

/** The number of floats per circle in an animation's velocities. */
export const VELOCITY_WORDS = 4;
