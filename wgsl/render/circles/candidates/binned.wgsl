// The runs of entries that bin.wgsl left for the tile's cell, one in each chunk.
// #include "render/circles/candidates/chunks.wgsl"
// #include "render/circles/directory.wgsl"

@group(0) @binding(2) var<storage> entries: array<u32>;
@group(0) @binding(3) var<storage> directory: array<u32>;

const CHUNKS_EACH = 2u;

fn run_in(window: Window, chunk: u32) -> u32 {
  let cell = (window.corner / TILE) >> vec2u(job.cell_shift);
  return directory[directory_slot(cell.y * job.cells.x + cell.x, chunk)];
}

fn candidates_in(window: Window, chunk: u32) -> u32 {
  return run_in(window, chunk) >> 16u;
}

fn candidate_index(window: Window, n: u32) -> u32 {
  let share = share_holding(n);
  let chunk = window.first_chunk + share;
  // The run is read again, because there is no workgroup memory to spare for it.
  let run = run_in(window, chunk);
  let run_end = chunk * job.chunk_size * ENTRIES_PER_CIRCLE + (run & 0xffffu) + (run >> 16u);
  return entries[run_end - (share_ends[share] - n)];
}
