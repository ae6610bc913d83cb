// #include <threads>

var<workgroup> transpose_rows: array<u32, THREADS>;

// Takes the words of every 32 threads as a bit matrix and transposes it.
fn transpose_bits(thread: u32, word: u32) -> u32 {
  transpose_rows[thread] = word;
  workgroupBarrier();
  var column = 0u;
  for (var row = 0u; row < 32u; row++) {
    column |= ((transpose_rows[(thread & ~31u) + row] >> (thread % 32u)) & 1u) << row;
  }
  workgroupBarrier();
  return column;
}
