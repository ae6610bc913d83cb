// Places one stored value. A float32 is in both of its words, and a float64's low word comes first.
// #include "common/double.wgsl"

const SIGN = 0x80000000u;

fn stored_magnitude(part: Part, words: vec2u) -> Double {
  if part.words == 2u {
    return magnitude64(words);
  }
  return magnitude(bitcast<f32>(words.y));
}

// (value − origin)·scale, worked in float64 and then rounded.
fn placed_words(part: Part, words: vec2u) -> f32 {
  let value = stored_magnitude(part, words);
  let origin = magnitude64(part.origin);
  let are_opposite = (words.y ^ part.origin.y) >= SIGN;
  let sign = (words.y ^ part.scale.y ^ select(0u, SIGN, !are_opposite && is_less(value, origin))) & SIGN;
  let bits = float32_bits(product(combined(value, origin, are_opposite), magnitude64(part.scale)));
  return bitcast<f32>(select(sign | min(bits, MOST_BITS), 0u, bits < LEAST_BITS));
}
