// Projects each row's kernel, scales it so that its pixels add up to the row's amounts, and finds its bin.
// #include "render/aggregates/rows.wgsl"
// #include "render/aggregates/spline.wgsl"

@group(0) @binding(4) var<storage> spline: array<f32>;
@group(0) @binding(5) var<storage, read_write> splats: array<Splat>;
@group(0) @binding(6) var<storage, read_write> keys: array<u32>;
@group(0) @binding(7) var<storage, read_write> values: array<u32>;

// Returns the sum of a kernel's heights over all pixels, in the picture or not.
fn total_of(splat: Splat, radii: vec2f) -> f32 {
  if all(radii >= vec2f(f32(SPLINE_SAMPLES))) {
    return exact(exact(radii.x * radii.y) * SPLINE_INTEGRAL);
  }
  let stride = vec2f(max(vec2u(1u), vec2u(radii) / SPLINE_SAMPLES));
  let first = ceil(exact2(splat.centre - radii) - 0.5) + 0.5;
  let last = splat.centre + radii;
  var total = 0.0;
  // Two rows at a time share each column's offset. Pixels beyond their chord add nothing, so it need not be exact.
  for (var y = first.y; y < last.y; y += 2.0 * stride.y) {
    let upper = squared_offset(y, splat.centre.y, splat.inverse.y);
    let lower = select(1.0, squared_offset(y + stride.y, splat.centre.y, splat.inverse.y), y + stride.y < last.y);
    let half = radii.x * sqrt(max(0.0, 1.001 - min(upper, lower))) + 0.01;
    let start = select(first.x, max(first.x, ceil(splat.centre.x - half - 0.5) + 0.5), stride.x == 1.0);
    let end = min(last.x, splat.centre.x + half);
    var lines = vec2f(0.0);
    for (var x = start; x < end; x += stride.x) {
      let inward = saturate(1.0 - exact2(squared_offset(x, splat.centre.x, splat.inverse.x) + vec2f(upper, lower)));
      lines = exact2(lines + vec2f(spline_at(inward.x), spline_at(inward.y)));
    }
    total = exact(exact(total + lines.x) + lines.y);
  }
  return exact(total * exact(stride.x * stride.y));
}

// The row's weight, and that times its value or its colour, all times `factor`.
fn float_amounts(row: u32, factor: f32) -> vec4f {
  var amounts = vec4f(1.0, placed(parts[VALUE], row), 0.0, 0.0);
  if REDUCTION == BY {
    amounts = vec4f(1.0, palette[pick_of(row)].rgb);
  }
  amounts = exact4(amounts * exact(exact(placed(parts[WEIGHT], row) * GAIN) * factor));
  // GPUs differ on the tiniest numbers.
  return select(amounts, vec4f(), abs(amounts) < vec4f(0x1p-50f));
}

// Packs a row's amounts for exact sums. x is `factor` times the weight's mantissa, as a float32. y has the exponents of
// the weight and of weight·value, each in 16 bits and counted from the run's least. z and w have the value's 53 bits
// and its sign, or else the colour.
fn exact_amounts(row: u32, factor: f32) -> vec4u {
  var weight = magnitude(1.0);
  if parts[WEIGHT].words > 0u {
    weight = stored_magnitude(parts[WEIGHT], stored(parts[WEIGHT], row));
  }
  if weight.bits.y == 0u {
    return vec4u(0u);
  }
  let mantissa = bitcast<f32>(float32_bits(Double(weight.bits, -62)));
  let weight_shift = u32(weight.exponent + 62 - bitcast<i32>(job.least_exponents.x));
  var amounts = vec4u(bitcast<u32>(exact(mantissa * factor)), weight_shift, 0u, 0u);
  if REDUCTION == BY {
    amounts.z = pack4xU8(vec4u(palette[pick_of(row)]));
  } else {
    let words = stored(parts[VALUE], row);
    let value = stored_magnitude(parts[VALUE], words);
    let bits = shift_right(value.bits, 10u);
    let shift = weight_shift + u32(max(0, value.exponent + 62 - bitcast<i32>(job.least_exponents.y)));
    amounts = vec4u(amounts.x, weight_shift | (shift << 16u), bits.x, bits.y | (words.y & SIGN));
  }
  return amounts;
}

fn bin_of(centre: vec2f, radius: f32) -> u32 {
  var first = 0u;
  var level = 0u;
  for (; level + 1u < job.levels && radius > f32(TILE << level); level++) {
    first += bins_across(level).x * bins_across(level).y;
  }
  let bin = vec2u(clamp(centre, vec2f(0.0), vec2f(job.size - 1u))) / (TILE << level);
  return first + bin.y * bins_across(level).x + bin.x;
}

var<workgroup> alike: array<atomic<u32>, SPLINE_SAMPLES>;
var<workgroup> by_size: array<u32, THREADS>;

// Deals the workgroup's rows out again by radius, so that threads which run together have as much to sum.
fn row_by_size(thread: u32, thread_row: u32) -> u32 {
  if thread < SPLINE_SAMPLES {
    atomicStore(&alike[thread], 0u);
  }
  workgroupBarrier();
  let radius = placed(parts[RADIUS], min(thread_row, job.chunk_rows - 1u));
  let size = min(u32(max(0.0, radius)), SPLINE_SAMPLES) % SPLINE_SAMPLES;
  var place = atomicAdd(&alike[size], 1u);
  workgroupBarrier();
  for (var smaller = 0u; smaller < size; smaller++) {
    place += atomicLoad(&alike[smaller]);
  }
  by_size[place] = thread_row;
  workgroupBarrier();
  return by_size[thread];
}

@compute @workgroup_size(THREADS)
fn main(invocation: Invocation) {
  load_spline(invocation.thread);
  let row = row_by_size(invocation.thread, item_number(invocation));
  if row >= job.chunk_rows {
    return;
  }
  values[row] = row;
  keys[row] = job.bins;
  let seen = project(row);
  let radius = min(exact(placed(parts[RADIUS], row) * seen.z), MOST_RADIUS);
  var radii = clamp(vec2f(radius, exact(radius * job.stretch)), vec2f(LEAST_RADIUS), vec2f(MOST_RADIUS));
  if seen.z == 0.0 || !has_value(row) || any(seen.xy < -radii) || any(seen.xy > vec2f(job.size) + radii) {
    return;
  }
  var splat = Splat(seen.xy, vec2f(exact_reciprocal(radii.x), exact_reciprocal(radii.y)), vec4u());
  var total = total_of(splat, radii);
  // A kernel that reaches no pixel's centre goes whole to the pixel that it is in.
  if total == 0.0 {
    radii = vec2f(0.5);
    splat = Splat(pixel_corner(seen.xy) + 0.5, vec2f(2.0), vec4u());
    total = spline_at(1.0);
  }
  if HAS_EXACT_SUMS == 1u {
    splat.amounts = exact_amounts(row, exact_reciprocal(total));
  } else {
    splat.amounts = bitcast<vec4u>(float_amounts(row, exact_reciprocal(total)));
  }
  // A row with no weight adds nothing.
  if splat.amounts.x == 0u {
    return;
  }
  splats[row] = splat;
  keys[row] = bin_of(splat.centre, max(radii.x, radii.y));
}
