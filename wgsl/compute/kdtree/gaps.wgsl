// The distance between two coordinates, with exactly the bits that float64 gives.
// #include "common/double.wgsl"

fn gap32(a: f32, b: f32) -> Double {
  return combined(magnitude(a), magnitude(b), (bitcast<u32>(a) ^ bitcast<u32>(b)) >= 0x80000000u);
}

// Returns the distance between two float64 coordinates, each with its low word first.
fn gap64(a: vec2u, b: vec2u) -> Double {
  return combined(magnitude64(a), magnitude64(b), (a.y ^ b.y) >= 0x80000000u);
}
