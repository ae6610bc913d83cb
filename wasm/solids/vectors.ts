// Three float32 in a SIMD value, with the roundings of wgsl/common/exact.wgsl.

export const TINY: f32 = 1e-30;

export function x(vector: v128): f32 {
  return f32x4.extract_lane(vector, 0);
}

export function y(vector: v128): f32 {
  return f32x4.extract_lane(vector, 1);
}

export function z(vector: v128): f32 {
  return f32x4.extract_lane(vector, 2);
}

/** Loads three floats. It zeroes the fourth word, whose other bits could be slow to work with as a float. */
export function vectorAt(at: usize): v128 {
  return f32x4.replace_lane(v128.load(at), 3, 0);
}

export function yzx(vector: v128): v128 {
  return v128.shuffle<f32>(vector, vector, 1, 2, 0, 3);
}

export function inner(a: v128, b: v128): f32 {
  const terms = f32x4.mul(a, b);
  return x(terms) + y(terms) + z(terms);
}

export function cross(a: v128, b: v128): v128 {
  return f32x4.sub(f32x4.mul(yzx(a), yzx(yzx(b))), f32x4.mul(yzx(yzx(a)), yzx(b)));
}

export function times(vector: v128, factor: f32): v128 {
  return f32x4.mul(vector, f32x4.splat(factor));
}

export function along(start: v128, step: v128, distance: f32): v128 {
  return f32x4.add(start, times(step, distance));
}

export function inverseRoot(given: f32): f32 {
  const value = given > TINY ? given : TINY;
  let estimate = reinterpret<f32>(0x5f3759df - (reinterpret<i32>(value) >> 1));
  for (let turn = 0; turn < 3; turn++) estimate *= <f32>1.5 - <f32>0.5 * (value * estimate * estimate);
  return estimate;
}

export function normalized(vector: v128): v128 {
  return times(vector, inverseRoot(inner(vector, vector)));
}

export function reciprocal(given: f32, least: f32): f32 {
  const value = max(abs(given), least);
  let estimate = reinterpret<f32>(0x7ef311c7 - reinterpret<i32>(value));
  for (let turn = 0; turn < 3; turn++) estimate *= <f32>2 - value * estimate;
  return given < 0 ? -estimate : estimate;
}
