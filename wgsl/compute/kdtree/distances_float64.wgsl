// Distances between float64 points. Rough ones are those of the points rounded to float32, and exact ones settle
// whatever that rounding leaves in doubt. distances_float32.wgsl has the same functions.
// #include "compute/kdtree/gaps.wgsl"
// #include "common/float_order.wgsl"

// Three words for each point by its index, and then for the low and the high corner of each node's box.
@group(0) @binding(7) var<storage> high_words: array<u32>;
@group(0) @binding(8) var<storage> low_words: array<u32>;

// A spot is a place that is compared exactly: a point, or the nearest that any point of a node could be.
struct Spot { high: vec3u, index: u32, low: vec3u }

var<private> exact_query: Spot;
// The most that rounding can change the difference between two distances from the query, apart from a share of them.
var<private> slack: f32;

fn stored_spot(number: u32) -> Spot {
  let at = 3u * number;
  let high = vec3u(high_words[at], high_words[at + 1u], high_words[at + 2u]);
  return Spot(high, number, vec3u(low_words[at], low_words[at + 1u], low_words[at + 2u]));
}

fn coordinate(spot: Spot, axis: u32) -> vec2u {
  return vec2u(spot.low[axis], spot.high[axis]);
}

// A query that is not one of the points has its words after the records of all the queries.
fn aim_at(record: Point, place: u32) {
  query = record.position;
  slack = 0x1p-21 * length(query) + 1e-15;
  if record.index != NO_INDEX {
    exact_query = stored_spot(record.index);
    return;
  }
  for (var axis = 0u; axis < 3u; axis++) {
    exact_query.high[axis] = queries[4u * job.rows + 3u * place + axis];
    exact_query.low[axis] = queries[7u * job.rows + 3u * place + axis];
  }
}

fn rough_distance(position: vec3f) -> f32 {
  return length(query - position);
}

fn rough_of_radius(radius: f32) -> f32 {
  return radius;
}

fn is_surely_less(a: f32, b: f32) -> bool {
  return a * (1.0 + 0x1p-19) + slack < b;
}

fn spot_of_point(place: u32) -> Spot {
  return stored_spot(points[place].index);
}

fn spot_of_node(node: u32) -> Spot {
  let low = stored_spot(job.points + 2u * node);
  let high = stored_spot(job.points + 2u * node + 1u);
  var nearest = exact_query;
  nearest.index = bounds[node].least_index;
  for (var axis = 0u; axis < job.dimensions; axis++) {
    let least = coordinate(low, axis);
    let most = coordinate(high, axis);
    var clamped = coordinate(exact_query, axis);
    clamped = select(clamped, least, is_below(sort_key64(clamped), sort_key64(least)));
    clamped = select(clamped, most, is_below(sort_key64(most), sort_key64(clamped)));
    nearest.low[axis] = clamped.x;
    nearest.high[axis] = clamped.y;
  }
  return nearest;
}

fn squared_distance(spot: Spot) -> Double {
  var total = ZERO;
  for (var axis = 0u; axis < job.dimensions; axis++) {
    let gap = gap64(coordinate(exact_query, axis), coordinate(spot, axis));
    total = combined(total, product(gap, gap), true);
  }
  return total;
}

fn is_same_place(a: Spot, b: Spot) -> bool {
  return all(a.high == b.high) && all(a.low == b.low);
}

// Returns the distance in scaled units. The root is taken of a number from 1 to 4, so that float32 holds the square of
// any distance.
fn reported_distance(place: u32, rough: f32) -> f32 {
  let square = squared_distance(spot_of_point(place));
  let half = (square.exponent + 62) >> 1u;
  let root = sqrt(bitcast<f32>(float32_bits(Double(square.bits, square.exponent - 2 * half))));
  return select(ldexp(root, max(half + i32(job.scale_exponent), -126)), 0.0, square.bits.y == 0u);
}
