// The K nearest so far, in order.
// #include "compute/kdtree/search.wgsl"

struct Found { place: u32, rough: f32 }

var<private> best: array<Found, K>;

fn forget_best() {
  for (var i = 0u; i < K; i++) {
    best[i] = Found(0u, UNLIMITED);
  }
  reach = UNLIMITED;
}

fn offer(found: Found) {
  var slot = K;
  for (; slot > 0u; slot--) {
    let rival = best[slot - 1u];
    if is_surely_less(rival.rough, found.rough)
      || !(is_surely_less(found.rough, rival.rough) || exactly_precedes(spot_of_point(found.place), spot_of_point(rival.place))) {
      break;
    }
    if slot < K {
      best[slot] = rival;
    }
  }
  if slot < K {
    best[slot] = found;
    reach = best[K - 1u].rough;
  }
}
