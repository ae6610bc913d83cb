// Walks the tree along a ray. It only skips what cannot be hit, so the tree's shape changes no pixel.
// #include "render/solids/hits.wgsl"

@group(0) @binding(3) var<storage> nodes: array<SolidNode>;
@group(0) @binding(4) var<storage> shapes: array<vec4f>;
@group(0) @binding(5) var<storage> order: array<u32>;

const NO_SOLID = 0xffffffffu;
// The bits of a key, and of a place among equal keys.
const MOST_DEPTH = 60u;

struct Hit { distance: f32, solid: u32 }

// Equally near solids go by their numbers.
fn precedes(a: Hit, b: Hit) -> bool {
  return a.distance < b.distance || (a.distance == b.distance && a.solid < b.solid);
}

// Where the ray enters a box between two distances, or FAR.
fn entry(low: vec3f, high: vec3f, origins: mat2x3f, inverse: vec3f, least: f32, most: f32) -> f32 {
  let to_low = (low - origins[0]) * inverse;
  let to_high = (high - origins[1]) * inverse;
  let enters = min(to_low, to_high);
  let leaves = max(to_low, to_high);
  let first = max(max(enters.x, enters.y), max(enters.z, least));
  return select(FAR, first, first <= min(min(leaves.x, leaves.y), min(leaves.z, most)));
}

// With `wants_any`: some opaque solid but `after`'s that the ray is in between `after` and `limit`.
// Otherwise: the first solid that it enters after `after`.
fn search(ray: Ray, after: Hit, limit: f32, wants_any: bool) -> Hit {
  let size = abs(ray.origin);
  let padding = 0x1p-19 * max(max(size.x, size.y), size.z);
  let origins = mat2x3f(ray.origin + padding, ray.origin - padding);
  let inverse = 1.0 / select(ray.direction, vec3f(1e-18), abs(ray.direction) < vec3f(1e-18));
  var best = Hit(limit, NO_SOLID);
  var later: array<u32, MOST_DEPTH>;
  var waiting = 0u;
  var link = 0u;
  loop {
    // Threads that have reached a leaf wait for the others, so that they test their solids together.
    while link % 8u == 0u {
      let node = nodes[link / 8u];
      let to_left = entry(node.left_low, node.left_high, origins, inverse, after.distance, best.distance);
      let to_right = entry(node.right_low, node.right_high, origins, inverse, after.distance, best.distance);
      link = select(node.left, node.right, to_right < to_left);
      if max(to_left, to_right) < FAR {
        later[waiting] = select(node.right, node.left, to_right < to_left);
        waiting++;
      } else if min(to_left, to_right) == FAR {
        if waiting == 0u {
          return best;
        }
        waiting--;
        link = later[waiting];
      }
    }
    for (var place = link / 8u; place < link / 8u + link % 8u; place++) {
      let shape = shapes[place];
      var passage: Passage;
      if shape.w >= 0.0 {
        passage = through_sphere(ray, shape);
      } else {
        passage = through_link(ray, links[order[place] - job.spheres]);
      }
      if passage.enter > best.distance || passage.leave < after.distance {
        continue;
      }
      let hit = Hit(passage.enter, order[place]);
      if wants_any {
        if hit.solid != after.solid && is_opaque(hit.solid) {
          return hit;
        }
      } else if precedes(after, hit) && precedes(hit, best) {
        best = hit;
      }
    }
    if waiting == 0u {
      return best;
    }
    waiting--;
    link = later[waiting];
  }
}
