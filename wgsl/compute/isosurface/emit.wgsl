// Each active cell makes the vertices on the three edges from its lowest corner, and its triangles.
// Vertices are numbered by sample and then by axis, so any edge's number follows from counting bits.
// #include "compute/isosurface/samples.wgsl"
// #include "common/bits.wgsl"
// #include "common/exact.wgsl"
// #include "common/float_order.wgsl"

@group(0) @binding(2) var<storage> cases: array<u32>;
@group(0) @binding(3) var<storage> edges: array<vec4u>;
@group(0) @binding(4) var<storage> listed: array<vec4u>;
@group(0) @binding(5) var<storage, read_write> positions: array<f32>;
@group(0) @binding(6) var<storage, read_write> normals: array<f32>;
@group(0) @binding(7) var<storage, read_write> indices: array<u32>;

fn vertex_on(cell: u32, axis: u32) -> u32 {
  let word = edges[cell / 32u];
  let before = (vec3u(1u << (cell % 32u)) << select(vec3u(0u), vec3u(1u), vec3u(0u, 1u, 2u) < vec3u(axis))) - 1u;
  return word.w + dot(countOneBits(word.xyz & before), vec3u(1u));
}

fn unit_step(axis: u32) -> vec3u {
  return select(vec3u(0u), vec3u(1u), vec3u(0u, 1u, 2u) == vec3u(axis));
}

// Scales a sample so that no difference overflows, and none has a reciprocal too small for float32.
fn reduced(bits: u32) -> f32 {
  return exact(0x1p-6 * bitcast<f32>(bits));
}

// Returns the gradient by central differences, or by one-sided ones beside a missing sample.
fn gradient(at: vec3u, centre_bits: u32) -> vec3f {
  var slopes: vec3f;
  for (var axis = 0u; axis < 3u; axis++) {
    let ends = vec2u(sample_bits(at - unit_step(axis)), sample_bits(at + unit_step(axis)));
    let present = vec2(is_present(ends.x), is_present(ends.y));
    let used = select(vec2u(centre_bits), ends, present);
    slopes[axis] = exact(reduced(used.y) - reduced(used.x)) * select(1.0, 0.5, all(present));
  }
  return slopes;
}

fn combine(x: vec4f, y: vec4f, z: vec4f, weights: vec3f) -> vec3f {
  return exact4(exact4(exact4(x * weights.x) + exact4(y * weights.y)) + exact4(z * weights.z)).xyz;
}

fn make_vertex(vertex: u32, at: vec3u, axis: u32) {
  let step = unit_step(axis);
  let ends = vec2u(sample_bits(at), sample_bits(at + step));
  let starts_inside = is_present(ends.x) && sort_key(ends.x) >= sort_key(bitcast<u32>(job.iso));
  let outward = select(-1.0, 1.0, starts_inside);
  var along = 0.5;
  var normal = outward * vec3f(step);
  if any(at >= job.size.xyz) || any(at + step >= job.size.xyz) {
    along = select(1.0 - MARGIN, MARGIN, starts_inside);
  } else if is_present(ends.x) && is_present(ends.y) {
    let drop = abs(exact(reduced(ends.x) - reduced(ends.y)));
    if drop > 1e-30 {
      let fraction = exact(abs(exact(reduced(ends.x) - reduced(bitcast<u32>(job.iso)))) * exact_reciprocal(drop));
      along = clamp(fraction, MARGIN, 1.0 - MARGIN);
      let from_start = exact3(gradient(at, ends.x) * exact(along - 1.0));
      normal = exact3(from_start - exact3(gradient(at + step, ends.y) * along));
      normal[axis] = outward * max(outward * normal[axis], LEAST_SLOPE * drop);
      normal *= exact_reciprocal(max(max(abs(normal.x), abs(normal.y)), abs(normal.z)));
    }
  }
  let position = combine(job.step_x, job.step_y, job.step_z, exact3(vec3f(vec3i(at)) + along * vec3f(step)));
  normal = combine(job.normal_x, job.normal_y, job.normal_z, exact3(normal));
  let squares = exact3(normal * normal);
  normal *= exact_inverse_sqrt(exact(exact(squares.x + squares.y) + squares.z));
  for (var i = 0u; i < 3u; i++) {
    positions[3u * vertex + i] = position[i];
    normals[3u * vertex + i] = normal[i];
  }
}

@compute @workgroup_size(THREADS)
fn main(invocation: Invocation) {
  // The binding ends where the list does.
  if item_number(invocation) >= arrayLength(&listed) {
    return;
  }
  let entry = listed[item_number(invocation)];
  let cell = entry.x;
  let at = in_volume(word_start(cell / 32u) + vec3u(cell % 32u, 0u, 0u));
  var vertex = vertex_on(cell, 0u);
  // Looping over the crossed edges alone keeps neighbouring threads in step.
  for (var axes = dot((edges[cell / 32u].xyz >> vec3u(cell % 32u)) & vec3u(1u), vec3u(1u, 2u, 4u)); axes != 0u; axes &= axes - 1u) {
    make_vertex(vertex, at, lowest_bit(axes));
    vertex++;
  }

  let strides = vec3u(1u, 32u * job.plane.x, 32u * words_in(1u));
  for (var triangle = 0u; triangle < cases[entry.z]; triangle++) {
    let packed = unpack4xU8(cases[entry.z + 1u + triangle]);
    let corners = select(packed.xyz, packed.xzy, job.is_mirrored == 1u);
    for (var i = 0u; i < 3u; i++) {
      let offset = (vec3u(corners[i]) >> vec3u(2u, 3u, 4u)) & vec3u(1u);
      indices[3u * (entry.y + triangle) + i] = vertex_on(cell + dot(offset, strides), corners[i] % 4u);
    }
  }
}
