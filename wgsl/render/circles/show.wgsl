// Moves circles for a view and fades them by their age. src/scene/circles/shown.ts is the definition.
// #include <layout>
// #include "common/exact.wgsl"
// #include "common/items.wgsl"

@group(0) @binding(0) var<uniform> job: ShowJob;
@group(0) @binding(1) var<storage> source: array<Circle>;
@group(0) @binding(2) var<storage, read_write> shown: array<Circle>;

@compute @workgroup_size(THREADS)
fn main(invocation: Invocation) {
  let index = item_number(invocation);
  if index >= job.count {
    return;
  }
  let circle = source[job.source_first + index];
  let centre = exact2(circle.sphere.xy - job.origin) * job.scale;
  // A comparison, unlike `min`, leaves a NaN as it is.
  let opacity = select(circle.color.a, 1.0, circle.color.a > 1.0) * job.fade;
  shown[job.first + index] = Circle(vec4f(centre, circle.sphere.z, circle.sphere.w * job.scale.x), vec4f(circle.color.rgb, opacity));
}
