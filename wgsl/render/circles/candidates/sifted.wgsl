// Has each tile give all circles a rough test, when they are so few that this is quicker than a dispatch to bin them.
// #include <workgroup_scan>
// #include <transpose>
// #include "common/shares.wgsl"
// #include "render/circles/candidates/window.wgsl"

const WINDOW_CHUNKS = 1u;
const SHARES = MAX_SIFTED / 32u;

// A bit for each circle that is near the tile.
var<workgroup> sifted: array<u32, SHARES>;

fn open_window(thread: u32, window: Window) -> u32 {
  let middle = sample_point(window.corner + vec2u(0u, job.band_top) + TILE / 2u);
  // The margins are wider than any rounding or anti-aliasing.
  let margin = f32(TILE / 2u + 2u) * job.pixel_size;
  var near = 0u;
  for (var turn = 0u; turn < MAX_SIFTED / THREADS; turn++) {
    let rank = turn * THREADS + thread;
    if rank < job.count {
      let sphere = circles[index_from_nearest(rank)].sphere;
      let offset = abs(sphere.xy - middle);
      near |= u32(max(offset.x, offset.y) <= 1.001 * abs(sphere.w) + margin) << turn;
    }
  }
  let word = transpose_bits(thread, near);
  if thread % 32u < MAX_SIFTED / THREADS {
    sifted[(thread % 32u) * (THREADS / 32u) + thread / 32u] = word;
  }
  workgroupBarrier();
  let end = workgroup_inclusive_sum(thread, countOneBits(sifted[thread % SHARES]));
  if thread < SHARES {
    share_ends[thread] = end;
  }
  return workgroupUniformLoad(&share_ends[SHARES - 1u]);
}

fn candidate_index(window: Window, n: u32) -> u32 {
  let word = share_holding(n);
  let from_here = share_ends[word] - n;
  var bit = 0u;
  for (var stride = 16u; stride > 0u; stride /= 2u) {
    bit += select(0u, stride, countOneBits(sifted[word] >> (bit + stride)) >= from_here);
  }
  return index_from_nearest(32u * word + bit);
}
