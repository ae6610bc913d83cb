// Space is cut into cells a little wider than REACH, and they share a table of buckets.

@group(0) @binding(9) var<uniform> grid: GridJob;

override SURE_REACH = max(abs(f32(REACH)), 1e-30) * 1.0001;
override CELLS_IN_UNIT = 1.0 / (SURE_REACH * 1.001);

// A driver may assume that no float is NaN, so the bits are tested.
fn is_finite(position: vec3f) -> bool {
  return all((bitcast<vec3u>(position) & vec3u(0x7f800000u)) != vec3u(0x7f800000u));
}

// Every step here keeps the order of positions, so whatever lies between two has a cell between theirs.
fn cell_of(position: vec3f) -> vec3i {
  return vec3i(clamp(floor(exact3(position) * CELLS_IN_UNIT), vec3f(-0x1p30), vec3f(0x1p30)));
}

fn bucket_of(cell: vec3i) -> u32 {
  return dot(bitcast<vec3u>(cell), vec3u(1u, grid.strides)) & (grid.buckets - 1u);
}
