// The kernel declares `positions`.
// #include "compute/isosurface/cleaning/mesh.wgsl"

fn position_of(vertex: u32) -> vec3f {
  return vec3f(positions[3u * vertex], positions[3u * vertex + 1u], positions[3u * vertex + 2u]);
}
