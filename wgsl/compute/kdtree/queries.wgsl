// What the kernels that answer queries share.
// #include "compute/kdtree/search.wgsl"
// #include <distances>
// #include "common/items.wgsl"

@group(0) @binding(0) var<uniform> job: SearchJob;
// Records of `Point`, as words.
@group(0) @binding(4) var<storage> queries: array<u32>;

// The one point that the query must not find.
var<private> excluded: u32;

fn load_query(place: u32) {
  let at = 4u * place;
  excluded = queries[at + 3u];
  aim_at(Point(bitcast<vec3f>(vec3u(queries[at], queries[at + 1u], queries[at + 2u])), excluded), place);
}

// Whether `a` comes before `b` as seen from the query: it is nearer, or as near and has the lower index.
fn exactly_precedes(a: Spot, b: Spot) -> bool {
  if is_same_place(a, b) {
    return a.index < b.index;
  }
  let to_a = squared_distance(a);
  let to_b = squared_distance(b);
  return is_less(to_a, to_b) || (!is_less(to_b, to_a) && a.index < b.index);
}
