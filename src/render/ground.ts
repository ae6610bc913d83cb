/** How a pass that gathers light from the front lays it on its background. wgsl/common/ground.wgsl does the same. */
import type { Color } from '../core/color.js';
import { reciprocal } from '../core/float32.js';
import type { Pixels } from '../core/image.js';
import type { Background } from '../scene/background.js';

const f = Math.fround;

export function premultiplied({ top: [red, green, blue, alpha] }: Background): Color {
  return [f(red * alpha), f(green * alpha), f(blue * alpha), f(alpha)];
}

/**
 * Lays light over the background, and writes the pixel. From `at`, `light` has premultiplied red, green and blue, and
 * then the opacity.
 */
export function putOnGround(pixels: Pixels, pixel: number, light: ArrayLike<number>, at: number, ground: Color): void {
  const through = f(1 - light[at + 3]);
  const alpha = f(light[at + 3] + f(through * ground[3]));
  const factor = pixels instanceof Float32Array || alpha === 1 ? 1 : reciprocal(Math.max(alpha, 2 ** -40));
  for (let channel = 0; channel < 4; channel++) {
    const value = channel === 3 ? alpha : f(f(light[at + channel] + f(through * ground[channel])) * factor);
    pixels[4 * pixel + channel] = pixels instanceof Float32Array ? value : f(f(255 * Math.min(value, 1)) + 0.5);
  }
}
