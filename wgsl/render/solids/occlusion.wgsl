// How many of the rays from one point are blocked. They share the walk from the root down to that point.
// #include "render/solids/search.wgsl"

@group(0) @binding(6) var<storage> table: array<vec4f>;

// The square of a box's distance, or FAR if it is out of reach or wholly behind the point.
fn nearness(low: vec3f, high: vec3f, origins: mat2x3f, ahead: vec3f, reach: f32) -> f32 {
  let to_low = low - origins[0];
  let to_high = high - origins[1];
  let gap = max(max(to_low, -to_high), vec3f(0.0));
  let square = dot(gap, gap);
  return select(FAR, square, dot(select(to_low, to_high, ahead > vec3f(0.0)), ahead) >= 0.0 && sqrt(square) <= 1.001 * reach);
}

// Lists in `later` the subtrees that rays can meet, with the nearest last, and counts them.
fn list_around(origins: mat2x3f, ahead: vec3f, reach: f32) -> u32 {
  var count = 0u;
  var link = 0u;
  while link % 8u == 0u && count + 1u < MOST_AROUND {
    let node = node_at(link);
    let to_left = nearness(node.left_low, node.left_high, origins, ahead, reach);
    let to_right = nearness(node.right_low, node.right_high, origins, ahead, reach);
    if min(to_left, to_right) == FAR {
      return count;
    }
    link = select(node.left, node.right, to_right < to_left);
    later[count] = select(node.right, node.left, to_right < to_left);
    count += u32(max(to_left, to_right) < FAR);
  }
  later[count] = link;
  return count + 1u;
}

// Whether the ray meets an opaque solid other than `solid`. Its own subtrees are stacked above the `around` shared
// ones, which stay as they are for the next ray.
fn is_blocked(ray: Ray, origins: mat2x3f, around: u32, solid: u32, reach: f32) -> bool {
  let slabs = slabs_of(origins, ray.direction);
  var unseen = around - 1u;
  var waiting = around;
  var link = later[unseen];
  loop {
    while link % 8u == 0u {
      let node = node_at(link);
      let to_left = entry(node.left_low, node.left_high, slabs, 0.0, reach);
      let to_right = entry(node.right_low, node.right_high, slabs, 0.0, reach);
      link = select(node.left, node.right, to_right < to_left);
      if max(to_left, to_right) < FAR {
        later[waiting] = select(node.right, node.left, to_right < to_left);
        waiting++;
      } else if min(to_left, to_right) == FAR {
        if waiting == around && unseen == 0u {
          return false;
        }
        link = take_next(&waiting, &unseen, around);
      }
    }
    for (var place = link / 8u; place < link / 8u + link % 8u; place++) {
      let passage = through_shape(ray, place);
      if passage.enter <= reach && passage.leave >= 0.0 && order[place] != solid && is_opaque(order[place]) {
        return true;
      }
    }
    if waiting == around && unseen == 0u {
      return false;
    }
    link = take_next(&waiting, &unseen, around);
  }
}

fn take_next(waiting: ptr<function, u32>, unseen: ptr<function, u32>, around: u32) -> u32 {
  let is_own = *waiting > around;
  *waiting -= u32(is_own);
  *unseen -= u32(!is_own);
  return later[select(*unseen, *waiting, is_own)];
}

// The share of some rays that reach their end. Their points in the table start at `first`, a sample count apart.
fn open_share(start: vec3f, solid: u32, centre: vec3f, spread: f32, reach: f32, first: u32, rays: u32) -> f32 {
  if rays == 0u {
    return 1.0;
  }
  let origins = padded(start);
  let around = list_around(origins, centre, reach);
  var open = rays;
  for (var i = 0u; i < rays && around > 0u; i++) {
    let direction = normalized(along(centre, table[first + i * job.samples].xyz, spread));
    open -= u32(is_blocked(Ray(start, direction), origins, around, solid, reach));
  }
  // The counts are powers of two.
  return f32(open) * bitcast<f32>((127u - firstTrailingBit(rays)) << 23u);
}
