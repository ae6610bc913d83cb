// Counts the points within a radius of each query; or, given where each query's list starts, lists them.
// #include "compute/kdtree/queries.wgsl"

@group(0) @binding(5) var<storage, read_write> cursors: array<u32>;
@group(0) @binding(6) var<storage, read_write> indices: array<u32>;

var<private> cursor: u32;

fn is_in_reach(spot: Spot) -> bool {
  let radius = magnitude64(job.radius);
  return !is_less(product(radius, radius), squared_distance(spot));
}

fn visit(place: u32, rough: f32) {
  let index = points[place].index;
  if index != excluded && (is_surely_less(rough, reach) || is_in_reach(spot_of_point(place))) {
    if job.is_listing == 1u {
      indices[cursor] = index;
    }
    cursor++;
  }
}

@compute @workgroup_size(THREADS)
fn main(invocation: Invocation) {
  let item = item_number(invocation);
  if item >= job.queries {
    return;
  }
  load_query(item);
  reach = rough_of_radius(job.rough_radius);
  cursor = cursors[item];
  search();
  cursors[item] = cursor;
}
