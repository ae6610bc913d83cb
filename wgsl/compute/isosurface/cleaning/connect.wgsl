// Finds where each fan starts among the sorted corners, and joins the pieces at the ends of each edge.
// #include "compute/isosurface/cleaning/mesh.wgsl"

@group(0) @binding(1) var<storage> indices: array<u32>;
@group(0) @binding(2) var<storage> sorted: array<u32>;
@group(0) @binding(3) var<storage, read_write> fan_starts: array<u32>;
@group(0) @binding(4) var<storage, read_write> parents: array<atomic<u32>>;

// A parent is always less than its child, so a piece's root is its least vertex whichever thread comes first.
fn root_of(start: u32) -> u32 {
  var vertex = start;
  loop {
    let parent = atomicLoad(&parents[vertex]);
    let above = atomicLoad(&parents[parent]);
    if above == parent {
      return parent;
    }
    atomicMin(&parents[vertex], above);
    vertex = above;
  }
}

@compute @workgroup_size(THREADS)
fn main(invocation: Invocation) {
  let corner = item_number(invocation);
  if corner >= job.corners {
    return;
  }
  if corner + 1u == job.corners || sorted[corner] != sorted[corner + 1u] {
    fan_starts[sorted[corner] + 1u] = corner + 1u;
  }
  // Two edges join a whole triangle.
  if corner % 3u == 2u {
    return;
  }
  var ends = vec2u(indices[corner], indices[corner + 1u]);
  loop {
    ends = vec2u(root_of(ends.x), root_of(ends.y));
    let low = min(ends.x, ends.y);
    let high = max(ends.x, ends.y);
    if low == high {
      return;
    }
    // If another thread has given this root a parent first, that parent must be joined too.
    ends = vec2u(low, atomicMin(&parents[high], low));
  }
}
