// #include <threads>

// Large dispatches wrap onto several rows, the last of which may have workgroups to spare.
fn workgroup_number(id: vec3u, grid: vec3u) -> u32 {
  return id.y * grid.x + id.x;
}
