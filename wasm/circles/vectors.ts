// The arithmetic of wgsl/common/exact.wgsl, four lanes at a time.

export function splat(value: f32): v128 {
  return f32x4.splat(value);
}

export function saturate(values: v128): v128 {
  return f32x4.pmin(f32x4.pmax(splat(0), values), splat(1));
}

export function roundTo12Bits(values: v128): v128 {
  return v128.and(i32x4.add(values, i32x4.splat(0x800)), i32x4.splat(-0x1000));
}

export function reciprocal(value: f32): f32 {
  let estimate = reinterpret<f32>(0x7ef311c7 - reinterpret<i32>(value));
  for (let turn = 0; turn < 3; turn++) estimate *= 2 - value * estimate;
  return estimate;
}

export function inverseRoots(values: v128): v128 {
  let estimate = i32x4.sub(i32x4.splat(0x5f3759df), i32x4.shr_u(values, 1));
  for (let turn = 0; turn < 2; turn++)
    estimate = f32x4.mul(
      estimate,
      f32x4.sub(splat(1.5), f32x4.mul(splat(0.5), f32x4.mul(f32x4.mul(values, estimate), estimate))),
    );
  return estimate;
}
