// Where a ray meets one solid, in float32 with every rounding pinned. wasm/solids/hits.ts does the same steps.
// #include <layout>
// #include "common/exact.wgsl"

@group(0) @binding(1) var<storage> vertices: array<Vertex>;
@group(0) @binding(2) var<storage> links: array<vec4u>;

// The direction has a length of 1.
struct Ray { origin: vec3f, direction: vec3f }

// The distances at which the ray enters and leaves. `detail` is a triangle's weights, or in x whether it enters by a cap.
struct Passage { enter: f32, leave: f32, detail: vec3f }

const FAR = 1e30;
const MISS = Passage(FAR, -FAR, vec3f(0.0));
const TINY = 1e-30;

fn inner(a: vec3f, b: vec3f) -> f32 {
  let terms = exact3(a * b);
  return exact(exact(terms.x + terms.y) + terms.z);
}

fn along(start: vec3f, direction: vec3f, distance: f32) -> vec3f {
  return exact3(start + exact3(direction * distance));
}

fn inverse_root(value: f32) -> f32 {
  let estimate = exact_inverse_sqrt(max(value, TINY));
  return exact(estimate * exact(1.5 - 0.5 * exact(exact(max(value, TINY) * estimate) * estimate)));
}

fn root(value: f32) -> f32 {
  return exact(value * inverse_root(value));
}

fn normalized(vector: vec3f) -> vec3f {
  return exact3(vector * inverse_root(inner(vector, vector)));
}

// The reciprocal of a value that is taken to be at least `least` from zero.
fn reciprocal(value: f32, least: f32) -> f32 {
  let size = exact_reciprocal(max(abs(value), least));
  return select(size, -size, value < 0.0);
}

// Working from the ray's nearest point to the centre keeps the precision of a small sphere that is far away.
fn through_sphere(ray: Ray, sphere: vec4f) -> Passage {
  let offset = exact3(sphere.xyz - ray.origin);
  let nearest = inner(offset, ray.direction);
  let apart = along(offset, ray.direction, -nearest);
  let rest = exact(exact(sphere.w * sphere.w) - inner(apart, apart));
  if !(rest > TINY) {
    return MISS;
  }
  let half = root(rest);
  return Passage(exact(nearest - half), exact(nearest + half), vec3f(0.0));
}

// The part of the ray that is within both the endless tube and the slab between the caps.
fn through_cylinder(ray: Ray, a: vec3f, b: vec3f, radius: f32) -> Passage {
  let axis = exact3(b - a);
  let scale = reciprocal(inner(axis, axis), TINY);
  let nearest = inner(exact3(a - ray.origin), ray.direction);
  let start = along(exact3(ray.origin - a), ray.direction, nearest);
  let height = exact(inner(start, axis) * scale);
  let climb = exact(inner(ray.direction, axis) * scale);
  let flat_start = along(start, axis, -height);
  let flat_direction = along(ray.direction, axis, -climb);
  let slowness = reciprocal(inner(flat_direction, flat_direction), 1e-12);
  let middle = exact(-inner(flat_start, flat_direction) * slowness);
  let apart = along(flat_start, flat_direction, middle);
  let rest = exact(exact(radius * radius) - inner(apart, apart));
  if !(rest > TINY) || !(inner(axis, axis) > TINY) {
    return MISS;
  }
  let half = root(exact(rest * slowness));
  let caps = exact2(exact2(vec2f(0.0, 1.0) - height) * reciprocal(climb, 1e-12));
  let side = exact(middle - half);
  let enter = max(side, min(caps.x, caps.y));
  let leave = min(exact(middle + half), max(caps.x, caps.y));
  if !(enter < leave) {
    return MISS;
  }
  return Passage(exact(nearest + enter), exact(nearest + leave), vec3f(f32(enter > side), 0.0, 0.0));
}

// Rotates the axes so that `axis` comes last.
fn with_last(point: vec3f, axis: u32) -> vec3f {
  return select(select(point, point.zxy, axis == 1u), point.yzx, axis == 0u);
}

// Space is sheared so that the ray runs along an axis, and two triangles then get opposite values for their shared edge.
fn through_triangle(ray: Ray, first: vec3f, second: vec3f, third: vec3f) -> Passage {
  let size = abs(ray.direction);
  let axis = select(select(2u, 1u, size.y > size.z), 0u, size.x > max(size.y, size.z));
  let direction = with_last(ray.direction, axis);
  let depth = reciprocal(direction.z, TINY);
  let shear = exact2(direction.xy * depth);
  let a = with_last(exact3(first - ray.origin), axis);
  let b = with_last(exact3(second - ray.origin), axis);
  let c = with_last(exact3(third - ray.origin), axis);
  let depths = vec3f(a.z, b.z, c.z);
  let xs = along(vec3f(a.x, b.x, c.x), depths, -shear.x);
  let ys = along(vec3f(a.y, b.y, c.y), depths, -shear.y);
  let areas = exact3(exact3(xs.yzx * ys.zxy) - exact3(ys.yzx * xs.zxy));
  let total = exact(exact(areas.x + areas.y) + areas.z);
  // The signs alone could pass a ray that is in line with a triangle seen edge on.
  let is_beside = all(xs > vec3f(0.0)) || all(xs < vec3f(0.0)) || all(ys > vec3f(0.0)) || all(ys < vec3f(0.0));
  if is_beside || !(all(areas >= vec3f(0.0)) || all(areas <= vec3f(0.0))) || !(abs(total) > TINY) {
    return MISS;
  }
  let weights = exact3(areas * reciprocal(total, TINY));
  let distance = exact(inner(weights, depths) * depth);
  return Passage(distance, distance, weights);
}

fn through_link(ray: Ray, link: vec4u) -> Passage {
  if link.w == 1u {
    return through_cylinder(ray, vertices[link.x].position, vertices[link.y].position, bitcast<f32>(link.z));
  }
  return through_triangle(ray, vertices[link.x].position, vertices[link.y].position, vertices[link.z].position);
}

// `normal` shades it, and `outward` leads off it. Both face the ray.
struct Surface { position: vec3f, normal: vec3f, outward: vec3f, color: vec4f }

fn stored_normal(vertex: u32) -> vec3f {
  return vec3f(vec3i((vec3u(vertices[vertex].detail) >> vec3u(0u, 10u, 20u)) & vec3u(1023u)) - 512);
}

fn surface_of(ray: Ray, solid: u32, distance: f32) -> Surface {
  let position = along(ray.origin, ray.direction, distance);
  if solid < job.spheres {
    let normal = normalized(exact3(position - vertices[solid].position));
    return Surface(position, normal, normal, vertices[solid].color);
  }
  let link = links[solid - job.spheres];
  let detail = through_link(ray, link).detail;
  let a = vertices[link.x];
  let b = vertices[link.y];
  let axis = exact3(b.position - a.position);
  if link.w == 1u {
    let offset = exact3(position - a.position);
    let height = exact(inner(offset, axis) * reciprocal(inner(axis, axis), TINY));
    let normal = normalized(select(along(offset, axis, -height), select(axis, -axis, height < 0.5), detail.x == 1.0));
    return Surface(position, normal, normal, select(b.color, a.color, height < 0.5));
  }
  let c = vertices[link.z];
  let u = normalized(axis);
  let v = normalized(exact3(c.position - a.position));
  let plane = normalized(exact3(exact3(u.yzx * v.zxy) - exact3(u.zxy * v.yzx)));
  let outward = select(plane, -plane, inner(plane, ray.direction) > 0.0);
  let blend = normalized(along(along(exact3(stored_normal(link.x) * detail.x), stored_normal(link.y), detail.y), stored_normal(link.z), detail.z));
  let normal = select(select(blend, -blend, inner(blend, outward) < 0.0), outward, a.detail == 0u);
  let color = exact4(exact4(a.color + exact4(exact4(b.color - a.color) * detail.y)) + exact4(exact4(c.color - a.color) * detail.z));
  return Surface(position, normal, outward, color);
}

// Only an opaque solid takes or blocks light. A link goes by its first vertex.
fn is_opaque(solid: u32) -> bool {
  var vertex = solid;
  if solid >= job.spheres {
    vertex = links[solid - job.spheres].x;
  }
  return vertices[vertex].color.a >= 1.0;
}
