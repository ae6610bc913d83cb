// Exclusive prefix sums in blocks. With IS_REDUCING, a workgroup only totals its block; without, it scans the block
// in place, starting from `block_sums`, which by then have been scanned themselves.
// #include <layout>
// #include <workgroup_scan>

@group(0) @binding(0) var<uniform> job: ScanJob;
@group(0) @binding(1) var<storage, read_write> values: array<u32>;
@group(0) @binding(2) var<storage, read_write> block_sums: array<u32>;

const SHARE = SCAN_BLOCK / THREADS;

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  let first = group.x * SCAN_BLOCK + thread * SHARE;
  var thread_values: array<u32, SHARE>;
  var total = 0u;
  for (var i = 0u; i < SHARE; i++) {
    if first + i < job.count {
      thread_values[i] = values[first + i];
    }
    total += thread_values[i];
  }
  let end = workgroup_inclusive_sum(thread, total);

  if IS_REDUCING == 1u {
    if thread == THREADS - 1u {
      block_sums[group.x] = end;
    }
    return;
  }
  var sum = block_sums[group.x] + end - total;
  for (var i = 0u; i < SHARE; i++) {
    if first + i < job.count {
      values[first + i] = sum;
    }
    sum += thread_values[i];
  }
}
