// What the kernels that read an aggregate's rows share. The parts are x, y, z, the radius, the value and the weight.
// #include <layout>
// #include "common/items.wgsl"
// #include "common/exact.wgsl"
// #include "render/particles/columns.wgsl"

@group(0) @binding(0) var<uniform> job: RowJob;
@group(0) @binding(1) var<uniform> parts: array<Part, 8>;
@group(0) @binding(2) var<storage> columns: array<u32>;
@group(0) @binding(3) var<storage> palette: array<vec4f>;

const RADIUS = 3;
const VALUE = 4;
const WEIGHT = 5;

fn has_value(row: u32) -> bool {
  return parts[VALUE].words == 0u || is_finite(parts[VALUE], stored(parts[VALUE], row));
}

// Returns a row's x and y in pixels from the bottom left, and the magnification by perspective, which is 0 behind the
// eye.
fn project(row: u32) -> vec3f {
  let point = vec4f(placed(parts[0], row), placed(parts[1], row), placed(parts[2], row), 1.0);
  let depth = exact_affine(job.depth, point);
  if depth < LEAST_DEPTH {
    return vec3f(0.0);
  }
  let nearness = select(exact_reciprocal(depth), 1.0, depth == 1.0);
  let seen = vec2f(exact_affine(job.right, point), exact_affine(job.up, point));
  return vec3f(exact2(exact2(seen * nearness) + 0.5 * vec2f(job.size)), nearness);
}

// The picture's high edges belong to its last pixels.
fn pixel_corner(place: vec2f) -> vec2f {
  return floor(place) - vec2f(place == vec2f(job.size));
}
