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
  let place = job.first_query + item;
  query = queries[place].position;
  excluded = queries[place].index;
  // The tree's own points come in the order of its leaves, and their results go by their indices.
  let row = select(place, excluded - job.first_row, job.is_own == 1u);
  if row >= job.rows {
    return;
  }
  forget_best();
  search();
  var farthest = 0.0;
  for (var i = 0u; i < K; i++) {
    // Rounding must not make a later neighbour look nearer.
    farthest = max(farthest, sqrt(best[i].rough));
    if i >= job.first_rank {
      let at = row * (K - job.first_rank) + i - job.first_rank;
      indices[at] = points[best[i].place].index;
      if job.has_distances == 1u {
        distances[at] = farthest;
      }
    }
  }
}
