// Reads one chunk of particles' columns. The kernel declares `columns`, and a `job` with `chunk_rows`.
// #include "common/double.wgsl"

const SIGN = 0x80000000u;

// Low word first. A float32 is in both words.
fn stored(part: Part, row: u32) -> vec2u {
  let at = part.words_before * job.chunk_rows + part.words * row;
  return vec2u(columns[at], columns[at + part.words - 1u]);
}

fn is_finite(part: Part, words: vec2u) -> bool {
  let field = select(0x7f800000u, 0x7ff00000u, part.words == 2u);
  return (words.y & field) != field;
}

fn stored_magnitude(part: Part, words: vec2u) -> Double {
  if part.words == 2u {
    return magnitude64(words);
  }
  return magnitude(bitcast<f32>(words.y));
}

// (value − origin)·scale, worked in float64 and then rounded.
fn placed(part: Part, row: u32) -> f32 {
  if part.words == 0u {
    return part.constant;
  }
  let words = stored(part, row);
  let value = stored_magnitude(part, words);
  let origin = magnitude64(part.origin);
  let are_opposite = (words.y ^ part.origin.y) >= SIGN;
  let sign = (words.y ^ part.scale.y ^ select(0u, SIGN, !are_opposite && is_less(value, origin))) & SIGN;
  let bits = float32_bits(product(combined(value, origin, are_opposite), magnitude64(part.scale)));
  return bitcast<f32>(select(sign | min(bits, MOST_BITS), 0u, bits < LEAST_BITS));
}

// The row's place in the palette.
fn pick_of(row: u32) -> u32 {
  if job.pick_words == 0u {
    return 0u;
  }
  return columns[job.words_before_picks * job.chunk_rows + row] + 1u;
}
