enable subgroups;
// #include <threads>

// Swaps the off-diagonal blocks of `size`×`size` bits with the thread `size` away.
fn swap_blocks(thread: u32, word: u32, size: u32, low_columns: u32) -> u32 {
  let other = subgroupShuffleXor(word, size);
  let is_upper = (thread & size) != 0u;
  let kept = select(low_columns, ~low_columns, is_upper);
  return (word & kept) | (select(other << size, other >> size, is_upper) & ~kept);
}

// Takes the words of every 32 threads as a bit matrix and transposes it. Needs subgroups of at least 32.
fn transpose_bits(thread: u32, word: u32) -> u32 {
  var bits = swap_blocks(thread, word, 16u, 0x0000ffffu);
  bits = swap_blocks(thread, bits, 8u, 0x00ff00ffu);
  bits = swap_blocks(thread, bits, 4u, 0x0f0f0f0fu);
  bits = swap_blocks(thread, bits, 2u, 0x33333333u);
  return swap_blocks(thread, bits, 1u, 0x55555555u);
}
