// Gives one axis's list its keys, ready to be sorted. A float64 takes two sorts, and the second keeps the first's order.
// #include "compute/kdtree/level.wgsl"
// #include "common/float_order.wgsl"

@group(0) @binding(1) var<storage> given: array<Point>;
@group(0) @binding(2) var<storage, read_write> keys: array<u32>;
@group(0) @binding(3) var<storage, read_write> lists: array<u32>;
@group(0) @binding(4) var<storage> high_words: array<u32>;
@group(0) @binding(5) var<storage> low_words: array<u32>;

@compute @workgroup_size(THREADS)
fn main(invocation: Invocation) {
  let place = item_number(invocation);
  if place >= job.count {
    return;
  }
  let entry = &lists[job.axis * job.stride + place];
  if job.is_high_word == 0u {
    *entry = place;
  }
  if IS_ROUNDED == 1u {
    let at = 3u * *entry + job.axis;
    keys[place] = sort_key64(vec2u(low_words[at], high_words[at]))[job.is_high_word];
  } else {
    keys[place] = sort_key(bitcast<u32>(given[place].position[job.axis]));
  }
}
