// Reads a piece's box.

@group(0) @binding(8) var<storage> boxes: array<u32>;

fn from_keys(at: u32) -> vec3f {
  let keys = vec3u(boxes[at], boxes[at + 1u], boxes[at + 2u]);
  return bitcast<vec3f>(select(~keys, keys & vec3u(0x7fffffffu), keys >= vec3u(0x80000000u)));
}

fn low_corner(piece: u32) -> vec3f {
  return -from_keys(PIECE_WORDS * piece);
}

// The box's longest side, times the job's scale.
fn size_of(piece: u32) -> f32 {
  let sides = exact3(from_keys(PIECE_WORDS * piece + 3u) - low_corner(piece));
  return max(max(max(sides.x, sides.y), sides.z) * job.scale, 0x1p-20);
}
