// The position of the lowest set bit. Dawn expands `firstTrailingBit` into some twenty instructions.
fn lowest_bit(bits: u32) -> u32 {
  return countOneBits((bits - 1u) & ~bits);
}
