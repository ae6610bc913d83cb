// Each query's K nearest points, nearest first.
// #include "compute/kdtree/best.wgsl"
// #include "compute/kdtree/double.wgsl"
// #include "common/items.wgsl"

@group(0) @binding(0) var<uniform> job: SearchJob;
@group(0) @binding(4) var<storage> queries: array<Point>;
@group(0) @binding(5) var<storage, read_write> indices: array<u32>;
@group(0) @binding(6) var<storage, read_write> distances: array<f32>;

var<private> excluded: u32;

fn visit(place: u32, rough: f32) {
  if points[place].index != excluded {
    offer(Found(place, rough));
  }
}

fn is_in_reach(point: Point) -> bool {
  return exactly_precedes(point, points[best[K - 1u].place]);
}

@compute @workgroup_size(THREADS)
fn main(invocation: Invocation) {
  let item = item_number(invocation);
  if item >= job.queries {
    return;
  }
  query = queries[item].position;
  excluded = queries[item].index;
  forget_best();
  search();
  var farthest = 0.0;
  for (var i = 0u; i < K; i++) {
    // Rounding must not make a later neighbour look nearer.
    farthest = max(farthest, sqrt(best[i].rough));
    indices[item * K + i] = points[best[i].place].index;
    distances[item * K + i] = farthest;
  }
}
