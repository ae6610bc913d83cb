// The box of a solid: spheres come first, and then links.
// #include <layout>
// #include "common/items.wgsl"

@group(0) @binding(0) var<uniform> job: TreeJob;
@group(0) @binding(1) var<storage> vertices: array<Vertex>;
@group(0) @binding(2) var<storage> links: array<vec4u>;

fn box_of(solid: u32) -> SolidBox {
  if solid < job.spheres {
    let sphere = vertices[solid];
    let radius = abs(bitcast<f32>(sphere.detail));
    return SolidBox(sphere.position - radius, sphere.position + radius);
  }
  let link = links[solid - job.spheres];
  let a = vertices[link.x].position;
  let b = vertices[link.y].position;
  if link.w == 0u {
    let c = vertices[link.z].position;
    return SolidBox(min(min(a, b), c), max(max(a, b), c));
  }
  return SolidBox(min(a, b) - bitcast<f32>(link.z), max(a, b) + bitcast<f32>(link.z));
}
