// Counts the points within a radius of each query; or, given where each query's list starts, lists them.
// #include "compute/kdtree/search.wgsl"
// #include "compute/kdtree/double.wgsl"
// #include "common/items.wgsl"

@group(0) @binding(0) var<uniform> job: SearchJob;
@group(0) @binding(4) var<storage> queries: array<Point>;
@group(0) @binding(5) var<storage, read_write> cursors: array<u32>;
@group(0) @binding(6) var<storage, read_write> indices: array<u32>;

var<private> excluded: u32;
var<private> cursor: u32;

fn is_in_reach(point: Point) -> bool {
  // The bits of a float64.
  let limit = normalized(vec2u(job.limit.x, (job.limit.y & 0xfffffu) | select(0u, 0x100000u, job.limit.y >= 0x100000u)), i32(job.limit.y >> 20u) - 1075);
  return !is_less(limit, squared_distance(query, point.position));
}

fn visit(place: u32, rough: f32) {
  let index = points[place].index;
  if index != excluded && (is_surely_less(rough, reach) || is_in_reach(points[place])) {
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
  query = queries[item].position;
  excluded = queries[item].index;
  reach = job.rough_limit;
  cursor = cursors[item];
  search();
  cursors[item] = cursor;
}
