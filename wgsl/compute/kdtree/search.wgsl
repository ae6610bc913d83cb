// Walks the tree from the nearest node outwards, skipping whatever lies beyond `reach`. The includer supplies rough
// distances and spots, as in rough_squares.wgsl, and:
//   visit(place, rough)      takes a point that is in reach or in doubt, and may shorten `reach`
//   is_in_reach(spot)        for a spot that float32 cannot tell from the edge of the reach
//   exactly_precedes(a, b)   for two spots that float32 cannot tell apart
// #include <tree_layout>

@group(0) @binding(1) var<storage> nodes: array<Node>;
@group(0) @binding(2) var<storage> bounds: array<Bounds>;
@group(0) @binding(3) var<storage> points: array<Point>;

var<private> query: vec3f;
// The rough distance beyond which nothing is of use.
var<private> reach: f32;

const UNLIMITED = 1e38;
const NOWHERE = 3e38;
const MAX_DEPTH = 26u;

// Returns a rough distance that no point of the node is nearer than.
fn rough_best_case(node: u32) -> f32 {
  let box = bounds[node];
  return select(rough_distance(clamp(query, box.low, box.high)), NOWHERE, box.least_index == NO_INDEX);
}

fn search() {
  var later: array<vec2u, MAX_DEPTH>;
  var depth = 0u;
  var node = 0u;
  var rough = rough_best_case(0u);
  loop {
    // Threads that have reached a leaf wait for the others, so that they read their points together.
    var leaf: Node;
    loop {
      if is_surely_less(reach, rough) || !(is_surely_less(rough, reach) || is_in_reach(spot_of_node(node))) {
        if depth == 0u {
          return;
        }
        depth--;
        node = later[depth].x;
        rough = bitcast<f32>(later[depth].y);
        continue;
      }
      leaf = nodes[node];
      if leaf.link % 4u == LEAF {
        break;
      }
      let left = leaf.link / 4u;
      var roughs = vec2f(rough_best_case(left), rough_best_case(left + 1u));
      let is_right_first = is_surely_less(roughs.y, roughs.x)
        || (!is_surely_less(roughs.x, roughs.y) && exactly_precedes(spot_of_node(left + 1u), spot_of_node(left)));
      roughs = select(roughs, roughs.yx, is_right_first);
      if !is_surely_less(reach, roughs.y) {
        later[depth] = vec2u(left + u32(!is_right_first), bitcast<u32>(roughs.y));
        depth++;
      }
      node = left + u32(is_right_first);
      rough = roughs.x;
    }
    for (var place = leaf.point; place < leaf.point + leaf.link / 4u; place++) {
      let to_point = rough_distance(points[place].position);
      if !is_surely_less(reach, to_point) {
        visit(place, to_point);
      }
    }
    rough = NOWHERE;
  }
}
