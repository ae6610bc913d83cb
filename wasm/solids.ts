// The definition of a picture of solids, in AssemblyScript. src/render/solids/reference-layer.ts is its host.
//
// Whether and where a ray meets a solid, and which rays leave a surface, are float32, step for step as
// wgsl/render/solids/hits.wgsl has them. Light and blending are float64. The tree halves its solids at the median,
// in float64, and shares nothing with the GPU's.

const ENDLESS: f32 = 1e29;
const TINY: f32 = 1e-30;
const VERTEX_BYTES = 32;
const BOX_BYTES = 24;

// The bytes of a `TraceJob` at which each field starts.
const CORNER = 0;
const ACROSS = 16;
const SAMPLES = 28;
const DOWN = 32;
const OCCLUSION_RAYS = 44;
const EYE = 48;
const IS_PERSPECTIVE = 60;
const TOWARD = 64;
const SHADOW_RAYS = 76;
const UP = 80;
const IS_LIT = 92;
const KEY = 96;
const REACH = 108;
const HALFWAY = 112;
const WIDTH = 124;
const BACKGROUND = 128;
const STRENGTHS = 144;

let vertices: usize = 0;
let links: usize = 0;
let order: usize = 0;
let boxes: usize = 0;
let job: usize = 0;
let table: usize = 0;
let spheres = 0;
let count = 0;
let leafSize = 0;

// The ray; where it passes through the solid that was tested last; and the hit that was found last.
let origin = f32x4.splat(0);
let direction = f32x4.splat(0);
let enter: f32 = 0;
let leave: f32 = 0;
let detail = f32x4.splat(0);
let bestDistance: f32 = 0;
let bestSolid = 0;

/** Where the host has put things. A tree with one leaf tries every solid. */
export function attach(
  vertexStart: usize,
  linkStart: usize,
  orderStart: usize,
  boxStart: usize,
  sphereCount: i32,
  solidCount: i32,
  mostInLeaf: i32,
): void {
  vertices = vertexStart;
  links = linkStart;
  order = orderStart;
  boxes = boxStart;
  spheres = sphereCount;
  count = solidCount;
  leafSize = mostInLeaf;
}

function x(vector: v128): f32 {
  return f32x4.extract_lane(vector, 0);
}

function y(vector: v128): f32 {
  return f32x4.extract_lane(vector, 1);
}

function z(vector: v128): f32 {
  return f32x4.extract_lane(vector, 2);
}

/** The fourth word holds other bits, which as a float could be slow to work with. */
function vectorAt(at: usize): v128 {
  return f32x4.replace_lane(v128.load(at), 3, 0);
}

function yzx(vector: v128): v128 {
  return v128.shuffle<f32>(vector, vector, 1, 2, 0, 3);
}

function inner(a: v128, b: v128): f32 {
  const terms = f32x4.mul(a, b);
  return x(terms) + y(terms) + z(terms);
}

function cross(a: v128, b: v128): v128 {
  return f32x4.sub(f32x4.mul(yzx(a), yzx(yzx(b))), f32x4.mul(yzx(yzx(a)), yzx(b)));
}

function times(vector: v128, factor: f32): v128 {
  return f32x4.mul(vector, f32x4.splat(factor));
}

function along(start: v128, step: v128, distance: f32): v128 {
  return f32x4.add(start, times(step, distance));
}

function inverseRoot(given: f32): f32 {
  const value = given > TINY ? given : TINY;
  let estimate = reinterpret<f32>(0x5f3759df - (reinterpret<i32>(value) >> 1));
  for (let turn = 0; turn < 3; turn++) estimate *= <f32>1.5 - <f32>0.5 * (value * estimate * estimate);
  return estimate;
}

function normalized(vector: v128): v128 {
  return times(vector, inverseRoot(inner(vector, vector)));
}

function reciprocal(given: f32, least: f32): f32 {
  const value = max(abs(given), least);
  let estimate = reinterpret<f32>(0x7ef311c7 - reinterpret<i32>(value));
  for (let turn = 0; turn < 3; turn++) estimate *= <f32>2 - value * estimate;
  return given < 0 ? -estimate : estimate;
}

function vertexAt(number: i32): usize {
  return vertices + VERTEX_BYTES * number;
}

/** The address of one of a link's vertices. */
function cornerOf(solid: i32, corner: i32): usize {
  return vertexAt(load<i32>(links + 16 * (solid - spheres) + 4 * corner));
}

function isCylinder(solid: i32): bool {
  return load<i32>(links + 16 * (solid - spheres), 12) == 1;
}

function radiusOf(solid: i32): f32 {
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

function through(solid: i32): bool {
  if (solid < spheres) return throughSphere(vectorAt(vertexAt(solid)), radiusOf(solid));
  const a = vectorAt(cornerOf(solid, 0));
  const b = vectorAt(cornerOf(solid, 1));
  return isCylinder(solid)
    ? throughCylinder(a, b, radiusOf(solid))
    : throughTriangle(a, b, vectorAt(cornerOf(solid, 2)));
}

function isOpaque(solid: i32): bool {
  return load<f32>(solid < spheres ? vertexAt(solid) : cornerOf(solid, 0), 28) >= 1;
}

function solidAt(place: i32): i32 {
  return load<i32>(order + 4 * place);
}

/** A solid's lowest coordinate along an axis if `sign` is −1, and its highest if it is 1. */
function edgeOf(solid: i32, axis: i32, sign: f64): f64 {
  let farthest = -Infinity;
  for (let corner = 0; corner < (solid < spheres ? 1 : isCylinder(solid) ? 2 : 3); corner++)
    farthest = max(
      farthest,
      sign * load<f32>((solid < spheres ? vertexAt(solid) : cornerOf(solid, corner)) + 4 * axis),
    );
  return sign * (farthest + radiusOf(solid));
}

/** Hoare's selection: afterwards none before `middle` lies higher along the axis than any from there on. */
function partAt(first: i32, end: i32, middle: i32, axis: i32): void {
  for (let low = first, high = end - 1; low < high;) {
    const pivot = edgeOf(solidAt((low + high) >> 1), axis, -1);
    let i = low;
    let j = high;
    while (i <= j) {
      while (edgeOf(solidAt(i), axis, -1) < pivot) i++;
      while (edgeOf(solidAt(j), axis, -1) > pivot) j--;
      if (i > j) break;
      const solid = solidAt(i);
      store<i32>(order + 4 * i++, solidAt(j));
      store<i32>(order + 4 * j--, solid);
    }
    if (j < middle) low = i;
    if (middle < i) high = j;
  }
}

/** The axis along which a few of the solids are spread the most. */
function widestAxis(first: i32, end: i32): i32 {
  let widest = 0;
  let longest: f64 = -1;
  for (let axis = 0; axis < 3; axis++) {
    let low = Infinity;
    let high = -Infinity;
    for (let place = first; place < end; place += 1 + (end - first) / 61) {
      low = min(low, edgeOf(solidAt(place), axis, -1));
      high = max(high, edgeOf(solidAt(place), axis, -1));
    }
    if (high - low > longest) widest = axis;
    longest = max(longest, high - low);
  }
  return widest;
}

function boundLeaf(box: usize, first: i32, end: i32): void {
  let largest: f64 = 0;
  for (let side = 0; side < 6; side++) {
    const sign: f64 = side < 3 ? -1 : 1;
    let farthest = -Infinity;
    for (let place = first; place < end; place++)
      farthest = max(farthest, sign * edgeOf(solidAt(place), side % 3, sign));
    store<f32>(box + 4 * side, <f32>(sign * farthest));
    largest = max(largest, abs(farthest));
  }
  for (let side = 0; side < 6; side++)
    store<f32>(box + 4 * side, load<f32>(box + 4 * side) + <f32>((side < 3 ? -1e-5 : 1e-5) * largest));
}

/** The children of node n are 2n and 2n + 1. */
function buildNode(node: i32, first: i32, end: i32): void {
  const box = boxes + BOX_BYTES * node;
  if (end - first <= leafSize) return boundLeaf(box, first, end);
  partAt(first, end, (first + end) >> 1, widestAxis(first, end));
  buildNode(2 * node, first, (first + end) >> 1);
  buildNode(2 * node + 1, (first + end) >> 1, end);
  for (let side = 0; side < 6; side++) {
    const left = load<f32>(boxes + BOX_BYTES * 2 * node + 4 * side);
    const right = load<f32>(boxes + BOX_BYTES * (2 * node + 1) + 4 * side);
    store<f32>(box + 4 * side, side < 3 ? min(left, right) : max(left, right));
  }
}

export function build(): void {
  for (let place = 0; place < count; place++) store<i32>(order + 4 * place, place);
  if (count > 0) buildNode(1, 0, count);
}

// What `visit` is looking for, and the ray as boxes are tested against it.
let afterDistance: f32 = 0;
let afterSolid = 0;
let wantsAny = false;
let slack: f64 = 0;
let inverseX: f64 = 0;
let inverseY: f64 = 0;
let inverseZ: f64 = 0;

/** Where the ray enters a node's box, or infinity. */
function entry(node: i32): f64 {
  let from = <f64>afterDistance;
  let to = <f64>bestDistance;
  for (let axis = 0; axis < 3; axis++) {
    const start = <f64>(axis == 0 ? x(origin) : axis == 1 ? y(origin) : z(origin));
    const inverse = axis == 0 ? inverseX : axis == 1 ? inverseY : inverseZ;
    const low = (load<f32>(boxes + BOX_BYTES * node + 4 * axis) - slack - start) * inverse;
    const high = (load<f32>(boxes + BOX_BYTES * node + 4 * axis, 12) + slack - start) * inverse;
    const near = inverse < 0 ? high : low;
    const far = inverse < 0 ? low : high;
    from = near > from ? near : from;
    to = far < to ? far : to;
  }
  return from <= to ? from : Infinity;
}

/** Returns true when the search is over. */
function visit(node: i32, first: i32, end: i32): bool {
  if (end - first > leafSize) {
    const middle = (first + end) >> 1;
    const toLeft = entry(2 * node);
    const toRight = entry(2 * node + 1);
    if (toRight < toLeft)
      return visit(2 * node + 1, middle, end) || (toLeft <= bestDistance && visit(2 * node, first, middle));
    return (
      toLeft < Infinity &&
      (visit(2 * node, first, middle) || (toRight <= bestDistance && visit(2 * node + 1, middle, end)))
    );
  }
  for (let place = first; place < end; place++) {
    const solid = solidAt(place);
    if (!through(solid) || enter > bestDistance || leave < afterDistance) continue;
    if (wantsAny) {
      if (solid != afterSolid && isOpaque(solid)) return true;
    } else if (
      (enter > afterDistance || (enter == afterDistance && <u32>solid > <u32>afterSolid)) &&
      (enter < bestDistance || <u32>solid < <u32>bestSolid)
    ) {
      bestDistance = enter;
      bestSolid = solid;
    }
  }
  return false;
}

/** With `any`, returns whether the ray is blocked. Otherwise it leaves the next hit, or a solid of −1, as the best. */
function search(start: v128, heading: v128, distance: f32, solid: i32, limit: f32, any: bool): bool {
  origin = start;
  direction = heading;
  afterDistance = distance;
  afterSolid = solid;
  bestDistance = limit;
  bestSolid = -1;
  wantsAny = any;
  slack = 1e-5 * <f64>(abs(x(start)) + abs(y(start)) + abs(z(start)));
  inverseX = 1 / <f64>x(heading);
  inverseY = 1 / <f64>y(heading);
  inverseZ = 1 / <f64>z(heading);
  return visit(1, 0, count);
}

// The surface that the best hit is on.
let normal = f32x4.splat(0);
let outward = f32x4.splat(0);
let color = f32x4.splat(0);

function storedNormal(vertex: usize): v128 {
  const bits = load<i32>(vertex, 12);
  return f32x4(<f32>((bits & 1023) - 512), <f32>(((bits >> 10) & 1023) - 512), <f32>(((bits >> 20) & 1023) - 512), 0);
}

function findSurface(solid: i32, position: v128): void {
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

function setting(field: i32): i32 {
  return load<i32>(job + field);
}

function openShare(start: v128, solid: i32, centre: v128, spread: f32, reach: f32, first: i32, rays: i32): f64 {
  let open = 0;
  for (let i = 0; i < rays; i++) {
    const heading = normalized(along(centre, v128.load(table + 16 * (first + i * setting(SAMPLES))), spread));
    if (!search(start, heading, 0, solid, reach, true)) open++;
  }
  return rays > 0 ? <f64>open / rays : 1;
}

// What a surface's squared colour is multiplied by, and what is then added.
let light: f64 = 0;
let shine: f64 = 0;

function findLight(solid: i32, position: v128, distance: f32, first: i32): void {
  const facing = <f64>max<f32>(inner(normal, vectorAt(job + KEY)), 0);
  let open: f64 = 1;
  let sun: f64 = 1;
  if (isOpaque(solid)) {
    const size = f32x4.abs(position);
    const start = along(position, outward, <f32>(1.0 / 131072) * (max(max(x(size), y(size)), z(size)) + abs(distance)));
    open = openShare(start, solid, normal, 0.998, load<f32>(job + REACH), first, setting(OCCLUSION_RAYS));
    sun = 0.2 + 0.8 * open;
    if (setting(SHADOW_RAYS) > 0 && facing > 0)
      sun = openShare(
        start,
        solid,
        vectorAt(job + KEY),
        0.1,
        ENDLESS,
        first + setting(SAMPLES) * setting(OCCLUSION_RAYS),
        setting(SHADOW_RAYS),
      );
  }
  const strengths = v128.load(job + STRENGTHS);
  const ambient =
    <f64>x(strengths) +
    <f64>y(strengths) * inner(normal, vectorAt(job + UP)) +
    <f64>z(strengths) * max<f64>(inner(normal, vectorAt(job + TOWARD)), 0);
  light = ambient * open * (0.4 + 0.6 * open) + <f64>f32x4.extract_lane(strengths, 3) * facing * sun;
  let glint = max<f64>(inner(normal, vectorAt(job + HALFWAY)), 0.5);
  for (let turn = 0; turn < 6; turn++) glint *= glint;
  shine = 0.3 * glint * sun;
}

function saturate(value: f64): f64 {
  return min(max(value, 0), 1);
}

/** A hit is its position, its distance, its solid, its sphere or cylinder's nearer end or else −1, and its float64 weight. */
const HIT_BYTES = 32;

// Where the next hit is listed, while a pixel is being picked, and where the list must end.
let nextHit: usize = 0;
let hitsEnd: usize = 0;

function listHit(solid: i32, position: v128, distance: f32, weight: f64): void {
  let vertex = solid < spheres ? solid : -1;
  if (solid >= spheres && isCylinder(solid)) {
    const toFirst = f32x4.sub(position, vectorAt(cornerOf(solid, 0)));
    const toSecond = f32x4.sub(position, vectorAt(cornerOf(solid, 1)));
    vertex = load<i32>(links + 16 * (solid - spheres) + (inner(toFirst, toFirst) < inner(toSecond, toSecond) ? 0 : 4));
  }
  v128.store(nextHit, f32x4.replace_lane(position, 3, distance));
  store<i32>(nextHit, solid, 16);
  store<i32>(nextHit, vertex, 20);
  store<f64>(nextHit, weight, 24);
  nextHit += HIT_BYTES;
}

/** Adds one sample's premultiplied colour to the four float64 at `totals`. */
function addSample(start: v128, heading: v128, first: i32, totals: usize): void {
  let remaining: f64 = 1;
  let distance: f32 = setting(IS_PERSPECTIVE) ? 0 : -ENDLESS;
  for (let solid = -1; remaining > 1.0 / 1024;) {
    search(start, heading, distance, solid, ENDLESS, false);
    if (bestSolid < 0) break;
    distance = bestDistance;
    solid = bestSolid;
    findSurface(solid, along(start, heading, distance));
    if (setting(IS_LIT)) findLight(solid, along(start, heading, distance), distance, first);
    const weight = remaining * saturate(f32x4.extract_lane(color, 3));
    for (let channel = 0; channel < 4; channel++) {
      const own = <f64>(channel == 0 ? x(color) : channel == 1 ? y(color) : z(color));
      const level = channel == 3 ? 1 : setting(IS_LIT) ? sqrt(min(own * own * light + shine, 1)) : saturate(own);
      store<f64>(totals + 8 * channel, load<f64>(totals + 8 * channel) + weight * level);
    }
    if (nextHit < hitsEnd) listHit(solid, along(start, heading, distance), distance, weight);
    remaining -= weight;
  }
  for (let channel = 0; channel < 4; channel++)
    store<f64>(
      totals + 8 * channel,
      load<f64>(totals + 8 * channel) + remaining * load<f32>(job + BACKGROUND + 4 * channel),
    );
}

function addSamples(row: i32, column: i32, totals: usize): void {
  const samples = setting(SAMPLES);
  memory.fill(totals, 0, 32);
  const first = 16 + (4 * (row % 4) + (column % 4)) * samples * (setting(OCCLUSION_RAYS) + setting(SHADOW_RAYS));
  for (let sample = 0; sample < samples; sample++) {
    const place = v128.load(table + 16 * sample);
    const point = along(
      along(vectorAt(job + CORNER), vectorAt(job + ACROSS), <f32>column + x(place)),
      vectorAt(job + DOWN),
      <f32>row + y(place),
    );
    if (setting(IS_PERSPECTIVE))
      addSample(vectorAt(job + EYE), normalized(f32x4.sub(point, vectorAt(job + EYE))), first + sample, totals);
    else addSample(point, f32x4.neg(vectorAt(job + TOWARD)), first + sample, totals);
  }
}

/** Lists the hits of a pixel's samples from `hits` up to `end`, and returns how many. It uses the 32 bytes before them. */
export function pickPixel(jobStart: usize, tableStart: usize, row: i32, column: i32, hits: usize, end: usize): i32 {
  job = jobStart;
  table = tableStart;
  nextHit = hits;
  hitsEnd = end;
  addSamples(row, column, hits - 32);
  hitsEnd = 0;
  return <i32>(nextHit - hits) / HIT_BYTES;
}

/** Writes a row's RGBA at `pixels`, and uses the 32 bytes before that. */
export function drawRow(jobStart: usize, tableStart: usize, row: i32, pixels: usize): void {
  job = jobStart;
  table = tableStart;
  const samples = setting(SAMPLES);
  const totals = pixels - 32;
  for (let column = 0; column < setting(WIDTH); column++) {
    addSamples(row, column, totals);
    const alpha = load<f64>(totals, 24);
    for (let channel = 0; channel < 4; channel++)
      store<u8>(
        pixels + 4 * column + channel,
        <i32>(255 * saturate(load<f64>(totals + 8 * channel) / (channel < 3 ? max(alpha, 1e-20) : <f64>samples)) + 0.5),
      );
  }
}
