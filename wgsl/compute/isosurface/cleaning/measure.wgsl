// Gives each vertex the normal of its fan, and adds its terms to its piece's sums.
// #include "compute/isosurface/cleaning/positions.wgsl"
// #include "compute/isosurface/cleaning/boxes.wgsl"

@group(0) @binding(1) var<storage> positions: array<f32>;
@group(0) @binding(2) var<storage> indices: array<u32>;
@group(0) @binding(3) var<storage> fans: array<u32>;
@group(0) @binding(4) var<storage> fan_starts: array<u32>;
@group(0) @binding(5) var<storage> pieces: array<u32>;
@group(0) @binding(6) var<storage, read_write> normals: array<f32>;
@group(0) @binding(7) var<storage, read_write> sums: array<atomic<u32>>;

// A workgroup first adds up the terms of some of its pieces, in halves of 16 bits, since one piece may have most vertices.
const SLOTS = THREADS / 8u;
var<workgroup> owners: array<atomic<u32>, SLOTS>;
var<workgroup> halves: array<atomic<i32>, THREADS>;

// Adds value·2^shift to a number of 64 bits.
fn add_wide(at: u32, value: i32, shift: u32) {
  if value == 0 {
    return;
  }
  let low = bitcast<u32>(value) << shift;
  let carry = atomicAdd(&sums[at], low) + low < low;
  let high = bitcast<u32>((value >> 1u) >> (31u - shift)) + u32(carry);
  if high != 0u {
    atomicAdd(&sums[at + 1u], high);
  }
}

fn inner(a: vec3f, b: vec3f) -> f32 {
  let terms = exact3(a * b);
  return exact(exact(terms.x + terms.y) + terms.z);
}

fn length_of(vector: vec3f) -> f32 {
  let square = inner(vector, vector);
  return select(0.0, exact(square * exact_inverse_sqrt(square)), square > LEAST_SQUARE);
}

fn terms_of(vertex: u32, piece: u32) -> vec3i {
  let position = position_of(vertex);
  var slope = vec3f(0.0);
  var area = 0.0;
  for (var at = fan_starts[vertex]; at < fan_starts[vertex + 1u]; at++) {
    let u = exact3(exact3(position_of(indices[next_corner(fans[at])]) - position) * job.scale);
    let v = exact3(exact3(position_of(indices[last_corner(fans[at])]) - position) * job.scale);
    let face = exact3(exact3(u.yzx * v.zxy) - exact3(u.zxy * v.yzx));
    slope = exact3(slope + face);
    area = exact(area + length_of(face));
  }
  let square = inner(slope, slope);
  for (var axis = 0u; axis < 3u && square > LEAST_SQUARE; axis++) {
    normals[3u * vertex + axis] = slope[axis] * exact_inverse_sqrt(square);
  }
  let size = size_of(piece);
  let offset = exact3(exact3(position - low_corner(piece)) * job.scale);
  let volume = exact(inner(slope, offset) * exact_reciprocal(size));
  let unit = exact(f32(TERM_UNIT) * exact_reciprocal(exact(min(size, 1.0) * min(size, 1.0))));
  return vec3i(clamp(vec3f(volume, length_of(slope), area) * unit, vec3f(-f32(MOST_TERM)), vec3f(f32(MOST_TERM))));
}

@compute @workgroup_size(THREADS)
fn main(invocation: Invocation) {
  let vertex = item_number(invocation);
  let thread = invocation.thread;
  atomicStore(&owners[thread % SLOTS], 0u);
  atomicStore(&halves[thread], 0);
  workgroupBarrier();
  var piece = 0u;
  var terms = vec3i(0);
  if vertex < job.vertices {
    piece = pieces[vertex] & ~ON_BORDER;
    terms = terms_of(vertex, piece);
    atomicMax(&owners[piece % SLOTS], piece);
  }
  workgroupBarrier();
  for (var i = 0u; i < 3u; i++) {
    if atomicLoad(&owners[piece % SLOTS]) == piece {
      atomicAdd(&halves[8u * (piece % SLOTS) + 2u * i], terms[i] & 0xffff);
      atomicAdd(&halves[8u * (piece % SLOTS) + 2u * i + 1u], terms[i] >> 16u);
    } else {
      add_wide(SUM_WORDS * piece + 2u * i, terms[i], 0u);
    }
  }
  workgroupBarrier();
  add_wide(SUM_WORDS * atomicLoad(&owners[thread / 8u]) + (thread & 6u), atomicLoad(&halves[thread]), 16u * (thread & 1u));
}
