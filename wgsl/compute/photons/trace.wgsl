// The nearest triangle along a ray, and points beside it from which a ray cannot slip out of a closed mesh.
// #include <layout>
// #include "common/bvh.wgsl"
// #include "common/exact.wgsl"

@group(0) @binding(10) var<storage> bvh: array<vec4u>;
@group(0) @binding(11) var<storage> triangles: array<Triangle>;

const NO_TRIANGLE = 0xffffffffu;
const FAR = 1e30;
// After this many nodes, the threads that have reached a leaf test their triangles together.
const NODES_IN_TURN = 4u;

// `weights` are those of the triangle's corners.
struct Hit { distance: f32, triangle: u32, weights: vec3f, runner_up: f32 }

// Triangles that lie in one place make one boundary. `media` has a byte each for the materials before and beyond the
// solids that it leaves, and those of the solids that it enters; equal bytes mean none. `surfaced` is the triangle
// whose surface acts. It is small because it takes registers from every ray.
struct Stack { media: u32, surfaced: u32, first_copy: u32 }

// The bit of `first_copy` that is set once another solid's triangle has been found.
const IS_SHARED = 0x80000000u;
var<private> stack: Stack;

fn outward_of(triangle: Triangle) -> vec3f {
  return precise_cross(exact3(triangle.a - triangle.c), exact3(triangle.b - triangle.a));
}

// Joins two passages between media. Where one solid lies within another, a passage through one leads on to that through
// the other.
fn chained(known: vec2u, media: vec2u) -> vec2u {
  if known.x == known.y {
    return media;
  }
  return select(select(known, vec2u(media.x, known.y), media.y == known.x), vec2u(known.x, media.y), known.y == media.x);
}

fn add_to_stack(index: u32, is_from_outside: bool) {
  let sides = unpack4xU8(triangles[index].sides);
  let media = unpack4xU8(stack.media);
  if sides.x != sides.y {
    stack.media = pack4xU8(select(vec4u(chained(media.xy, sides.xy), media.zw), vec4u(media.xy, chained(media.zw, sides.yx)), is_from_outside));
  }
  let rival = triangles[stack.surfaced];
  if sides.z != 0u && (unpack4xU8(rival.sides).z == 0u || triangles[index].copy > rival.copy) {
    stack.surfaced = index;
  }
}

// Rotates the axes so that `axis` comes last.
fn with_last(point: vec3f, axis: u32) -> vec3f {
  return select(select(point, point.zxy, axis == 1u), point.yzx, axis == 0u);
}

// Where the ray enters a box, or FAR.
fn entry(low: vec3f, high: vec3f, origin: vec3f, inverse: vec3f, limit: f32) -> f32 {
  let to_low = (low - origin) * inverse;
  let to_high = (high - origin) * inverse;
  let enters = min(to_low, to_high);
  let leaves = max(to_low, to_high);
  let first = max(max(enters.x, enters.y), max(enters.z, 0.0));
  return select(FAR, first, first <= (1.0 + 0x1p-20) * min(min(leaves.x, leaves.y), min(leaves.z, limit)));
}

// What rounding takes from each product, found from halves of 12 bits, which multiply exactly.
fn product_errors(a: vec3f, b: vec3f) -> vec3f {
  let a_head = bitcast<vec3f>(bitcast<vec3u>(a) & vec3u(0xfffff000u));
  let b_head = bitcast<vec3f>(bitcast<vec3u>(b) & vec3u(0xfffff000u));
  let a_tail = exact3(a - a_head);
  let b_tail = exact3(b - b_head);
  return exact3(exact3(exact3(a_head * b_head - exact3(a * b)) + a_head * b_tail) + a_tail * b_head) + a_tail * b_tail;
}

// Returns a precise cross product. A plain one cancels for a thin triangle, and would misplace a hit by far more than
// the clearance.
fn precise_cross(a: vec3f, b: vec3f) -> vec3f {
  return exact3(exact3(a.yzx * b.zxy) - exact3(a.zxy * b.yzx)) + exact3(product_errors(a.yzx, b.zxy) - product_errors(a.zxy, b.yzx));
}

// The test is that of Woop, Benthin and Wald: shear space so that the ray runs along an axis, and two triangles then
// get exactly opposite values for the edge that they share.
// With a `probe_length`, it finds no hit, and adds the other solids' triangles within that length to the stack.
fn trace(origin: vec3f, direction: vec3f, skipped: u32, probe_length: f32) -> Hit {
  let size = abs(direction);
  let inverse = 1.0 / select(direction, vec3f(1e-18), size < vec3f(1e-18));
  let axis = select(select(2u, 1u, size.y > size.z), 0u, size.x > max(size.y, size.z));
  let depth = with_last(inverse, axis).z;
  let shear = with_last(direction, axis).xy * depth;

  var hit = Hit(select(FAR / 2.0, probe_length, probe_length > 0.0), NO_TRIANGLE, vec3f(0.0), FAR);
  var later: array<u32, MAX_BVH_DEPTH>;
  var waiting = 0u;
  var link = 0u;
  loop {
    for (var turn = 0u; turn < NODES_IN_TURN && link % 8u == 0u; turn++) {
      let node = node_at(link);
      let to_left = entry(node.left_low, node.left_high, origin, inverse, hit.distance + job.near_tie);
      let to_right = entry(node.right_low, node.right_high, origin, inverse, hit.distance + job.near_tie);
      link = select(node.left, node.right, to_right < to_left);
      if max(to_left, to_right) < FAR {
        later[waiting] = select(node.right, node.left, to_right < to_left);
        waiting++;
      } else if min(to_left, to_right) == FAR {
        if waiting == 0u {
          return hit;
        }
        waiting--;
        link = later[waiting];
      }
    }
    if link % 8u == 0u {
      continue;
    }
    for (var index = link / 8u; index < link / 8u + link % 8u; index++) {
      let triangle = triangles[index];
      let a = with_last(exact3(triangle.a - origin), axis);
      let b = with_last(exact3(triangle.b - origin), axis);
      let c = with_last(exact3(triangle.c - origin), axis);
      let depths = vec3f(a.z, b.z, c.z);
      let xs = exact3(vec3f(a.x, b.x, c.x) - exact3(shear.x * depths));
      let ys = exact3(vec3f(a.y, b.y, c.y) - exact3(shear.y * depths));
      let weights = exact3(xs.yzx * ys.zxy) - exact3(ys.yzx * xs.zxy);
      if (all(weights >= vec3f(0.0)) || all(weights <= vec3f(0.0))) && index != skipped {
        let refined = precise_cross(xs, ys);
        let total = refined.x + refined.y + refined.z;
        let distance = dot(refined / total, depths) * depth;
        if total == 0.0 || !(all(refined >= vec3f(0.0)) || all(refined <= vec3f(0.0))) || distance <= 0.0 {
          continue;
        }
        if distance >= hit.distance {
          hit.runner_up = min(hit.runner_up, distance);
        } else if probe_length == 0.0 {
          hit = Hit(distance, index, refined / total, hit.distance);
        } else if triangle.copy != (stack.first_copy & ~IS_SHARED) {
          stack.first_copy |= IS_SHARED;
          add_to_stack(index, dot(outward_of(triangle), direction) < 0.0);
        }
      }
    }
    if waiting == 0u {
      return hit;
    }
    waiting--;
    link = later[waiting];
  }
}

struct Contact {
  // The triangle that the ray meets, or NO_TRIANGLE.
  triangle: u32,
  distance: f32,
  position: vec3f,
  // The normal, turned to face the ray.
  normal: vec3f,
  // A step along the normal that is surely off the triangle.
  clearance: f32,
  is_from_outside: bool,
  // The material before the triangle, the one beyond, and its surface.
  before: u32,
  beyond: u32,
  surface: u32,
}

// Keeping eight clearances from the edges stops the step off a triangle from crossing a neighbour in a sharp corner.
// The lengths, each of the edge opposite its corner, and the area are in units of the largest coordinate.
fn off_the_edges(weights: vec3f, lengths: vec3f, area: f32) -> vec3f {
  let least = min(0x1p-17 * lengths / max(area, 1e-18), vec3f(1.0 / 3.0));
  let inner = max(weights, least) / dot(max(weights, least), vec3f(1.0));
  let tip = select(select(2u, 1u, lengths.y < lengths.z), 0u, lengths.x < min(lengths.y, lengths.z));
  let given = with_last(weights, tip);
  if abs(with_last(inner, tip).z - given.z) * max(lengths.x, lengths.y) < 0x1p-10 {
    return inner;
  }
  // The wall of a long fibre is made of slivers with no room near their tips, and there the point only moves sideways.
  let margins = with_last(least, tip);
  let rest = 1.0 - max(given.z, margins.z);
  let first = clamp(given.x, min(margins.x, rest / 2.0), rest - min(margins.y, rest / 2.0));
  let moved = vec3f(first, rest - first, 1.0 - rest);
  return select(select(moved, moved.yzx, tip == 1u), moved.zxy, tip == 0u);
}

fn contact_at(hit: Hit, direction: vec3f) -> Contact {
  let triangle = triangles[hit.triangle];
  let size = max(max(abs(triangle.a), abs(triangle.b)), abs(triangle.c));
  let scale = max(max(size.x, size.y), size.z);
  let edges = mat3x3f(triangle.c - triangle.b, triangle.a - triangle.c, triangle.b - triangle.a) * (1.0 / scale);
  let across = outward_of(triangle) / (scale * scale);
  let area = length(across);
  let outward = select(across / area, -direction, area < 1e-18);
  let weights = off_the_edges(hit.weights, vec3f(length(edges[0]), length(edges[1]), length(edges[2])), area);
  let position = triangle.a + weights.y * (triangle.b - triangle.a) + weights.z * (triangle.c - triangle.a);

  let sides = unpack4xU8(triangle.sides);
  let is_from_outside = dot(outward, direction) < 0.0;
  let media = select(sides.xy, sides.yx, is_from_outside);
  return Contact(hit.triangle, hit.distance, position, select(-outward, outward, is_from_outside), 0x1p-20 * scale, is_from_outside, media.x, media.y, sides.z);
}

// Solids that touch have faces in one place, and which of them a ray meets first is a matter of rounding.
// So where a second is nearly as near, a short probe through the first finds all that make the boundary.
fn next_contact(origin: vec3f, direction: vec3f, skipped: u32) -> Contact {
  var first: Hit;
  var start = origin;
  var along = direction;
  var probe_length = 0.0;
  stack.first_copy = 0u;
  // One call of `trace` serves both rays, which halves the code.
  loop {
    let hit = trace(start, along, skipped, probe_length);
    if probe_length > 0.0 {
      break;
    }
    first = hit;
    if hit.triangle == NO_TRIANGLE || hit.runner_up > hit.distance + job.near_tie {
      break;
    }
    let met = contact_at(hit, direction);
    start = met.position + met.clearance * met.normal;
    along = -met.normal;
    probe_length = max(2.0 * met.clearance, 1e-30);
    stack = Stack(0u, hit.triangle, triangles[hit.triangle].copy);
    add_to_stack(hit.triangle, met.is_from_outside);
  }
  var contact: Contact;
  contact.triangle = NO_TRIANGLE;
  if first.triangle != NO_TRIANGLE {
    contact = contact_at(first, direction);
  }
  if stack.first_copy >= IS_SHARED {
    let media = unpack4xU8(stack.media);
    let has = media.xz != media.yw;
    contact.before = select(select(contact.before, media.z, has.y), media.x, has.x);
    contact.beyond = select(select(contact.beyond, media.y, has.x), media.w, has.y);
    contact.triangle = stack.surfaced;
    contact.surface = unpack4xU8(triangles[stack.surfaced].sides).z;
    contact.clearance *= 2.0;
  }
  return contact;
}

// Where a ray that leaves the contact in this direction starts.
fn departure(contact: Contact, direction: vec3f) -> vec3f {
  return contact.position + contact.normal * select(-contact.clearance, contact.clearance, dot(direction, contact.normal) > 0.0);
}
