// Rough distances between points that float32 holds exactly. They are squared, which spares a root.

// A spot is a place that is compared exactly: a point, or the nearest that any point of a node could be.
alias Spot = Point;

fn rough_distance(position: vec3f) -> f32 {
  return dot(query - position, query - position);
}

// Allows for float32's rounding, and for squares too small for it.
fn is_surely_less(a: f32, b: f32) -> bool {
  return a * (1.0 + 0x1p-20) + 1e-30 < b;
}

fn spot_of_point(place: u32) -> Spot {
  return points[place];
}

fn spot_of_node(node: u32) -> Spot {
  let box = bounds[node];
  return Point(clamp(query, box.low, box.high), box.least_index);
}
