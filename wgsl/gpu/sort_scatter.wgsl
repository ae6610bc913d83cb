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

// Each group of 32 threads takes consecutive keys. This first holds each group's count of each digit, and then the keys.
var<workgroup> staged: array<u32, SORT_STEPS * THREADS>;
// For each group's keys of one step, this has a bit each for the 16 low halves of a digit and then for the 16 high
// halves. Once all are ranked, it has for each digit what turns a place in `staged` into one in the whole array.
var<workgroup> lines: array<u32, THREADS>;

const GROUPS = THREADS / 32u;

fn digit_of(key: u32) -> u32 {
  return (key >> job.shift) % THREADS;
}

fn counter_of(thread: u32, key: u32) -> u32 {
  return (thread / 32u) * THREADS + digit_of(key);
}

// How many earlier keys of this thread's group have the same digit.
fn rank_in_group(thread: u32, key: u32, is_present: bool) -> u32 {
  let halves = vec2u(digit_of(key) % 16u, 16u + digit_of(key) / 16u);
  lines[thread] = transpose_bits(thread, select(0u, (1u << halves.x) | (1u << halves.y), is_present));
  workgroupBarrier();
  let equals = lines[(thread & ~31u) + halves.x] & lines[(thread & ~31u) + halves.y];
  let rank = staged[counter_of(thread, key)] + countOneBits(equals & ((1u << (thread % 32u)) - 1u));
  workgroupBarrier();
  if equals >> (thread % 32u) == 1u {
    staged[counter_of(thread, key)] = rank + 1u;
  }
  return rank;
}

// Turns the groups' counts of one digit into their first places in `staged`.
fn place_groups(digit: u32, block: u32) {
  let start = starts[digit * job.blocks + block];
  let count = starts[digit * job.blocks + block + 1u] - start;
  var place = workgroup_inclusive_sum(digit, count) - count;
  lines[digit] = start - place;
  for (var group = 0u; group < GROUPS; group++) {
    let in_group = staged[group * THREADS + digit];
    staged[group * THREADS + digit] = place;
    place += in_group;
  }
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
  let own_first = (thread & ~31u) * SORT_STEPS + thread % 32u;
  var own: array<u32, SORT_STEPS>;
  for (var step = 0u; step < SORT_STEPS; step++) {
    own[step] = keys[first + min(own_first + 32u * step, length - 1u)];
  }
  for (var group = 0u; group < GROUPS; group++) {
    staged[group * THREADS + thread] = 0u;
  }

  var places: array<u32, SORT_STEPS>;
  for (var step = 0u; step < SORT_STEPS; step++) {
    places[step] = rank_in_group(thread, own[step], own_first + 32u * step < length);
  }
  workgroupBarrier();
  place_groups(thread, block);
  workgroupBarrier();
  for (var step = 0u; step < SORT_STEPS; step++) {
    places[step] += staged[counter_of(thread, own[step])];
  }
  workgroupBarrier();
  for (var step = 0u; step < SORT_STEPS; step++) {
    if own_first + 32u * step < length {
      staged[places[step]] = own[step];
      own[step] = values[first + own_first + 32u * step];
    }
  }
  workgroupBarrier();

  var destinations: array<u32, SORT_STEPS>;
  for (var step = 0u; step < SORT_STEPS; step++) {
    if step * THREADS + thread < length {
      let key = staged[step * THREADS + thread];
      destinations[step] = lines[digit_of(key)] + step * THREADS + thread;
      sorted_keys[destinations[step]] = key;
    }
  }
  workgroupBarrier();
  for (var step = 0u; step < SORT_STEPS; step++) {
    if own_first + 32u * step < length {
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
