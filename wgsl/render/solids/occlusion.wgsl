// How many of the rays from one point are blocked. They share the walk from the root down to that point.
// #include "render/solids/search.wgsl"

@group(0) @binding(6) var<storage> table: array<vec4f>;

const WALK_ENDED = 0xffffffffu;
// After this many nodes, the threads that have reached a leaf or ended a ray have their turn.
const NODES_IN_TURN = 4u;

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

// Whether the ray meets the solid at `place`, and that one is opaque and not `solid`. For most spheres plain arithmetic
// is sure of what the pinned test would say, since their roundings are far smaller than `doubt`.
fn blocks(ray: Ray, place: u32, solid: u32, reach: f32) -> bool {
  let shape = shapes[place];
  let offset = exact3(shape.xyz - ray.origin);
  let ahead = max(dot(offset, ray.direction), 0.0);
  let squares = vec2f(shape.w * shape.w, dot(offset, offset));
  let rest = ahead * ahead + squares.x - squares.y;
  let doubt = 0x1p-17 * (squares.x + squares.y) + 4.0 * TINY;
  if shape.w >= 0.0 && rest < -doubt {
    return false;
  }
  if !(shape.w >= 0.0 && rest > doubt && ahead + 0x1p-17 * shape.w < 0.99 * reach) {
    let passage = through_shape(ray, place);
    if !(passage.enter <= reach && passage.leave >= 0.0) {
      return false;
    }
  }
  return order[place] != solid && is_opaque(order[place]);
}

// A ray's own subtrees are stacked in `later` above the `around` shared ones, which stay as they are for the next ray.
struct Walk { around: u32, unseen: u32, waiting: u32 }

fn take_next(walk: ptr<function, Walk>) -> u32 {
  let is_own = walk.waiting > walk.around;
  if !is_own && walk.unseen == 0u {
    return WALK_ENDED;
  }
  walk.waiting -= u32(is_own);
  walk.unseen -= u32(!is_own);
  return later[select(walk.unseen, walk.waiting, is_own)];
}

// The share of some rays that reach their end. Their points in the table start at `first`, a sample count apart.
// Rays differ greatly in length, so one loop serves them all, and a thread starts its next without waiting for others.
fn open_share(start: vec3f, solid: u32, centre: vec3f, spread: f32, reach: f32, first: u32, rays: u32) -> f32 {
  if rays == 0u {
    return 1.0;
  }
  let origins = padded(start);
  var walk = Walk(list_around(origins, centre, reach), 0u, 0u);
  var ray = Ray(start, centre);
  var slabs: Slabs;
  var started = 0u;
  var open = rays;
  var link = WALK_ENDED;
  while walk.around > 0u {
    if link == WALK_ENDED {
      if started == rays {
        break;
      }
      ray.direction = normalized(along(centre, table[first + started * job.samples].xyz, spread));
      slabs = slabs_of(origins, ray.direction);
      started++;
      walk = Walk(walk.around, walk.around - 1u, walk.around);
      link = later[walk.unseen];
    }
    for (var turn = 0u; turn < NODES_IN_TURN && link % 8u == 0u; turn++) {
      let node = node_at(link);
      let to_left = entry(node.left_low, node.left_high, slabs, 0.0, reach);
      let to_right = entry(node.right_low, node.right_high, slabs, 0.0, reach);
      link = select(node.left, node.right, to_right < to_left);
      if max(to_left, to_right) < FAR {
        later[walk.waiting] = select(node.right, node.left, to_right < to_left);
        walk.waiting++;
      } else if min(to_left, to_right) == FAR {
        link = take_next(&walk);
      }
    }
    if link != WALK_ENDED && link % 8u != 0u {
      var is_blocked = false;
      for (var place = link / 8u; place < link / 8u + link % 8u && !is_blocked; place++) {
        is_blocked = blocks(ray, place, solid, reach);
      }
      open -= u32(is_blocked);
      link = WALK_ENDED;
      if !is_blocked {
        link = take_next(&walk);
      }
    }
  }
  // The counts are powers of two.
  return f32(open) * bitcast<f32>((127u - firstTrailingBit(rays)) << 23u);
}
