import { clamp } from '../../core/math.js';
import { SNOW_PROFILE_SIZE } from './layout.js';

/** The nearest float16 to a value from 2⁻¹⁴ to 1. */
function float16Bits(value: number): number {
  const bits = new Uint32Array(Float32Array.of(value).buffer)[0];
  return ((bits + 0x1000) >>> 13) - ((127 - 15) << 10);
}

/** The table behind wgsl/render/circles/shading/snow.wgsl. */
export function snowProfile(): Uint32Array {
  return Uint32Array.from({ length: SNOW_PROFILE_SIZE }, (_, i) => {
    const q2 = i / (SNOW_PROFILE_SIZE - 1);
    const quarters = 4 * Math.sqrt(q2);
    const green = 1 - 0.1 * (clamp(quarters - 1, 0, 1) + clamp(quarters - 3, 0, 1));
    return float16Bits(Math.exp(-4 * q2)) | (float16Bits(green) << 16);
  });
}

/** The same table, as the float32 pairs that it unpacks to. */
export function snowProfileFloats(): Float32Array {
  return new Float32Array(
    Uint32Array.from(new Uint16Array(snowProfile().buffer), (half) => (half + ((127 - 15) << 10)) << 13).buffer,
  );
}
