// Copies the solids into sorted order, and gives each a box that rounding cannot make a ray miss.
// #include "render/solids/bounds.wgsl"

@group(0) @binding(3) var<storage> order: array<u32>;
// A sphere's centre and radius, or a negative radius for a link.
@group(0) @binding(4) var<storage, read_write> shapes: array<vec4f>;
@group(0) @binding(5) var<storage, read_write> boxes: array<SolidBox>;

@compute @workgroup_size(THREADS)
fn main(invocation: Invocation) {
  let item = item_number(invocation);
  if item >= job.groups {
    return;
  }
  var joined = SolidBox(vec3f(3e38), vec3f(-3e38));
  for (var place = item * job.group; place < min((item + 1u) * job.group, job.count); place++) {
    let solid = order[place];
    let box = box_of(solid);
    let size = max(abs(box.low), abs(box.high));
    let padding = 0x1p-19 * max(max(size.x, size.y), size.z);
    joined = SolidBox(min(joined.low, box.low - padding), max(joined.high, box.high + padding));
    shapes[place] = vec4f(-1.0);
    if solid < job.spheres {
      shapes[place] = vec4f(vertices[solid].position, abs(bitcast<f32>(vertices[solid].detail)));
    }
  }
  boxes[item] = joined;
}
