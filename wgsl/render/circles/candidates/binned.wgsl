// The runs of entries that bin.wgsl left for the tile's cell, one in each chunk.
// #include <workgroup_scan>
// #include "common/shares.wgsl"
// #include "render/circles/candidates/window.wgsl"
// #include "render/circles/directory.wgsl"

@group(0) @binding(2) var<storage> entries: array<u32>;
@group(0) @binding(3) var<storage> directory: array<u32>;

const WINDOW_CHUNKS = 2u * THREADS;
const SHARES = WINDOW_CHUNKS;

fn run_in(window: Window, chunk: u32) -> u32 {
  let cell = (window.corner / TILE) >> vec2u(job.cell_shift);
  return directory[directory_slot(cell.y * job.cells.x + cell.x, chunk)];
}

fn run_length(window: Window, share: u32) -> u32 {
  let chunk = window.first_chunk + share;
  if chunk < window.end_chunk {
    return run_in(window, chunk) >> 16u;
  }
  return 0u;
}

fn open_window(thread: u32, window: Window) -> u32 {
  let second = run_length(window, 2u * thread + 1u);
  let end = workgroup_inclusive_sum(thread, run_length(window, 2u * thread) + second);
  share_ends[2u * thread] = end - second;
  share_ends[2u * thread + 1u] = end;
  return workgroupUniformLoad(&share_ends[SHARES - 1u]);
}

fn candidate_index(window: Window, n: u32) -> u32 {
  let share = share_holding(n);
  let chunk = window.first_chunk + share;
  // Read again, because there is no workgroup memory to spare for it.
  let run = run_in(window, chunk);
  let run_end = chunk * job.chunk_size * ENTRIES_PER_CIRCLE + (run & 0xffffu) + (run >> 16u);
  return entries[run_end - (share_ends[share] - n)];
}
