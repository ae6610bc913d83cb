// From a float's bits, a whole number that sorts as the float does.
fn sort_key(bits: u32) -> u32 {
  return select(bits | 0x80000000u, ~bits, bits > 0x80000000u);
}
