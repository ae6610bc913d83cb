// Each workgroup gives a chunk of THREADS circles a bit in every column and row of cells that they touch.
//
// Nothing is sorted, so this is far quicker than binning, but a tile must then look through the bits of all circles.
// #include <layout>
// #include <transpose>
// #include "render/circles/cells.wgsl"

// A bit for each line and each circle, from the nearest circle.
@group(0) @binding(2) var<storage, read_write> entries: array<u32>;

const WORDS = THREADS / 32u;

// The words pass through here so that neighbouring threads write neighbouring ones. The spare word spreads the banks.
var<workgroup> words: array<array<u32, 33>, WORDS>;

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  let chunk = group.x;
  let cells = unpack4xU8(finest_cells(chunk * THREADS + thread));
  for (var first = 0u; first < job.cells.x + job.cells.y; first += 32u) {
    words[thread / 32u][thread % 32u] = transpose_bits(thread, lines_touched(cells, job.cells.x, first));
    workgroupBarrier();
    entries[((first + thread / WORDS) * job.chunks + chunk) * WORDS + thread % WORDS] = words[thread % WORDS][thread / WORDS];
    workgroupBarrier();
  }
}
