// Gives each vertex its piece's number, and each piece its box.
// A vertex is on no open edge if its fan's next corners and last corners are the same vertices.
// #include "compute/isosurface/cleaning/positions.wgsl"
// #include "common/float_order.wgsl"

@group(0) @binding(1) var<storage> positions: array<f32>;
@group(0) @binding(2) var<storage> indices: array<u32>;
@group(0) @binding(3) var<storage> fans: array<u32>;
@group(0) @binding(4) var<storage> fan_starts: array<u32>;
@group(0) @binding(5) var<storage> numbers: array<u32>;
@group(0) @binding(6) var<storage, read_write> pieces: array<u32>;
@group(0) @binding(7) var<storage, read_write> boxes: array<atomic<u32>>;

// Raises a word to `value`. Reading it first spares nearly all the writes to a large piece's words.
fn raise(at: u32, value: u32) {
  if atomicLoad(&boxes[at]) < value {
    atomicMax(&boxes[at], value);
  }
}

@compute @workgroup_size(THREADS)
fn main(invocation: Invocation) {
  let vertex = item_number(invocation);
  if vertex >= job.vertices {
    return;
  }
  var balance = 0u;
  for (var at = fan_starts[vertex]; at < fan_starts[vertex + 1u]; at++) {
    balance += indices[next_corner(fans[at])] - indices[last_corner(fans[at])];
  }
  let piece = numbers[pieces[vertex]];
  pieces[vertex] = piece | select(0u, ON_BORDER, balance != 0u);
  let bits = bitcast<vec3u>(position_of(vertex));
  for (var axis = 0u; axis < 3u; axis++) {
    raise(PIECE_WORDS * piece + axis, sort_key(bits[axis] ^ 0x80000000u));
    raise(PIECE_WORDS * piece + 3u + axis, sort_key(bits[axis]));
  }
  raise(PIECE_WORDS * piece + 6u, u32(balance != 0u));
}
