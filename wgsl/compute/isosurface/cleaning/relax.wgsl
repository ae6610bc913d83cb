// Moves each vertex by a factor towards its neighbours' mean. Open edges stay where they are.
// #include "compute/isosurface/cleaning/positions.wgsl"

@group(0) @binding(1) var<storage> positions: array<f32>;
@group(0) @binding(2) var<storage> indices: array<u32>;
@group(0) @binding(3) var<storage> fans: array<u32>;
@group(0) @binding(4) var<storage> fan_starts: array<u32>;
@group(0) @binding(5) var<storage> pieces: array<u32>;
@group(0) @binding(6) var<storage, read_write> moved: array<f32>;

@compute @workgroup_size(THREADS)
fn main(invocation: Invocation) {
  let vertex = item_number(invocation);
  if vertex >= job.vertices {
    return;
  }
  var position = position_of(vertex);
  if pieces[vertex] < ON_BORDER {
    var offsets = vec3f(0.0);
    for (var at = fan_starts[vertex]; at < fan_starts[vertex + 1u]; at++) {
      offsets = exact3(offsets + exact3(position_of(indices[next_corner(fans[at])]) - position));
    }
    let share = exact(job.factor * exact_reciprocal(f32(fan_starts[vertex + 1u] - fan_starts[vertex])));
    position += exact3(offsets * share);
  }
  for (var axis = 0u; axis < 3u; axis++) {
    moved[3u * vertex + axis] = position[axis];
  }
}
