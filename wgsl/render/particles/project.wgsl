// With IS_KEYING, gives each circle of a slice its nearness as a sort key. Without, fills a slice of `projected`
// with those of its circles, in sorted order, that come from this slice.
// #include <layout>
// #include <threads>
// #include "common/exact.wgsl"
// #include "common/float_order.wgsl"

@group(0) @binding(0) var<uniform> job: ProjectionJob;
@group(0) @binding(1) var<uniform> camera: CameraRows;
@group(0) @binding(2) var<storage> circles: array<Circle>;
@group(0) @binding(3) var<storage, read_write> keys: array<u32>;
@group(0) @binding(4) var<storage, read_write> values: array<u32>;
@group(0) @binding(5) var<storage, read_write> projected: array<Circle>;

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if id.x >= job.count {
    return;
  }
  let place = job.first + id.x;
  if IS_KEYING == 1u {
    keys[place] = sort_key(bitcast<u32>(exact_affine(camera.toward, circles[id.x].sphere)));
    values[place] = place;
    return;
  }
  let source = values[place] - job.source_first;
  if source < job.source_count {
    let circle = circles[source];
    let centre = vec2f(exact_affine(camera.right, circle.sphere), exact_affine(camera.up, circle.sphere));
    projected[id.x] = Circle(vec4f(centre, 0.0, circle.sphere.w), circle.color);
  }
}
