// #include <threads>

var<workgroup> shown: array<u32, THREADS>;

// A bit for each of this thread's 32 that is present and has the same byte.
fn threads_with(thread: u32, byte: u32, is_present: bool) -> u32 {
  shown[thread] = select(256u, byte, is_present);
  workgroupBarrier();
  var alike = 0u;
  for (var other = 0u; other < 32u; other++) {
    alike |= u32(shown[(thread & ~31u) + other] == byte) << other;
  }
  workgroupBarrier();
  return alike;
}

// The word of the thread at `place` among this thread's 32.
fn word_at(thread: u32, word: u32, place: u32) -> u32 {
  shown[thread] = word;
  workgroupBarrier();
  let found = shown[(thread & ~31u) + place];
  workgroupBarrier();
  return found;
}
