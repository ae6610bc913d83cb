// Each query's K nearest points, nearest first.
// #include "compute/kdtree/best.wgsl"
// #include "compute/kdtree/queries.wgsl"

@group(0) @binding(5) var<storage, read_write> indices: array<u32>;
@group(0) @binding(6) var<storage, read_write> distances: array<f32>;

fn visit(place: u32, rough: f32) {
  if points[place].index != excluded {
    offer(Found(place, rough));
  }
}

fn is_in_reach(spot: Spot) -> bool {
  return exactly_precedes(spot, spot_of_point(best[K - 1u].place));
}

@compute @workgroup_size(THREADS)
fn main(invocation: Invocation) {
  let item = item_number(invocation);
  if item >= job.queries {
    return;
  }
  let place = job.first_query + item;
  load_query(place);
  // The tree's own points come in the order of its leaves, and their results go by their indices.
  let row = select(place, excluded - job.first_row, job.is_own == 1u);
  if row >= job.rows {
    return;
  }
  forget_best();
  search();
  var farthest = 0.0;
  for (var i = job.first_rank; i < K; i++) {
    let at = row * (K - job.first_rank) + i - job.first_rank;
    indices[at] = points[best[i].place].index;
    if job.has_distances == 1u {
      // Rounding must not make a later neighbour look nearer.
      farthest = max(farthest, reported_distance(best[i].place, best[i].rough));
      distances[at] = farthest;
    }
  }
}
