// Moves a closed piece's vertices along their normals, by what gives it back its volume.
// #include "compute/isosurface/cleaning/mesh.wgsl"
// #include "compute/isosurface/cleaning/boxes.wgsl"

@group(0) @binding(1) var<storage, read_write> positions: array<f32>;
@group(0) @binding(2) var<storage> normals: array<f32>;
@group(0) @binding(3) var<storage> pieces: array<u32>;
@group(0) @binding(4) var<storage> sums: array<vec2u>;
@group(0) @binding(5) var<storage> first_sums: array<vec2u>;

// Converts a signed number of 64 bits to a float, in parts that each convert exactly.
fn as_float(wide: vec2u) -> f32 {
  let middle = (wide.x >> 24u) | ((wide.y & 0xffffu) << 8u);
  return exact(exact(f32(bitcast<i32>(wide.y) >> 16u) * 0x1p48 + f32(middle) * 0x1p24) + f32(wide.x & 0xffffffu));
}

@compute @workgroup_size(THREADS)
fn main(invocation: Invocation) {
  let vertex = item_number(invocation);
  if vertex >= job.vertices {
    return;
  }
  let piece = pieces[vertex] & ~ON_BORDER;
  let rate = as_float(sums[3u * piece + 1u]);
  if boxes[PIECE_WORDS * piece + 6u] != 0u || rate < 1.0 {
    return;
  }
  let wanted = first_sums[3u * piece];
  let volume = sums[3u * piece];
  let lost = as_float(wanted - volume - vec2u(0u, u32(wanted.x < volume.x)));
  let share = exact(lost * exact_reciprocal(exact(3.0 * rate)));
  let shift = exact(exact(share * size_of(piece)) * job.factor);
  for (var at = 3u * vertex; at < 3u * vertex + 3u; at++) {
    positions[at] += exact(normals[at] * shift);
  }
}
