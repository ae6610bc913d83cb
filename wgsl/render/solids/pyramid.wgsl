// Joins each FAN_OUT boxes of one level into a box of the next, which follows it.
// #include <layout>
// #include "common/items.wgsl"

@group(0) @binding(0) var<uniform> job: TreeJob;
@group(0) @binding(1) var<storage, read_write> boxes: array<SolidBox>;

@compute @workgroup_size(THREADS)
fn main(invocation: Invocation) {
  let item = item_number(invocation);
  if item * FAN_OUT >= job.items {
    return;
  }
  var joined = boxes[job.first + item * FAN_OUT];
  for (var i = item * FAN_OUT + 1u; i < min((item + 1u) * FAN_OUT, job.items); i++) {
    joined = SolidBox(min(joined.low, boxes[job.first + i].low), max(joined.high, boxes[job.first + i].high));
  }
  boxes[job.first + job.items + item] = joined;
}
