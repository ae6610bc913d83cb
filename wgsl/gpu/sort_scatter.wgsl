// Moves a block's keys and values to their places by one digit of eight bits, keeping the order of equals.
// The block is first put in order in workgroup memory, so that neighbouring threads write neighbouring words.
// #include <layout>
// #include <workgroup_scan>
// #include <transpose>
// #include "common/workgroups.wgsl"

@group(0) @binding(0) var<uniform> job: SortJob;
@group(0) @binding(1) var<storage> keys: array<u32>;
@group(0) @binding(2) var<storage> starts: array<u32>;
@group(0) @binding(3) var<storage> values: array<u32>;
@group(0) @binding(4) var<storage, read_write> sorted_keys: array<u32>;
@group(0) @binding(5) var<storage, read_write> sorted_values: array<u32>;

var<workgroup> staged: array<u32, SORT_STEPS * THREADS>;
// For each digit: its next free place in `staged`, and what turns a place there into one in the whole array.
var<workgroup> cursors: array<u32, THREADS>;
var<workgroup> offsets: array<u32, THREADS>;
// For every 32 keys of a step: a bit each for the 16 low halves of a digit, then for the 16 high halves.
var<workgroup> lines: array<u32, THREADS>;

fn digit_of(key: u32) -> u32 {
  return (key >> job.shift) % THREADS;
}

fn take_place(thread: u32, digit: u32, is_present: bool) -> u32 {
  let halves = vec2u(digit % 16u, 16u + digit / 16u);
  lines[thread] = transpose_bits(thread, select(0u, (1u << halves.x) | (1u << halves.y), is_present));
  workgroupBarrier();
  let own_word = thread & ~31u;
  var before = countOneBits(lines[own_word + halves.x] & lines[own_word + halves.y] & ((1u << (thread % 32u)) - 1u));
  var equals = 0u;
  for (var word = 0u; word < THREADS; word += 32u) {
    let count = countOneBits(lines[word + halves.x] & lines[word + halves.y]);
    before += select(0u, count, word < own_word);
    equals += count;
  }
  let place = cursors[digit] + before;
  workgroupBarrier();
  if is_present && before + 1u == equals {
    cursors[digit] = place + 1u;
  }
  return place;
}

@compute @workgroup_size(THREADS)
fn main(
  @builtin(workgroup_id) id: vec3u,
  @builtin(num_workgroups) grid: vec3u,
  @builtin(local_invocation_index) thread: u32,
) {
  let block = workgroup_number(id, grid);
  if block >= job.blocks {
    return;
  }
  let first = block * SORT_STEPS * THREADS;
  let length = job.count - first;
  var own: array<u32, SORT_STEPS>;
  for (var step = 0u; step < SORT_STEPS; step++) {
    own[step] = keys[first + min(step * THREADS + thread, length - 1u)];
  }
  let start = starts[thread * job.blocks + block];
  let count = starts[thread * job.blocks + block + 1u] - start;
  let start_in_block = workgroup_inclusive_sum(thread, count) - count;
  cursors[thread] = start_in_block;
  offsets[thread] = start - start_in_block;

  var places: array<u32, SORT_STEPS>;
  for (var step = 0u; step < SORT_STEPS; step++) {
    let is_present = step * THREADS + thread < length;
    places[step] = take_place(thread, digit_of(own[step]), is_present);
    if is_present {
      staged[places[step]] = own[step];
      own[step] = values[first + step * THREADS + thread];
    }
  }
  workgroupBarrier();

  var destinations: array<u32, SORT_STEPS>;
  for (var step = 0u; step < SORT_STEPS; step++) {
    if step * THREADS + thread < length {
      let key = staged[step * THREADS + thread];
      destinations[step] = offsets[digit_of(key)] + step * THREADS + thread;
      sorted_keys[destinations[step]] = key;
    }
  }
  workgroupBarrier();
  for (var step = 0u; step < SORT_STEPS; step++) {
    if step * THREADS + thread < length {
      staged[places[step]] = own[step];
    }
  }
  workgroupBarrier();
  for (var step = 0u; step < SORT_STEPS; step++) {
    if step * THREADS + thread < length {
      sorted_values[destinations[step]] = staged[step * THREADS + thread];
    }
  }
}
