enable subgroups;
// #include <threads>

// Where this thread's 32 start in its subgroup. On most GPUs that is known to be 0 when the kernel is compiled.
fn first_lane(thread: u32) -> u32 {
  if MOST_LANES == 32u {
    return 0u;
  }
  return thread & (subgroupAdd(1u) - 1u) & ~31u;
}

// A bit for each of this thread's 32 that is present and has the same byte. Needs subgroups of at least 32.
fn threads_with(thread: u32, byte: u32, is_present: bool) -> u32 {
  let word = first_lane(thread) / 32u;
  var alike = subgroupBallot(is_present)[word];
  for (var bit = 0u; bit < 8u; bit++) {
    let is_set = (byte & (1u << bit)) != 0u;
    let others = subgroupBallot(is_set)[word];
    alike &= select(~others, others, is_set);
  }
  return alike;
}

// The word of the thread at `place` among this thread's 32.
fn word_at(thread: u32, word: u32, place: u32) -> u32 {
  return subgroupShuffle(word, first_lane(thread) + place);
}
