// Offers every circle, when they are so few that all can be staged at once.
// #include "render/circles/candidates/window.wgsl"

const WINDOW_CHUNKS = 1u;

fn open_window(thread: u32, window: Window) -> u32 {
  return job.count;
}

fn candidate_index(window: Window, n: u32) -> u32 {
  return index_from_nearest(n);
}
