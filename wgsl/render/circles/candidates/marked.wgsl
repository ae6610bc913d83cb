// The circles that mark.wgsl gave a bit in both the column and the row of the tile's cell.
// #include "render/circles/candidates/chunks.wgsl"

// The bits of one chunk in one line.
alias Marks = array<vec4u, 2>;

@group(0) @binding(2) var<storage> entries: array<Marks>;

// Faint circles seldom close a tile, so more of them are looked through at once, which gives fuller batches.
const CHUNKS_EACH = 1u + IS_FAINT;

fn marks_in(window: Window, chunk: u32) -> Marks {
  let cell = (window.corner / TILE) >> vec2u(job.cell_shift);
  let column = entries[cell.x * job.chunks + chunk];
  let row = entries[(job.cells.x + cell.y) * job.chunks + chunk];
  return Marks(column[0] & row[0], column[1] & row[1]);
}

fn count_marks(words: vec4u) -> u32 {
  return dot(countOneBits(words), vec4u(1u));
}

fn candidates_in(window: Window, chunk: u32) -> u32 {
  let marks = marks_in(window, chunk);
  return count_marks(marks[0]) + count_marks(marks[1]);
}

// Halves the chunk's marks again and again, keeping the half that has the wanted one.
fn candidate_index(window: Window, n: u32) -> u32 {
  let share = share_holding(n);
  let marks = marks_in(window, window.first_chunk + share);
  var from_end = share_ends[share] - n;
  var rank = (window.first_chunk + share) * THREADS;
  let four = select(marks[0], marks[1], is_in_upper(count_marks(marks[1]), 128u, &from_end, &rank));
  let two = select(four.xy, four.zw, is_in_upper(countOneBits(four.z) + countOneBits(four.w), 64u, &from_end, &rank));
  let word = select(two.x, two.y, is_in_upper(countOneBits(two.y), 32u, &from_end, &rank));
  var bit = 0u;
  for (var stride = 16u; stride > 0u; stride /= 2u) {
    bit += select(0u, stride, countOneBits(word >> (bit + stride)) >= from_end);
  }
  return index_from_nearest(rank + bit);
}

// Whether the wanted mark is among the `count` of an upper half of `size` bits. It moves the search into its half.
fn is_in_upper(count: u32, size: u32, from_end: ptr<function, u32>, rank: ptr<function, u32>) -> bool {
  let is_upper = count >= *from_end;
  *rank += select(0u, size, is_upper);
  *from_end -= select(count, 0u, is_upper);
  return is_upper;
}
