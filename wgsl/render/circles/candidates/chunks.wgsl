// Opens a window on chunks that each hold some of a tile's candidates. The file that includes this says how many
// chunks a thread looks at, as CHUNKS_EACH, and provides `candidates_in(window, chunk)`.
// #include <workgroup_scan>
// #include "common/shares.wgsl"
// #include "render/circles/candidates/window.wgsl"

const WINDOW_CHUNKS = CHUNKS_EACH * THREADS;
const SHARES = WINDOW_CHUNKS;

fn share_size(window: Window, share: u32) -> u32 {
  if window.first_chunk + share < window.end_chunk {
    return candidates_in(window, window.first_chunk + share);
  }
  return 0u;
}

fn open_window(thread: u32, window: Window) -> u32 {
  let first = CHUNKS_EACH * thread;
  var second = 0u;
  if CHUNKS_EACH == 2u {
    second = share_size(window, first + 1u);
  }
  let end = workgroup_inclusive_sum(thread, share_size(window, first) + second);
  share_ends[first] = end - second;
  share_ends[first + CHUNKS_EACH - 1u] = end;
  return workgroupUniformLoad(&share_ends[SHARES - 1u]);
}
