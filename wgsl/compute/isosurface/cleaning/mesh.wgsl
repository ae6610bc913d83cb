// A corner is a place in `indices`. A vertex's fan is its corners in rising order.
// #include <layout>
// #include "common/exact.wgsl"
// #include "common/items.wgsl"

@group(0) @binding(0) var<uniform> job: CleanJob;

// The bit in a vertex's word of `pieces` that marks it as on an open edge.
const ON_BORDER = 0x80000000u;

fn next_corner(corner: u32) -> u32 {
  return select(corner + 1u, corner - 2u, corner % 3u == 2u);
}

fn last_corner(corner: u32) -> u32 {
  return select(corner - 1u, corner + 2u, corner % 3u == 0u);
}
