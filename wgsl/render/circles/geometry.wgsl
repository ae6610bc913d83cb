// Where pixels are sampled, and which of them a circle may cover.
// #include "common/exact.wgsl"

// Inclusive columns and rows, counted from the picture's top left.
struct Box { low: vec2i, high: vec2i }

const NO_BOX = Box(vec2i(1), vec2i(0));
const Y_DOWN = vec2f(1.0, -1.0);

fn is_empty(box: Box) -> bool {
  return any(box.low > box.high);
}

fn intersect(a: Box, b: Box) -> Box {
  return Box(max(a.low, b.low), min(a.high, b.high));
}

fn sample_point(pixel: vec2u) -> vec2f {
  return exact2(job.pixel_size * exact2(job.first_sample + Y_DOWN * vec2f(pixel)));
}

// Compares bits, because comparisons with NaN and infinity are unreliable in WGSL.
fn is_drawable(circle: Circle) -> bool {
  let magnitudes = bitcast<vec3u>(circle.sphere.xyw) & vec3u(0x7fffffffu);
  return all(magnitudes < vec3u(MAX_COORDINATE_BITS)) && bitcast<u32>(circle.color.a) - 1u < 0x7f800000u;
}

// Returns a box that holds every pixel of the picture that passes the float32 coverage test.
fn pixel_box(circle: Circle) -> Box {
  if !is_drawable(circle) {
    return NO_BOX;
  }
  let radius = abs(circle.sphere.w);
  let rounding = exact(exact(abs(circle.sphere.x) + abs(circle.sphere.y)) + exact(radius + 1.0)) * 0x1p-20;
  var reach = exact(exact(radius + rounding) * job.side);
  if IS_ANTIALIASED == 1u {
    reach = max(exact(reach + 0.5), 1.0 + 0x1p-6);
  }
  let centre = exact2(Y_DOWN * (exact2(circle.sphere.xy * job.side) - job.first_sample));
  let size = vec2f(job.picture);
  return Box(
    vec2i(clamp(ceil(centre - reach), vec2f(0.0), size)),
    vec2i(clamp(floor(centre + reach), vec2f(-1.0), size - 1.0)),
  );
}

// Circles are stored farthest first and drawn nearest first.
fn index_from_nearest(rank: u32) -> u32 {
  return job.count - 1u - rank;
}
