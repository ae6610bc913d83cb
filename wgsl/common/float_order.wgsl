// Turns a float's bits into a whole number that sorts as the float does.
fn sort_key(bits: u32) -> u32 {
  return select(bits | 0x80000000u, ~bits, bits > 0x80000000u);
}

// Returns the sort key of a float64. Both have the low word first.
fn sort_key64(words: vec2u) -> vec2u {
  let is_negative = words.y > 0x80000000u || (words.y == 0x80000000u && words.x > 0u);
  return select(words | vec2u(0u, 0x80000000u), ~words, is_negative);
}

fn is_below(a: vec2u, b: vec2u) -> bool {
  return a.y < b.y || (a.y == b.y && a.x < b.x);
}
