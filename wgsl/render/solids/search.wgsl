// Walks the tree along a ray. It only skips what cannot be hit, so the tree's shape changes no pixel.
// #include "common/bvh.wgsl"
// #include "render/solids/hits.wgsl"

@group(0) @binding(3) var<storage> bvh: array<vec4u>;
@group(0) @binding(4) var<storage> shapes: array<vec4f>;
@group(0) @binding(5) var<storage> order: array<u32>;

const NO_SOLID = 0xffffffffu;
// The tree's greatest depth: the bits of a key, and of a place among equal keys.
const MOST_DEPTH = 60u;

const MOST_AROUND = 28u;
// Every distance in the scene is less than this.
const ENDLESS = 1e29;

struct Hit { distance: f32, solid: u32 }

// Whether one hit comes before another. Equally near solids go by their numbers.
fn precedes(a: Hit, b: Hit) -> bool {
  return a.distance < b.distance || (a.distance == b.distance && a.solid < b.solid);
}

// A ray reaches a plane at its coordinate · inverse + low or high.
struct Slabs { inverse: vec3f, low: vec3f, high: vec3f }

// Where the ray enters a box between two distances, or FAR.
fn entry(low: vec3f, high: vec3f, slabs: Slabs, least: f32, most: f32) -> f32 {
  let to_low = fma(low, slabs.inverse, slabs.low);
  let to_high = fma(high, slabs.inverse, slabs.high);
  let enters = min(to_low, to_high);
  let leaves = max(to_low, to_high);
  let first = max(max(enters.x, enters.y), max(enters.z, least));
  return select(FAR, first, first <= min(min(leaves.x, leaves.y), min(leaves.z, most)));
}

// Subtrees that are still to be searched.
var<private> later: array<u32, MOST_AROUND + MOST_DEPTH>;

// Boxes grow by what rounding can move a ray from this origin.
fn padded(origin: vec3f) -> mat2x3f {
  let size = abs(origin);
  let padding = 0x1p-19 * max(max(size.x, size.y), size.z);
  return mat2x3f(origin + padding, origin - padding);
}

// The least slope is well within the padding, and lets nothing overflow.
fn slabs_of(origins: mat2x3f, direction: vec3f) -> Slabs {
  let inverse = 1.0 / select(direction, vec3f(0x1p-24), abs(direction) < vec3f(0x1p-24));
  return Slabs(inverse, -origins[0] * inverse, -origins[1] * inverse);
}

fn through_shape(ray: Ray, place: u32) -> Passage {
  let shape = shapes[place];
  if shape.w >= 0.0 {
    return through_sphere(ray, shape);
  }
  return through_link(ray, links[order[place] - job.spheres]);
}

// The nearest hits that a search has found so far. They are a heap with the farthest first, until `sort_hits`.
var<private> hits: array<Hit, MOST_HITS>;

fn add_hit(hit: Hit, count: u32) {
  var place = count;
  while place > 0u && precedes(hits[(place - 1u) / 2u], hit) {
    hits[place] = hits[(place - 1u) / 2u];
    place = (place - 1u) / 2u;
  }
  hits[place] = hit;
}

fn replace_farthest(hit: Hit, count: u32) {
  var place = 0u;
  for (var child = 1u; child < count; child = 2u * place + 1u) {
    if child + 1u < count && precedes(hits[child], hits[child + 1u]) {
      child++;
    }
    if precedes(hits[child], hit) {
      break;
    }
    hits[place] = hits[child];
    place = child;
  }
  hits[place] = hit;
}

fn sort_hits(count: u32) {
  for (var end = count; end > 1u; end--) {
    let farthest = hits[0];
    replace_farthest(hits[end - 1u], end - 1u);
    hits[end - 1u] = farthest;
  }
}

// Gathers in `hits` the first solids that the ray enters after `after`, and counts them. Where solids overlap deeply, a
// search meets them all, so it is far cheaper to keep many from one search than to search for each.
fn next_hits(ray: Ray, after: Hit, wanted: u32) -> u32 {
  let slabs = slabs_of(padded(ray.origin), ray.direction);
  var limit = Hit(ENDLESS, NO_SOLID);
  var found = 0u;
  var waiting = 0u;
  var link = 0u;
  loop {
    // Threads that have reached a leaf wait for the others, so that they test their solids together.
    while link % 8u == 0u {
      let node = node_at(link);
      let to_left = entry(node.left_low, node.left_high, slabs, after.distance, limit.distance);
      let to_right = entry(node.right_low, node.right_high, slabs, after.distance, limit.distance);
      link = select(node.left, node.right, to_right < to_left);
      if max(to_left, to_right) < FAR {
        later[waiting] = select(node.right, node.left, to_right < to_left);
        waiting++;
      } else if min(to_left, to_right) == FAR {
        if waiting == 0u {
          return found;
        }
        waiting--;
        link = later[waiting];
      }
    }
    for (var place = link / 8u; place < link / 8u + link % 8u; place++) {
      let passage = through_shape(ray, place);
      if passage.enter <= limit.distance && passage.leave >= after.distance {
        let hit = Hit(passage.enter, order[place]);
        if precedes(after, hit) && precedes(hit, limit) {
          if found < wanted {
            add_hit(hit, found);
            found++;
          } else {
            replace_farthest(hit, found);
          }
          if found == wanted {
            limit = hits[0];
          }
        }
      }
    }
    if waiting == 0u {
      return found;
    }
    waiting--;
    link = later[waiting];
  }
}
