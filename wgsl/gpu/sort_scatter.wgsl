// Moves a block's keys and values to their places by one digit of eight bits, keeping the order of equals.
// The block is first put in order in workgroup memory, so that neighbouring threads write neighbouring words.
// #include <layout>
// #include <workgroup_scan>
// #include <match>
// #include "common/workgroups.wgsl"

@group(0) @binding(0) var<uniform> job: SortJob;
@group(0) @binding(1) var<storage> keys: array<u32>;
@group(0) @binding(2) var<storage> starts: array<u32>;
@group(0) @binding(3) var<storage> values: array<u32>;
@group(0) @binding(4) var<storage, read_write> sorted_keys: array<u32>;
@group(0) @binding(5) var<storage, read_write> sorted_values: array<u32>;

// Each group of 32 threads takes consecutive keys. This first holds each group's count of each digit, and then the keys.
var<workgroup> staged: array<atomic<u32>, SORT_STEPS * THREADS>;
// The offset for each digit that turns a place in `staged` into one in the whole array.
var<workgroup> shifts: array<u32, THREADS>;

const GROUPS = THREADS / 32u;

fn digit_of(key: u32) -> u32 {
  return (key >> job.shift) % THREADS;
}

fn counter_of(thread: u32, key: u32) -> u32 {
  return (thread / 32u) * THREADS + digit_of(key);
}

// How many earlier keys of this thread's group have the same digit.
fn rank_in_group(thread: u32, key: u32, is_present: bool) -> u32 {
  let equals = threads_with(thread, digit_of(key), is_present);
  let before = countOneBits(equals & ((1u << (thread % 32u)) - 1u));
  // The first of the equals counts them all, and tells the others.
  var earlier = 0u;
  if before == 0u && is_present {
    earlier = atomicAdd(&staged[counter_of(thread, key)], countOneBits(equals));
  }
  return word_at(thread, earlier, firstTrailingBit(equals) % 32u) + before;
}

// Turns the groups' counts of one digit into their first places in `staged`.
fn place_groups(digit: u32, block: u32) {
  let start = starts[digit * job.blocks + block];
  let count = starts[digit * job.blocks + block + 1u] - start;
  var place = workgroup_inclusive_sum(digit, count) - count;
  shifts[digit] = start - place;
  for (var group = 0u; group < GROUPS; group++) {
    let in_group = atomicLoad(&staged[group * THREADS + digit]);
    atomicStore(&staged[group * THREADS + digit], place);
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
  let thread_first = (thread & ~31u) * SORT_STEPS + thread % 32u;
  var held: array<u32, SORT_STEPS>;
  for (var step = 0u; step < SORT_STEPS; step++) {
    held[step] = keys[first + min(thread_first + 32u * step, length - 1u)];
  }
  for (var group = 0u; group < GROUPS; group++) {
    atomicStore(&staged[group * THREADS + thread], 0u);
  }
  workgroupBarrier();

  var places: array<u32, SORT_STEPS>;
  for (var step = 0u; step < SORT_STEPS; step++) {
    places[step] = rank_in_group(thread, held[step], thread_first + 32u * step < length);
  }
  workgroupBarrier();
  place_groups(thread, block);
  workgroupBarrier();
  for (var step = 0u; step < SORT_STEPS; step++) {
    places[step] += atomicLoad(&staged[counter_of(thread, held[step])]);
  }
  workgroupBarrier();
  for (var step = 0u; step < SORT_STEPS; step++) {
    if thread_first + 32u * step < length {
      atomicStore(&staged[places[step]], held[step]);
    }
  }
  // With no branch round them, these loads are all in flight at once.
  for (var step = 0u; step < SORT_STEPS; step++) {
    held[step] = values[first + min(thread_first + 32u * step, length - 1u)];
  }
  workgroupBarrier();

  var destinations: array<u32, SORT_STEPS>;
  for (var step = 0u; step < SORT_STEPS; step++) {
    if step * THREADS + thread < length {
      let key = atomicLoad(&staged[step * THREADS + thread]);
      destinations[step] = shifts[digit_of(key)] + step * THREADS + thread;
      sorted_keys[destinations[step]] = key;
    }
  }
  workgroupBarrier();
  for (var step = 0u; step < SORT_STEPS; step++) {
    if thread_first + 32u * step < length {
      atomicStore(&staged[places[step]], held[step]);
    }
  }
  workgroupBarrier();
  for (var step = 0u; step < SORT_STEPS; step++) {
    if step * THREADS + thread < length {
      sorted_values[destinations[step]] = atomicLoad(&staged[step * THREADS + thread]);
    }
  }
}
