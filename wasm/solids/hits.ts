// Whether and where a ray meets one solid, in float32, step for step as wgsl/render/solids/hits.wgsl has it.
import {
  along,
  cross,
  inner,
  inverseRoot,
  normalized,
  reciprocal,
  times,
  TINY,
  vectorAt,
  x,
  y,
  yzx,
  z,
} from './vectors';

const VERTEX_BYTES = 32;

let vertices: usize = 0;
let links: usize = 0;
export let spheres = 0;

// The ray, and where it passes through the solid that was tested last.
let origin = f32x4.splat(0);
let direction = f32x4.splat(0);
export let enter: f32 = 0;
export let leave: f32 = 0;
let detail = f32x4.splat(0);

export function attachSolids(vertexStart: usize, linkStart: usize, sphereCount: i32): void {
  vertices = vertexStart;
  links = linkStart;
  spheres = sphereCount;
}

export function aim(start: v128, heading: v128): void {
  origin = start;
  direction = heading;
}

export function vertexAt(number: i32): usize {
  return vertices + VERTEX_BYTES * number;
}

export function cornerNumber(solid: i32, corner: i32): i32 {
  return load<i32>(links + 16 * (solid - spheres) + 4 * corner);
}

/** The address of one of a link's vertices. */
export function cornerOf(solid: i32, corner: i32): usize {
  return vertexAt(cornerNumber(solid, corner));
}

export function isCylinder(solid: i32): bool {
  return load<i32>(links + 16 * (solid - spheres), 12) == 1;
}

export function radiusOf(solid: i32): f32 {
  return solid < spheres
    ? abs(load<f32>(vertexAt(solid), 12))
    : isCylinder(solid)
      ? load<f32>(links + 16 * (solid - spheres), 8)
      : 0;
}

function throughSphere(centre: v128, radius: f32): bool {
  const offset = f32x4.sub(centre, origin);
  const nearest = inner(offset, direction);
  const apart = along(offset, direction, -nearest);
  const rest = radius * radius - inner(apart, apart);
  if (!(rest > TINY)) return false;
  enter = nearest - rest * inverseRoot(rest);
  leave = nearest + rest * inverseRoot(rest);
  return true;
}

function throughCylinder(a: v128, b: v128, radius: f32): bool {
  const axis = f32x4.sub(b, a);
  const scale = reciprocal(inner(axis, axis), TINY);
  const nearest = inner(f32x4.sub(a, origin), direction);
  const start = along(f32x4.sub(origin, a), direction, nearest);
  const height = inner(start, axis) * scale;
  const climb = inner(direction, axis) * scale;
  const flatStart = along(start, axis, -height);
  const flatDirection = along(direction, axis, -climb);
  const slowness = reciprocal(inner(flatDirection, flatDirection), 1e-12);
  const middle = -inner(flatStart, flatDirection) * slowness;
  const apart = along(flatStart, flatDirection, middle);
  const rest = radius * radius - inner(apart, apart);
  if (!(rest > TINY && inner(axis, axis) > TINY)) return false;
  const half = rest * slowness * inverseRoot(rest * slowness);
  const firstCap = (<f32>0 - height) * reciprocal(climb, 1e-12);
  const secondCap = (<f32>1 - height) * reciprocal(climb, 1e-12);
  const from = max(middle - half, min(firstCap, secondCap));
  const to = min(middle + half, max(firstCap, secondCap));
  enter = nearest + from;
  leave = nearest + to;
  detail = f32x4.splat(from > middle - half ? 1 : 0);
  return from < to;
}

function withLast(point: v128, axis: i32): v128 {
  return axis == 0 ? yzx(point) : axis == 1 ? yzx(yzx(point)) : point;
}

function allOf(mask: v128): bool {
  return (i32x4.bitmask(mask) & 7) == 7;
}

function throughTriangle(first: v128, second: v128, third: v128): bool {
  const size = f32x4.abs(direction);
  const axis = x(size) > max(y(size), z(size)) ? 0 : y(size) > z(size) ? 1 : 2;
  const turned = withLast(direction, axis);
  const depth = reciprocal(z(turned), TINY);
  const a = withLast(f32x4.sub(first, origin), axis);
  const b = withLast(f32x4.sub(second, origin), axis);
  const c = withLast(f32x4.sub(third, origin), axis);
  const depths = f32x4(z(a), z(b), z(c), 0);
  const xs = along(f32x4(x(a), x(b), x(c), 0), depths, -(x(turned) * depth));
  const ys = along(f32x4(y(a), y(b), y(c), 0), depths, -(y(turned) * depth));
  const zero = f32x4.splat(0);
  if (allOf(f32x4.gt(xs, zero)) || allOf(f32x4.lt(xs, zero)) || allOf(f32x4.gt(ys, zero)) || allOf(f32x4.lt(ys, zero)))
    return false;
  const areas = cross(xs, ys);
  const total = x(areas) + y(areas) + z(areas);
  if (!(allOf(f32x4.ge(areas, zero)) || allOf(f32x4.le(areas, zero))) || !(abs(total) > TINY)) return false;
  detail = times(areas, reciprocal(total, TINY));
  leave = enter = inner(detail, depths) * depth;
  return true;
}

export function through(solid: i32): bool {
  if (solid < spheres) return throughSphere(vectorAt(vertexAt(solid)), radiusOf(solid));
  const a = vectorAt(cornerOf(solid, 0));
  const b = vectorAt(cornerOf(solid, 1));
  return isCylinder(solid)
    ? throughCylinder(a, b, radiusOf(solid))
    : throughTriangle(a, b, vectorAt(cornerOf(solid, 2)));
}

export function isOpaque(solid: i32): bool {
  return load<f32>(solid < spheres ? vertexAt(solid) : cornerOf(solid, 0), 28) >= 1;
}

// The surface that was found last.
export let normal = f32x4.splat(0);
export let outward = f32x4.splat(0);
export let color = f32x4.splat(0);

function storedNormal(vertex: usize): v128 {
  const bits = load<i32>(vertex, 12);
  return f32x4(<f32>((bits & 1023) - 512), <f32>(((bits >> 10) & 1023) - 512), <f32>(((bits >> 20) & 1023) - 512), 0);
}

export function findSurface(solid: i32, position: v128): void {
  const a = solid < spheres ? vertexAt(solid) : cornerOf(solid, 0);
  const offset = f32x4.sub(position, vectorAt(a));
  color = v128.load(a, 16);
  outward = normal = normalized(offset);
  if (solid < spheres) return;
  through(solid);
  const b = cornerOf(solid, 1);
  const axis = f32x4.sub(vectorAt(b), vectorAt(a));
  if (isCylinder(solid)) {
    const height = inner(offset, axis) * reciprocal(inner(axis, axis), TINY);
    outward = normal = normalized(x(detail) == 1 ? times(axis, height < 0.5 ? -1 : 1) : along(offset, axis, -height));
    color = v128.load(height < 0.5 ? a : b, 16);
    return;
  }
  const c = cornerOf(solid, 2);
  const plane = normalized(cross(normalized(axis), normalized(f32x4.sub(vectorAt(c), vectorAt(a)))));
  outward = times(plane, inner(plane, direction) > 0 ? -1 : 1);
  const blend = normalized(
    along(along(times(storedNormal(a), x(detail)), storedNormal(b), y(detail)), storedNormal(c), z(detail)),
  );
  normal = load<i32>(a, 12) == 0 ? outward : times(blend, inner(blend, outward) < 0 ? -1 : 1);
  color = along(
    along(color, f32x4.sub(v128.load(b, 16), color), y(detail)),
    f32x4.sub(v128.load(c, 16), color),
    z(detail),
  );
}
