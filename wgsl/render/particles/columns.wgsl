// Reads one chunk of particles' columns. The kernel declares `columns`, and a `job` with `chunk_rows`.
// #include "render/particles/placed.wgsl"

// Returns a row's stored words, low word first. A float32 is in both.
fn stored(part: Part, row: u32) -> vec2u {
  let at = part.words_before * job.chunk_rows + part.words * row;
  return vec2u(columns[at], columns[at + part.words - 1u]);
}

fn is_finite(part: Part, words: vec2u) -> bool {
  let field = select(0x7f800000u, 0x7ff00000u, part.words == 2u);
  return (words.y & field) != field;
}

fn placed(part: Part, row: u32) -> f32 {
  if part.words == 0u {
    return part.constant;
  }
  return placed_words(part, stored(part, row));
}

// The row's place in the palette.
fn pick_of(row: u32) -> u32 {
  if job.pick_words == 0u {
    return 0u;
  }
  return columns[job.words_before_picks * job.chunk_rows + row] + 1u;
}
