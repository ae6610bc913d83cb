// Counts the circles by what keeps each from being seen. src/render/circles/census.ts has the reasons, in this order.
// #include <layout>
// #include "common/items.wgsl"

@group(0) @binding(0) var<uniform> job: CensusJob;
@group(0) @binding(1) var<storage> circles: array<Circle>;
@group(0) @binding(2) var<storage, read_write> counts: array<atomic<u32>>;

var<workgroup> workgroup_counts: array<atomic<u32>, REASONS>;

// A driver may assume that no float is NaN, so the bits are tested.
fn is_too_large(values: vec4f) -> vec4<bool> {
  return (bitcast<vec4u>(values) & vec4u(0x7fffffffu)) >= vec4u(MAX_COORDINATE_BITS);
}

fn reason_for(circle: Circle) -> u32 {
  let radius = abs(circle.sphere.w);
  if any(is_too_large(circle.sphere).xy) {
    return 0u;
  }
  if is_too_large(circle.sphere).w || radius == 0.0 {
    return 1u;
  }
  if any(circle.sphere.xy + radius < job.low) || any(circle.sphere.xy - radius > job.high) {
    return 2u;
  }
  if any(is_too_large(circle.color)) {
    return 3u;
  }
  return select(REASONS, 4u, circle.color.a <= 0.0);
}

@compute @workgroup_size(THREADS)
fn main(invocation: Invocation) {
  let thread = invocation.thread;
  if thread < REASONS {
    atomicStore(&workgroup_counts[thread], 0u);
  }
  workgroupBarrier();
  if item_number(invocation) >= job.first && item_number(invocation) < job.count {
    let reason = reason_for(circles[item_number(invocation)]);
    if reason < REASONS {
      atomicAdd(&workgroup_counts[reason], 1u);
    }
  }
  workgroupBarrier();
  if thread < REASONS && atomicLoad(&workgroup_counts[thread]) > 0u {
    atomicAdd(&counts[thread], atomicLoad(&workgroup_counts[thread]));
  }
}
