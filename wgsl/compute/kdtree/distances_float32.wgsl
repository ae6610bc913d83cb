// Distances between points that float32 holds exactly. Exact ones settle what the rough ones leave in doubt: on a
// lattice, or between a tight cluster's points from afar. distances_float64.wgsl has the same functions.
// #include "compute/kdtree/rough_squares.wgsl"
// #include "compute/kdtree/gaps.wgsl"

fn aim_at(record: Point, place: u32) {
  query = record.position;
}

fn rough_of_radius(radius: f32) -> f32 {
  return radius * radius;
}

fn squared_distance(spot: Spot) -> Double {
  var total = ZERO;
  for (var axis = 0u; axis < job.dimensions; axis++) {
    let gap = gap32(query[axis], spot.position[axis]);
    total = combined(total, product(gap, gap), true);
  }
  return total;
}

fn is_same_place(a: Spot, b: Spot) -> bool {
  return all(a.position == b.position);
}

// Returns the distance in scaled units.
fn reported_distance(place: u32, rough: f32) -> f32 {
  return sqrt(rough);
}
